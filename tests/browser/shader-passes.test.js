import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from '../harness/index.js';

/** Runs a file of tests/shaders once. `buffers` are typed arrays by name; resolves to their new content. */
const dispatch = (file, options, buffers, uniforms) =>
  inPage(
    async ([file, options, buffers, uniforms]) => {
      const gpu = await harness.gpu();
      const response = await fetch(`/tests/shaders/${file}`);
      const code = await (options.language === 'glsl' ? response.text() : response.arrayBuffer());
      const pass = await gpu.createComputePass({ ...options, code });
      const made = Object.entries(buffers).map(([name, data]) => [name, gpu.createBuffer(data)]);
      pass.dispatch({ workgroups: 1, bindings: { ...Object.fromEntries(made), ...uniforms } });
      return Promise.all(made.map(async ([, buffer]) => [...(await buffer.read())]));
    },
    [file, options, buffers, uniforms],
  );

test('GLSL and SPIR-V run as compute passes, with push constants as a uniform', async () => {
  const buffers = { Result: new Float32Array(4), source0: Float32Array.of(1, 2, 3, 4) };
  for (const [file, options] of [
    ['scale.comp', { language: 'glsl' }],
    ['scale.spv', {}],
  ]) {
    const [results] = await dispatch(file, options, buffers, { settings: { scale: 10, offset: 0.5 } });
    assert.deepEqual(results, [10.5, 20.5, 30.5, 40.5]);
  }
});

test('members whose names end in a digit take their values', async () => {
  const code = `#version 450
    layout(binding = 0) uniform Lens { float k1; float k2; } lens;
    layout(binding = 1) buffer Result { float value; };
    void main() { value = lens.k1 - lens.k2; }`;
  const result = await inPage(async (code) => {
    const gpu = await harness.gpu();
    const [pass, Result] = [
      await gpu.createComputePass({ language: 'glsl', code }),
      gpu.createBuffer(new Float32Array(1)),
    ];
    pass.dispatch({ workgroups: 1, bindings: { lens: { k1: 5, k2: 2 }, Result } });
    return [...(await Result.read())];
  }, code);
  assert.deepEqual(result, [3]);
});

test('SPIR-V brings atomics and specialisation constants', async () => {
  const buffers = { Counts: new Uint32Array(4), Samples: Uint32Array.of(0, 1, 2, 3, 4, 5, 6, 9) };
  assert.deepEqual((await dispatch('histogram.spv', {}, buffers))[0], [2, 3, 2, 1]);
  assert.deepEqual((await dispatch('histogram.spv', { constants: { BINS: 3 } }, buffers))[0], [4, 2, 2, 0]);
});

test('SPIR-V in the manner of rust-gpu runs, bound by group and binding', async () => {
  const buffers = { group0_binding0: Uint32Array.of(2, 3, 4) };
  assert.deepEqual(await dispatch('square.spv', { entryPoint: 'kernels::square' }, buffers), [[4, 9, 16]]);
});

test('an error in a GLSL pass names its line', async () => {
  const options = { language: 'glsl', file: 'a.comp', code: '#version 450\nvoid main() { oops(); }' };
  const { message } = await inPage(
    async (options) => harness.failure((await harness.gpu()).createComputePass(options)),
    options,
  );
  assert.match(message, /^a\.comp:2:\d+: .*oops/);
});

test('flipY and depthRange move a drawn triangle as they say', async () => {
  const drawn = await inPage(async () => {
    const { translate } = await import('rayfront/shader');
    const { device } = await harness.gpu();
    const vertex = `#version 450
      layout(location = 0) out float shade;
      void main() {
        shade = 1.0;
        gl_Position = vec4(gl_VertexIndex == 1 ? 20.0 : -2.0, gl_VertexIndex == 2 ? 20.0 : 0.0, 1.5, 2.0);
      }`;
    const fragment = `#version 450
      layout(location = 0) in float shade;
      layout(location = 0) out vec4 color;
      void main() { color = vec4(shade * gl_FragCoord.z); }`;
    const stage = async (source, options) => ({
      module: device.createShaderModule({ code: await translate(source, { from: 'glsl', ...options }) }),
    });
    const results = [];
    for (const options of [
      {},
      { flipY: true },
      { depthRange: 'zero-to-one' },
      { depthRange: 'minus-one-to-one' },
    ]) {
      const pipeline = device.createRenderPipeline({
        layout: 'auto',
        vertex: await stage(vertex, { stage: 'vertex', ...options }),
        fragment: { ...(await stage(fragment, { stage: 'fragment' })), targets: [{ format: 'r32float' }] },
      });
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      const texture = device.createTexture({ size: [1, 2], format: 'r32float', usage });
      const buffer = device.createBuffer({
        size: 512,
        usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
      });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.end();
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256 }, [1, 2]);
      device.queue.submit([encoder.finish()]);
      await buffer.mapAsync(GPUMapMode.READ);
      const { 0: top, 64: bottom } = new Float32Array(buffer.getMappedRange());
      results.push(`${top.toFixed(3)} ${bottom.toFixed(3)}`);
    }
    return results;
  });
  assert.deepEqual(drawn, ['0.750 0.000', '0.000 0.750', '0.875 0.000', '0.500 0.000']);
});
