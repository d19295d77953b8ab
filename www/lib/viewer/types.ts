import type { GpuOptions } from '../gpu.js';
import type { LiveProgress } from '../path-tracer-types.js';
import type { PictureType } from '../picture.js';
import type { ViewerAttributes } from './attributes.js';
import type { Chrome } from './chrome.js';

/** All but `converged` have the details that `<model-viewer>` gives them. */
export interface ViewerEvents {
  /** The model is ready to draw. */
  load: CustomEvent<{ url: string }>;
  /** `totalProgress` runs from 0 to 1, where the load ends, well or badly. */
  progress: CustomEvent<{ totalProgress: number; reason: 'model-load' }>;
  /** The element shows the message too. */
  error: CustomEvent<{ type: 'loadfailure'; sourceError: Error }>;
  'environment-change': CustomEvent<null>;
  'camera-change': CustomEvent<{ source: 'user-interaction' | 'automatic' | 'none' }>;
  /** The picture has all its samples. */
  converged: CustomEvent<LiveProgress>;
}

export interface ViewerBlobOptions {
  /** Default: `image/png`. */
  mimeType?: PictureType;
  /** From 0 to 1, for JPEG and WebP. */
  qualityArgument?: number;
  /** In pixels. Default: the element's. With one of the two, the picture has the element's shape. */
  width?: number;
  height?: number;
  /** Default: the `samples` attribute, or 64. The picture is denoised. */
  samples?: number;
  signal?: AbortSignal;
}

/** @internal */
export type Emit = <Type extends keyof ViewerEvents>(
  type: Type,
  detail: ViewerEvents[Type]['detail'],
) => void;

/** What a session needs of its element. @internal */
export interface Host {
  viewer: HTMLElement & ViewerAttributes;
  chrome: Chrome;
  gpuOptions: GpuOptions;
  emit: Emit;
  /** Called for each frame that shows the model. */
  onPicture(): void;
}
