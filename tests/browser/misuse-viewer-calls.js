// Good uses of the viewer. Each ends in a still, and every `error` event must hold a RayfrontError.
import 'rayfront/viewer';
import { Draft } from './gltf-helper.js';
import { isNamed, method, task } from './misuse-helper.js';

export async function viewerCalls() {
  // It warns of each variant and animation that the model lacks.
  console.warn = () => {};
  const draft = new Draft();
  const sampler = { input: draft.add('SCALAR', [0, 1]), output: draft.add('VEC3', [0, 0, 0, 1, 0, 0]) };
  const channels = [{ sampler: 0, target: { node: 0, path: 'translation' } }];
  draft.json.animations = [{ name: 'a', samplers: [sampler], channels }];
  const good = {
    src: URL.createObjectURL(new Blob([draft.text(URL.createObjectURL(draft.buffer))])),
    ...{ alt: 'a', poster: null, loading: 'eager', reveal: 'auto', cameraControls: true, autoRotate: false },
    ...{
      cameraOrbit: null,
      cameraTarget: null,
      fieldOfView: null,
      environmentImage: null,
      skyboxImage: null,
    },
    ...{
      exposure: 1,
      toneMapping: 'aces',
      autoplay: false,
      animationName: 'a',
      variantName: null,
      samples: 1,
    },
  };
  const viewer = document.body.appendChild(document.createElement('rayfront-viewer'));
  viewer.style.cssText = 'width: 2px; height: 2px';
  viewer.addEventListener(
    'error',
    ({ detail }) => isNamed(detail.sourceError) || reportError(detail.sourceError),
  );
  const small = { width: 1, height: 1, samples: 1 };
  const show = async (properties) => {
    for (const name in good) viewer[name] = name in Object(properties) ? properties[name] : good[name];
    await viewer.toBlob(small);
    const numbers = [...Object.values(viewer.getCameraOrbit()), viewer.getFieldOfView(), viewer.duration];
    if (!numbers.every(Number.isFinite)) throw new Error(`it has the numbers ${numbers}`);
  };
  const terms = (name, ...good) => [(...terms) => show({ [name]: terms.join(' ') }), ...good];
  return {
    properties: [show, good],
    'camera-orbit': terms('cameraOrbit', 0, 1, 2),
    'camera-target': terms('cameraTarget', 0),
    currentTime: [(time) => (viewer.currentTime = time), 0.5],
    toBlob: method(viewer, 'toBlob', {
      ...small,
      mimeType: 'image/webp',
      qualityArgument: 1,
      signal: task.signal,
    }),
    'toBlob of one side': [(height) => viewer.toBlob({ height, samples: 1 }), 1],
  };
}
