import type { Camera, Material, Object3D, Texture, WebGLRenderer } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import type { TaskOptions } from '../task.js';

export type ThreeRenderer = WebGLRenderer | WebGPURenderer;

/** Something of the three.js scene that the picture lacks, or shows only in part. */
export interface ThreeProblem {
  object: Object3D | Material | Texture;
  message: string;
}

/** Progress counts meshes, textures and environments. */
export interface ThreeOptions extends TaskOptions {
  /** Without one, tracers frame the whole scene. */
  camera?: Camera;
  /** It gives the tone mapping and exposure, and reads back render targets and compressed textures. */
  renderer?: ThreeRenderer;
  /** Called once for each problem. Default: a warning in the console. */
  onProblem?: (problem: ThreeProblem) => void;
}

/** @internal */
export type Report = (object: ThreeProblem['object'], message: string) => void;
