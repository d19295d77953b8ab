// Counts GPU memory at the WebGPU API, so that every library is measured in the same way.

let held = new WeakMap();
export const gpuMemory = { bytes: 0, peak: 0 };

/** Counts only what is made from now on, so that freeing an earlier library's memory lowers nothing. */
export function startCounting() {
  held = new WeakMap();
  Object.assign(gpuMemory, { bytes: 0, peak: 0 });
}

function textureBytes({ width, height, depthOrArrayLayers, mipLevelCount, sampleCount, format }) {
  const [, channels = 'r', bits = 32] = format.match(/^([rgba]+)(8|16|32)/) ?? [];
  const texels = width * height * depthOrArrayLayers * sampleCount * (mipLevelCount > 1 ? 4 / 3 : 1);
  return (texels * channels.length * bits) / 8;
}

for (const [create, type, sizeOf] of [
  ['createBuffer', GPUBuffer, (buffer) => buffer.size],
  ['createTexture', GPUTexture, textureBytes],
]) {
  const [make, destroy] = [GPUDevice.prototype[create], type.prototype.destroy];
  GPUDevice.prototype[create] = function (descriptor) {
    const made = make.call(this, descriptor);
    held.set(made, sizeOf(made));
    gpuMemory.bytes += held.get(made);
    gpuMemory.peak = Math.max(gpuMemory.peak, gpuMemory.bytes);
    return made;
  };
  type.prototype.destroy = function () {
    gpuMemory.bytes -= held.get(this) ?? 0;
    held.delete(this);
    destroy.call(this);
  };
}
