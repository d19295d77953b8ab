// Compiled with `strict`, and with the package's declarations checked too.
import { createDom, createGpu, createRouter, RayfrontError, type ErrorCode } from 'rayfront';
import { reflect, translate } from 'rayfront/shader';
import 'rayfront/viewer';

try {
  const gpu = await createGpu({ limits: 'default' });
  const tracer = await gpu.createPathTracer({ scene: await gpu.loadScene('model.glb') });
  const view = gpu.createWindow((await createDom()).create('canvas').node);
  view.createOrbitControls(tracer, { autoRotate: 10 }).on('change', ({ detail }) => detail.position[0]);
  view.input.on('drop', ({ detail }) => gpu.loadScene(detail.files));
  view.onFrame((frame) => {
    frame.draw(tracer);
    // @ts-expect-error A gpu cannot be drawn.
    frame.draw(gpu);
  });
  (await tracer.render({ samples: 4 })).data satisfies Float32Array;
} catch (error) {
  if (error instanceof RayfrontError) error.code satisfies ErrorCode;
}

(await createRouter({ '/user/:id': ({ params, query }) => query.get(params.id) })).push('/user/7');
(await translate('', { to: 'spirv' })) satisfies Uint32Array;
(await translate('', { from: 'glsl', stage: 'compute' })) satisfies string;
(await reflect('')).entryPoints[0].metal?.buffers satisfies string[] | undefined;

const viewer = document.createElement('rayfront-viewer');
viewer.cameraControls = true;
viewer.addEventListener('progress', ({ detail }) => detail.totalProgress satisfies number);
viewer.addEventListener('click', ({ clientX }) => clientX satisfies number);
