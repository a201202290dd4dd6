// error: default value of SpecId 7
layout(local_size_x_id = 7) in;
void main() {}
