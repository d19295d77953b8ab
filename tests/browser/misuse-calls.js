// A good call of each public method, by topic. Each ends in using what it made, where a bad value would show.
import { createDom, createGpu, createRouter } from 'rayfront';
import { reflect, translate } from 'rayfront/shader';
import { Draft, png } from './gltf-helper.js';
import { inFrame, making, method, task } from './misuse-helper.js';
import { fontCalls, uiCalls, widgetCalls } from './misuse-ui-calls.js';
import { viewerCalls } from './misuse-viewer-calls.js';

const positions = new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0]);
const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const ray = new Float32Array([0, 0, 1, 0, 0, 0, -1, 9]);
const camera = { position: [0, 0, 3], target: [0, 0, 0], up: [0, 1, 0], fovY: 45 };
const POSE = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
const LIGHT = { type: 'spot', color: '#fff', intensity: 1, range: 5, innerAngle: 5, outerAngle: 30 };
const region = { x: 0, y: 0, width: 1, height: 1 };

/** One resource of each kind. */
export async function resourcesOf(gpu) {
  const mesh = await gpu.createMesh({ positions });
  return {
    buffer: gpu.createBuffer(new Float32Array([...matrix])),
    texture: gpu.createTexture({ width: 2, height: 2, mips: true }),
    mesh,
    tlas: await gpu.createTlas([{ mesh }]),
    scene: await gpu.loadScene(new Draft().files()),
    environment: await gpu.loadEnvironment(SKY),
  };
}

const SKY = new Blob(['#?RADIANCE\n\n-Y 1 +X 2\n', new Uint8Array(8).fill(128)]);

const PASS = `struct Params { scale: f32, tint: vec3f, list: array<vec4u, 1> }
  override GAIN = 1.0;
  var<uniform> params: Params; var<storage, read_write> out: array<f32>; var image: texture_2d<f32>; var how: sampler;
  @compute @workgroup_size(1) fn main() { out[0] = GAIN * params.scale * textureSampleLevel(image, how, vec2f(), 0).x; }`;

export const STAGES = `struct Payload { tint: vec3f }
  fn raygen(id: vec3u) { rtEmitPrimaryRay(RtRay(vec3f(0, 0, 1), 0, vec3f(0, 0, -1), 9), Payload()); }
  fn hit(ray: RtRay, hit: RtHit, payload: Payload) { rtAccumulate(vec3f(1)); rtAddSum(0, 1); }
  fn sky(ray: RtRay, payload: Payload) {}`;

export const topics = {
  ui: uiCalls,
  widgets: widgetCalls,
  fonts: fontCalls,
  'three.js': async (gpu) => (await import('./misuse-three-calls.js')).threeCalls(gpu),
  viewer: viewerCalls,

  async resources(gpu, { buffer, texture }) {
    const { heap } = gpu;
    const sampling = { wrap: 'clamp', filter: 'nearest' };
    const wishes = {
      requiredFeatures: [],
      optionalFeatures: ['shader-f16'],
      optionalLimits: { maxBufferSize: 1 },
    };
    return {
      createGpu: making({ createGpu }, 'createGpu', null, {
        limits: 'default',
        memoryBudget: 1e8,
        ...wishes,
      }),
      createBuffer: making(gpu, 'createBuffer', (it) => it.read(), { type: Float32Array, length: 4 }),
      'buffer.write': method(buffer, 'write', positions, { byteOffset: 4 }),
      'buffer.read': method(buffer, 'read', { byteOffset: 4, byteLength: 8 }),
      'buffer.resize': method(buffer, 'resize', 64),
      'buffer.on': [(...args) => buffer.on(...args)(), 'destroy', () => {}],
      createTexture: making(gpu, 'createTexture', (it) => it.read(), {
        ...{ width: 1, height: 1, layers: 1, format: 'rgba8unorm', mips: true, data: new Uint8Array(4) },
      }),
      loadTexture: making(gpu, 'loadTexture', null, await png('red'), {
        colorSpace: 'linear',
        mips: true,
        ...task,
      }),
      'texture.write': method(texture, 'write', new Uint8Array(4), { ...region, layer: 0 }),
      'texture.read': method(texture, 'read', { ...region, layer: 0, level: 1 }),
      'heap.addBuffer': [(data) => heap.freeBuffer(heap.addBuffer(data)), positions],
      'heap.setBuffer': method(heap, 'setBuffer', heap.addBuffer(positions), positions),
      'heap.addImage': [(...args) => heap.freeImage(heap.addImage(...args)), texture, sampling],
      'heap.setImage': method(heap, 'setImage', heap.addImage(texture), texture, sampling),
    };
  },

  async acceleration(gpu, { buffer, mesh, tlas }) {
    const layout = { data: positions, format: 'float32x3', offset: 0, stride: 12, count: 3 };
    const instance = { mesh, transform: matrix, mask: 255, customIndex: 1, hitGroup: 0, opaque: true };
    const [rays, results] = [gpu.createBuffer(ray), gpu.createBuffer(new Float32Array(16))];
    const spare = await gpu.createTlas();
    const query = { mask: 1, cull: 'none' };
    return {
      createMesh: making(gpu, 'createMesh', null, {
        ...{
          positions: layout,
          normals: [...positions],
          indices: [0, 1, 2],
          opaque: true,
          build: 'cpu',
          ...task,
        },
      }),
      'createMesh of boxes': making(gpu, 'createMesh', null, { geometries: [{ boxes: [0, 0, 0, 1, 1, 1] }] }),
      'mesh.update': method(mesh, 'update', { positions: layout, opaque: true }, 0),
      createTlas: making(gpu, 'createTlas', null, [
        instance,
        { mesh, transforms: buffer, count: 1, mask: [1] },
      ]),
      'tlas.remove': [(which) => (spare.add({ mesh, count: 2 }), spare.remove(which)), [1]],
      'tlas.set': method(tlas, 'set', 0, instance),
      'tlas.setTransforms': method(tlas, 'setTransforms', new Float32Array(matrix), { first: 0, count: 1 }),
      'tlas.setTransforms from a buffer': method(tlas, 'setTransforms', buffer, {
        first: 0,
        count: 1,
        byteOffset: 0,
      }),
      'tlas.intersect': method(tlas, 'intersect', [...ray], {
        ...query,
        normals: true,
        into: { t: new Float32Array(1) },
      }),
      'tlas.occluded': method(tlas, 'occluded', rays, { into: new Uint8Array(1) }),
      'tlas.pick': method(tlas, 'pick', 1, 1, { width: 2, height: 2, camera }),
      'tlas.query': method(tlas, 'query', { rays, results, count: 1, occlusion: false }),
    };
  },

  async shaders(gpu, { buffer, texture, tlas }) {
    const pass = await gpu.createComputePass({ code: PASS });
    const params = { scale: 1, tint: [1, 1, 1], list: [[1, 2, 3, 4]] };
    const out = { buffer, byteOffset: 0, byteLength: 16 };
    const bindings = { params, out, image: texture, how: { wrap: 'clamp' } };
    const indirect = { buffer: gpu.createBuffer(new Uint32Array([1, 1, 1])), byteOffset: 0 };
    const glsl = { code: 'layout(local_size_x = N) in; void main() {}', language: 'glsl', defines: { N: 1 } };
    const options = { from: 'glsl', stage: 'compute', defines: glsl.defines, includes: { a: '' } };
    const table = { code: STAGES, raygen: 'raygen', miss: ['sky'], hitGroups: [{ closestHit: 'hit' }] };
    const pipeline = await gpu.createRayPipeline(table);
    const launch = { tlas, sums: buffer, samples: 1, firstSample: 0, maxDepth: 1, bindings: {} };
    return {
      createComputePass: making(gpu, 'createComputePass', null, {
        ...{
          code: { 'a.wgsl': PASS },
          file: 'a',
          entryPoint: 'main',
          label: 'a',
          constants: { GAIN: 2 },
          bindings: {},
        },
      }),
      'createComputePass of GLSL': making(gpu, 'createComputePass', null, { ...glsl, constants: {} }),
      'pass.dispatch': method(pass, 'dispatch', { workgroups: [1, 1, 1], bindings }),
      'pass.dispatch, indirect': [(indirect) => pass.dispatch({ indirect, bindings }), indirect],
      createRayPipeline: making(gpu, 'createRayPipeline', null, {
        ...{
          ...table,
          maxDepth: 2,
          maxEmits: { rays: 1 },
          outputs: ['a'],
          scheduling: 'direct',
          queueBytes: 1e6,
        },
      }),
      'pipeline.render': method(pipeline, 'render', { width: 1, height: 1, ...launch, ...task }),
      'pipeline.dispatch': method(pipeline, 'dispatch', { size: [1, 1, 1], tlas, sums: buffer }),
      'picture.toBlob': method(
        await pipeline.render({ width: 1, height: 1, ...launch }),
        'toBlob',
        'image/jpeg',
        0.5,
      ),
      translate: [translate, glsl.code, { ...options, to: 'msl' }],
      reflect: [reflect, glsl.code, options],
    };
  },

  async scenes(gpu, { scene, texture }) {
    const [node, material] = [scene.node('Square'), scene.addMaterial()];
    const settle = () => scene.triangleCount && scene.bounds;
    const settling = (object, name, ...good) => [(...args) => (object[name](...args), settle()), ...good];
    const keys = { times: [0, 1], interpolation: 'linear', translation: [0, 0, 0, 1, 1, 1] };
    const loading = { scene: undefined, baseUrl: location.href, maxTextureSize: 64, ...task };
    const paint = { baseColor: [1, 1, 1], roughness: 1, ior: 1.5, alphaMode: 'mask', name: 'a' };
    const other = await gpu.loadScene(new Draft().files());
    return {
      loadScene: making(gpu, 'loadScene', null, new Draft().files(), loading),
      'loadScene from a map': [
        (blob) => gpu.loadScene(new Draft().files({ 'model.bin': blob })),
        new Draft().buffer,
      ],
      loadEnvironment: making(gpu, 'loadEnvironment', null, SKY, task),
      createKeyframes: making(gpu, 'createKeyframes', (it) => it.sample(0.5), keys),
      'keyframes.sample': method(gpu.createKeyframes({ times: [0], values: [1] }), 'sample', 0),
      'scene.node': method(scene, 'node', 'Square'),
      'scene.variant': [(name) => (scene.variant = name), null],
      'scene.describeHit': method(scene, 'describeHit', 0, 0),
      'scene.raycast': method(scene, 'raycast', [0, 0, 1], [0, 0, -1]),
      'scene.addNode': making(scene, 'addNode', settle, {
        name: 'a',
        parent: node,
        matrix,
        lookAt: [0, 0, 1],
      }),
      'scene.addMesh': making(scene, 'addMesh', settle, {
        ...{
          positions,
          indices: [0, 1, 2],
          uvs: [0, 0, 1, 0, 0, 1],
          material: { normalTexture: texture },
          ...task,
        },
      }),
      'scene.addLight': making(scene, 'addLight', settle, LIGHT),
      'scene.addLight with an area': making(scene, 'addLight', settle, { type: 'disc', width: 1, height: 1 }),
      'scene.add': making(scene, 'add', settle, other, {}),
      'node.set': settling(node, 'set', { ...POSE, visible: true, material, weights: [], instances: matrix }),
      'material.set': settling(material, 'set', {
        ...paint,
        baseColorTexture: { texture, scale: [1, 1], rotation: 0 },
      }),
      'material.getTexture': [(slot) => material.getTexture(slot)?.destroy(), 'baseColorTexture'],
      'scene.addAnimation': method(scene, 'addAnimation', { name: 'a', tracks: [{ node, ...keys }] }),
      'scene.play': settling(scene, 'play', ['a'], { time: 0, speed: 1, loop: true }),
      'scene.setTime': settling(scene, 'setTime', 0.5, 0),
      'scene.setMaterialCode': method(scene, 'setMaterialCode', null),
    };
  },

  async 'path tracing'(gpu, { scene, environment }) {
    const small = { width: 1, height: 1, samples: 1, maxBounces: 1 };
    const tracer = await gpu.createPathTracer({ scene, ...small });
    const lens = { ...camera, aperture: 0, focusDistance: 1, projection: 'perspective' };
    const look = {
      environment,
      environmentIntensity: 1,
      environmentRotation: 0,
      background: '#fff',
      exposure: 1,
    };
    const job = {
      region,
      firstSample: 0,
      seed: 1,
      clamp: 9,
      outputs: [],
      camera: { matrix, projection: matrix },
    };
    const render = async () => {
      const { data } = await tracer.render({ environment: null });
      if (!data.every(Number.isFinite)) throw new Error(`the picture is ${data}`);
    };
    const scratch = await gpu.createPathTracer({ scene });
    return {
      'tracer.set': [
        (settings) => (scratch.set(settings), scratch.camera),
        {
          scene,
          ...look,
          camera: lens,
          toneMapping: 'agx',
          denoise: false,
          shadowCatcher: { height: 0 },
          frameBudget: 8,
        },
      ],
      'tracer.render': method(tracer, 'render', { ...small, ...look, ...job, camera: lens, ...task }),
      'tracer.pick': method(tracer, 'pick', 0.5, 0.5),
      'a render with a light': making(scene, 'addLight', render, { ...LIGHT, ...POSE }),
      'a render with a glowing mesh': making(scene, 'addMesh', render, {
        ...{ positions: [...positions], material: { emissive: [1, 1, 1], emissiveStrength: 1 }, ...POSE },
      }),
      createPathTracer: making(gpu, 'createPathTracer', null, { scene }),
    };
  },

  async 'the page'(gpu, { tlas }) {
    const pipeline = await gpu.createRayPipeline({ code: STAGES });
    const launch = { tlas, samples: 1, accumulate: true, maxSamples: 2 };
    const canvas = () => document.body.appendChild(document.createElement('canvas'));
    const settings = {
      clearColor: [0, 0, 0, 1],
      redraw: 'on-demand',
      pixelRatio: 1,
      title: 'a',
      cursor: 'grab',
    };
    const view = gpu.createWindow(canvas(), settings);
    const target = { camera, set() {} };
    const [dom, router] = [await createDom(), await createRouter({ '*'() {} })];
    const element = dom.create('p');
    const properties = {
      text: 'a',
      attributes: { id: 'a' },
      style: { color: 'red' },
      on: { click() {} },
      children: ['a'],
    };
    return {
      createWindow: making(gpu, 'createWindow', null, canvas(), { transparent: true }),
      'createWindow with no canvas': making(gpu, 'createWindow', null, { parent: document.body }),
      'window.set': method(view, 'set', settings),
      'window.resize': method(view, 'resize', 4, 4),
      'frame.draw': [(...args) => inFrame(view, (frame) => frame.draw(...args)), pipeline, launch],
      'window.onFrame': [(callback) => view.onFrame(callback)(), () => {}],
      createOrbitControls: making(view, 'createOrbitControls', null, target, {
        camera,
        damping: 1,
        minDistance: 1,
      }),
      createFlyControls: making(view, 'createFlyControls', null, target, { speed: 1 }),
      'input.bind': method(view.input, 'bind', { jump: ['Space'] }),
      'input.down': method(view.input, 'down', 'Space'),
      'input.startText': [(place) => (view.input.startText(place), view.input.stopText()), { x: 1, y: 1 }],
      'input.rumble': method(view.input, 'rumble', { duration: 1 }),
      createRouter: making({ createRouter }, 'createRouter', null, { '/a/:id'() {} }),
      'router.match': method(router, 'match', '/a'),
      'router.replace': method(router, 'replace', '/a'),
      'dom.create': method(dom, 'create', 'p', properties),
      'dom.wrap': [(node) => dom.wrap(node).attribute('id'), document.body],
      'element.append': method(element, 'append', 'a'),
      'element.find': method(element, 'findAll', 'a'),
      'element.on': [(...args) => element.on(...args)(), 'click', () => {}],
    };
  },
};
