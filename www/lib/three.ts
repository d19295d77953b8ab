/** @module rayfront/three */
// It imports three.js only to read back a texture that lives on the GPU.
export { fromThree, type ThreeBridge } from './three/bridge.js';
export type { ThreeOptions, ThreeProblem, ThreeRenderer } from './three/types.js';
