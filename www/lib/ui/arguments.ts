import { RayfrontError } from '../error.js';
import type { Main } from '../gpu.js';
import type { Gradient, Rect, RoundedRect, UiColor } from './types.js';

/** @internal */
export function invalid(name: string, expected: string): RayfrontError {
  return new RayfrontError('invalid-argument', `\`${name}\` must be ${expected}`);
}

/** The index of one of some names. Left out, it is the first. @internal */
export function choice<T extends string>(name: string, given: T | undefined, names: readonly T[]): number {
  const index = given === undefined ? 0 : names.indexOf(given);
  if (index < 0) throw invalid(name, `one of '${names.join("', '")}'`);
  return index;
}

/** NaN passes, and draws nothing. @internal */
export function number(name: string, given: number | undefined): number {
  if (typeof given !== 'number') throw invalid(name, 'a number');
  return given;
}

/** @internal */
export function rect(given: Rect): [number, number, number, number] {
  const [width, height] = [number('width', given?.width), number('height', given.height)];
  return [given.x ?? 0, given.y ?? 0, width, height];
}

/** A rectangle and its four radii. @internal */
export function rounded(given: RoundedRect): number[] {
  const radius = given?.radius ?? 0;
  if (typeof radius === 'number') return [...rect(given), radius, radius, radius, radius];
  if (radius.length !== 4) throw invalid('radius', 'a number or four numbers');
  return [...rect(given), ...radius];
}

const MAX_CACHED_COLORS = 4096;
const MAX_STOPS = 256;
const DIGITS = new Int8Array(128).fill(-1);
for (const digit of '0123456789abcdefABCDEF') DIGITS[digit.charCodeAt(0)] = parseInt(digit, 16);

/** Packs colours as `0xRRGGBBAA`. @internal */
export class Colors {
  readonly #wasm: Main;
  readonly #known = new Map<string, number>();

  constructor(wasm: Main) {
    this.#wasm = wasm;
  }

  pack(color: UiColor): number {
    if (typeof color !== 'string') return this.#wasm.RawCompositor.packColor({ color });
    // A frame may bring 100,000 different hex colours, and reading one is quicker than looking it up.
    if (color.charCodeAt(0) === 35 && (color.length === 7 || color.length === 9)) {
      let [packed, bad] = [0, 0];
      for (let at = 1; at < color.length; at++) {
        const digit = DIGITS[color.charCodeAt(at)] ?? -1;
        packed = (packed << 4) | digit;
        bad |= digit;
      }
      if (bad >= 0) return (color.length === 7 ? (packed << 8) | 255 : packed) >>> 0;
    }
    return this.#known.get(color) ?? this.#learn(color);
  }

  /** Its geometry and its stops. */
  gradient(gradient: Gradient | undefined): number[][] {
    if (!gradient) return [[], []];
    const { from, to, center, radius, stops } = gradient as Partial<Linear & Radial>;
    const geometry = center ? [center[0], center[1], radius!] : [from?.[0], from?.[1], to?.[0], to?.[1]];
    if (!geometry.every((value) => typeof value === 'number'))
      throw invalid('gradient', '{ from, to, stops } or { center, radius, stops }');
    if (!Array.isArray(stops) || stops.length === 0 || stops.length > MAX_STOPS)
      throw invalid('gradient.stops', `1 to ${MAX_STOPS} stops`);
    const pairs = stops.flatMap((stop, index) =>
      typeof stop !== 'string' && stop?.length === 2
        ? [stop[0] as number, this.pack(stop[1] as UiColor)]
        : [index / Math.max(stops.length - 1, 1), this.pack(stop as UiColor)],
    );
    return [geometry, pairs];
  }

  #learn(color: string): number {
    const packed = this.#wasm.RawCompositor.packColor({ color });
    if (this.#known.size === MAX_CACHED_COLORS) this.#known.clear();
    this.#known.set(color, packed);
    return packed;
  }
}

type Linear = Extract<Gradient, { from: unknown }>;
type Radial = Extract<Gradient, { center: unknown }>;
