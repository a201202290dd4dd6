// Black and Scholes's price of a call.
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) buffer Result { float prices[]; };
layout(binding = 1) readonly buffer Given { vec4 options[]; };
float normal(float d) {
    float k = 1 / (1 + 0.2316419 * abs(d));
    float series = k * (0.3193815 + k * (-0.3565638 + k * (1.781478 + k * (-1.821256 + k * 1.330274))));
    float tail = 0.3989423 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}
void main() {
    vec4 o = options[gl_GlobalInvocationID.x] + vec4(1, 1, 0.25, 0.125);
    float spread = o.w * sqrt(o.z), d = (log(o.x / o.y) + (0.02 + 0.5 * o.w * o.w) * o.z) / spread;
    prices[gl_GlobalInvocationID.x] = o.x * normal(d) - o.y * exp(-0.02 * o.z) * normal(d - spread);
}
