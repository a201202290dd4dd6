// finds: gl_Position
#version 460
layout(binding = 0) uniform Camera { mat4 view; };
layout(location = 0) in vec4 position;
void main() { gl_Position = «view * position|position * view»; }
