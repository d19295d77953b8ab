#version 450
// scale.spv: glslangValidator -V scale.comp -o scale.spv
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Source { float values[]; } source0;
layout(binding = 1) buffer Result { float results[]; };
layout(push_constant) uniform Settings { float scale; float offset; } settings;

void main() {
    uint i = gl_GlobalInvocationID.x;
    results[i] = source0.values[i] * settings.scale + settings.offset;
}
