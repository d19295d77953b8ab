import { messageOf } from '../error.js';
import type { Gpu } from '../gpu.js';
import type { Scene } from '../scene/scene.js';
import type { Loads } from './changes.js';
import type { Report, ThreeRenderer } from './types.js';

/** What the parts of a bridge share. @internal */
export interface Context {
  gpu: Gpu;
  scene: Scene;
  renderer: ThreeRenderer | undefined;
  loads: Loads;
  report: Report;
  /** Aborted when the bridge is destroyed. */
  signal: AbortSignal;
}

/** The problem with an object that lacks what three.js gives its kind, such as a skin with no skeleton. @internal */
export const unreadable = (error: unknown): string => `it cannot be read: ${messageOf(error)}`;
