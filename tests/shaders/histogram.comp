#version 450
// histogram.spv: glslangValidator -V histogram.comp -o histogram.spv
layout(local_size_x = 8) in;
layout(constant_id = 3) const uint BINS = 4;
layout(binding = 0) readonly buffer Samples { uint samples[]; };
layout(binding = 1) buffer Counts { uint counts[]; };

void main() {
    atomicAdd(counts[samples[gl_GlobalInvocationID.x] % BINS], 1u);
}
