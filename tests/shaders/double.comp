#version 450
// double.spv: glslangValidator -V -g double.comp -o double.spv
layout(binding = 0) buffer Values { float values[]; };

void main() {
    values[0] = float(packDouble2x32(uvec2(floatBitsToUint(values[1]))));
}
