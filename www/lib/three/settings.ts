import type * as THREE from 'three';
import type { Camera, PictureSettings } from '../path-tracer-types.js';
import type { Context } from './context.js';
import { type Fill, skyOf } from './lights.js';
import { environmentOf } from './textures.js';

const NO_TONE_MAPPING: typeof THREE.NoToneMapping = 0;
/** Reinhard, Cineon and custom curves have no match. */
const TONE_MAPS: Record<THREE.ToneMapping, PictureSettings['toneMapping']> = {
  0: 'none',
  1: 'none',
  2: 'neutral',
  3: 'neutral',
  4: 'aces',
  5: 'neutral',
  6: 'agx',
  7: 'neutral',
};

/** Rays start at the camera, so it goes back to a near plane that is behind it, as an orthographic one may be. */
function matrixOf(camera: THREE.Camera): number[] {
  const { near = 0 } = camera as Partial<THREE.OrthographicCamera>;
  const matrix = [...camera.matrixWorld.elements];
  const back = matrix.slice(8, 11);
  if (near < 0) back.forEach((value, axis) => (matrix[12 + axis] -= (near * value) / Math.hypot(...back)));
  return matrix;
}

function cameraOf(camera: THREE.Camera): Camera {
  // These are from three-gpu-pathtracer's PhysicalCamera, whose lens is measured in millimetres.
  const { bokehSize = 0, focusDistance } = camera as { bokehSize?: number; focusDistance?: number };
  const placed = { matrix: matrixOf(camera), aperture: bokehSize / 1000, focusDistance };
  if ('isEquirectCamera' in camera) return { ...placed, projection: 'panoramic' };
  const projection = camera.projectionMatrix.elements;
  // An angle, unlike a matrix, suits a still of any shape.
  const isCentredPerspective = projection[11] !== 0 && projection[8] === 0 && projection[9] === 0;
  return isCentredPerspective
    ? { ...placed, fovY: (Math.atan(1 / projection[5]) * 360) / Math.PI }
    : { ...placed, projection };
}

function lightingOf(
  context: Context,
  scene: Partial<THREE.Scene>,
  fills: Map<THREE.Light, Fill>,
): PictureSettings {
  const { gpu, loads, report, signal } = context;
  if (scene.environment) {
    for (const light of fills.keys()) report(light, "the scene's environment takes its place");
    const environment = environmentOf(context, 'environment', scene.environment) ?? null;
    return { environment, environmentIntensity: scene.environmentIntensity };
  }
  const all = [...fills.values()];
  const sky =
    all.length > 0
      ? loads.get(
          'fill',
          () => all,
          () => gpu.createEnvironment(skyOf(all), { signal }),
        )
      : undefined;
  return { environment: sky?.value ?? null, environmentIntensity: 1 };
}

function backgroundOf(context: Context, scene: Partial<THREE.Scene>): PictureSettings['background'] {
  const { background, environment } = scene;
  if (!background) return 'transparent';
  if ('isColor' in background) return background.toArray();
  if (scene.backgroundBlurriness)
    context.report(scene as THREE.Scene, 'its `backgroundBlurriness` is ignored');
  if (environment && scene.backgroundRotation?.y !== scene.environmentRotation?.y)
    context.report(scene as THREE.Scene, 'its background turns with its environment');
  const isAlike = background === environment && scene.backgroundIntensity === scene.environmentIntensity;
  if (!isAlike && scene.backgroundIntensity !== 1)
    context.report(scene as THREE.Scene, 'its `backgroundIntensity` is ignored');
  return isAlike ? 'environment' : (environmentOf(context, 'background', background) ?? 'transparent');
}

/** What a path tracer needs beside the scene. `root` may be any object. @internal */
export function settingsOf(
  context: Context,
  root: THREE.Object3D,
  camera: THREE.Camera | undefined,
  fills: Map<THREE.Light, Fill>,
): PictureSettings {
  const { renderer, report } = context;
  const scene = root as Partial<THREE.Scene>;
  const turn = scene.environment ? scene.environmentRotation : scene.backgroundRotation;
  if (turn?.x || turn?.z) report(root, 'its environment turns only about Y');
  for (const key of ['fog', 'overrideMaterial', 'environmentNode', 'backgroundNode']) {
    if (scene[key as keyof THREE.Scene]) report(root, `its \`${key}\` is ignored`);
  }
  return {
    camera: camera ? cameraOf(camera) : null,
    ...lightingOf(context, scene, fills),
    environmentRotation: ((turn?.y ?? 0) * 180) / Math.PI,
    background: backgroundOf(context, scene),
    ...(renderer && {
      toneMapping: TONE_MAPS[renderer.toneMapping],
      exposure: renderer.toneMapping === NO_TONE_MAPPING ? 1 : Math.max(renderer.toneMappingExposure, 1e-9),
    }),
  };
}
