import { fromThree } from 'rayfront/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export { probe } from './scene-helper.js';
export { fromThree, THREE };

export const loadGltf = (path) => new GLTFLoader().loadAsync(`/data/${path}`);

export const sceneOf = (...objects) => new THREE.Scene().add(...objects);

/** A square from -1 to 1 that faces +Z. */
export function square(parameters, x = 0, Material = THREE.MeshPhysicalMaterial) {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new Material(parameters));
  mesh.position.x = x;
  return mesh;
}

/** A canvas two pixels wide and high: red and green over blue and white. */
export function quadrants() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 2, height: 2 });
  const bytes = Uint8ClampedArray.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255);
  canvas.getContext('2d').putImageData(new ImageData(bytes, 2), 0, 0);
  return Object.assign(new THREE.CanvasTexture(canvas), { magFilter: THREE.NearestFilter });
}

export function dataTexture(data, width = 1, height = 1, ...rest) {
  return Object.assign(new THREE.DataTexture(data, width, height, ...rest), { needsUpdate: true });
}

/** Converts quietly, and destroys the bridge after `use`. */
export async function withBridge(scene, options, use) {
  const gpu = await harness.gpu();
  const bridge = await fromThree(gpu, scene, { onProblem() {}, ...options });
  try {
    return await use(bridge, gpu);
  } finally {
    bridge.destroy();
  }
}

/** What a renderer of three.js draws, as a square of ImageData. */
export function drawnBy(renderer, scene, camera, side) {
  const context = new OffscreenCanvas(side, side).getContext('2d', { willReadFrequently: true });
  renderer.setSize(side, side);
  renderer.render(scene, camera);
  context.drawImage(renderer.domElement, 0, 0);
  return context.getImageData(0, 0, side, side);
}

/** The sum of the differences of two images, as a share of the second's sum. */
export function difference(actual, expected) {
  let [off, sum] = [0, 0];
  for (let at = 0; at < expected.length; at++) {
    if (at % 4 < 3) [off, sum] = [off + Math.abs(actual[at] - expected[at]), sum + expected[at]];
  }
  return off / sum;
}
