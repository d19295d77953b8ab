import { Resource } from '../resource.js';
import type { RawKeyframes } from '../wasm/main.js';

export interface KeyTimes {
  /** Seconds, never decreasing. */
  times: ArrayLike<number>;
  /** With `cubic`, each key has an incoming tangent, a value and an outgoing tangent. Default: `linear`. */
  interpolation?: 'step' | 'linear' | 'cubic';
}

/** Keys of any of the parts of a transform. */
export interface TransformKeys extends KeyTimes {
  translation?: ArrayLike<number>;
  /** Quaternions. */
  rotation?: ArrayLike<number>;
  scale?: ArrayLike<number>;
}

/** Keys of a transform, or of `values`: any count of numbers, the same for each key. */
export type KeyframesOptions =
  TransformKeys | (KeyTimes & { values: ArrayLike<number>; quaternions?: boolean });

/** Numbers that change over time, interpolated as in glTF. */
export class Keyframes extends Resource<RawKeyframes> {
  /** @internal */
  constructor(raw: RawKeyframes) {
    super(raw, 'keyframe track');
  }

  /** The time of the last key. */
  get duration(): number {
    return this.raw.duration();
  }

  /** The values at a time, or for a transform its column-major matrix. Outside the keys, it holds still. */
  sample(time: number): Float32Array {
    return this.raw.sample(time);
  }
}
