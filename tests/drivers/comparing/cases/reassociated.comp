// finds: rounding
#version 460
layout(binding = 0) buffer Data { float a; float b; float c; float sum; int steps; };
void main() {
    sum = «(a + b) * c - a * c|b * c»;
    steps = int(floor(«a / 0.1|a * 10.0»));
}
