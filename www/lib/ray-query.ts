import { type ArrayType, GpuBuffer } from './buffer.js';
import { bytesOf } from './bytes.js';
import { demand, RayfrontError } from './error.js';
import type { Camera } from './path-tracer-types.js';
import type { RawTlas } from './wasm/main.js';

/** 8 floats a ray: origin, tMin, direction, tMax. Distances are in multiples of the direction's length. */
export type Rays = Float32Array | readonly number[] | GpuBuffer;

export interface QueryOptions {
  /** Rays see the instances whose mask shares a bit with this. Default: 255. */
  mask?: number;
  /** Faces that rays pass through. Default: `none`. */
  cull?: 'none' | 'back' | 'front';
}

/** One element for each ray. A miss has `instance` -1, `t` -1, and zeros. */
export interface Hits {
  t: Float32Array;
  instance: Int32Array;
  /** Its number in its geometry. */
  primitive: Uint32Array;
  geometry: Uint32Array;
  /** The weight of the triangle's second corner. */
  u: Float32Array;
  /** The weight of its third corner. */
  v: Float32Array;
  /** On request, 3 floats a ray: the unit normal of the triangle's front, in world space. */
  normal?: Float32Array;
}

export interface IntersectOptions extends QueryOptions {
  /** Whether to fill `hits.normal`. Default: false. */
  normals?: boolean;
  /** Arrays to fill in place of new ones, such as an earlier result. They may be longer than needed. */
  into?: Partial<Hits>;
}

export interface OccludedOptions extends QueryOptions {
  /** An array to fill in place of a new one. */
  into?: Uint8Array;
}

export interface GpuQueryOptions extends QueryOptions {
  rays: GpuBuffer;
  /** Grows to fit an `RtQueryHit` of 48 bytes for each ray, or with `occlusion` a `u32`. */
  results: GpuBuffer;
  /** Default: all the rays in the buffer. */
  count?: number;
  /** Asks only whether anything is hit, which is faster. Default: false. */
  occlusion?: boolean;
}

export interface PickOptions extends QueryOptions {
  /** The size of the picture, in the same unit as the point. */
  width: number;
  height: number;
  /** It needs a `position` or a `matrix`. */
  camera: Camera;
}

/** One ray's hit. `t` is its distance from the camera. */
export interface PickedHit extends Record<Exclude<keyof Hits, 'normal'>, number> {
  position: number[];
  normal: number[];
}

/** In the order in which the GPU writes them. */
const FIELDS = {
  t: Float32Array,
  instance: Int32Array,
  primitive: Uint32Array,
  geometry: Uint32Array,
  u: Float32Array,
  v: Float32Array,
  normal: Float32Array,
};

class Batch {
  readonly count: number;
  readonly #rays: Float32Array | GpuBuffer;
  readonly #outputs: Uint8Array[] = [];

  constructor(given: Rays) {
    const rays = Array.isArray(given) ? new Float32Array(given) : given;
    if (!(rays instanceof Float32Array || rays instanceof GpuBuffer) || rays.byteLength % 32 !== 0) {
      throw new RayfrontError(
        'invalid-argument',
        'rays must be a Float32Array or a buffer, with 8 floats a ray',
      );
    }
    this.#rays = rays;
    this.count = rays.byteLength / 32;
  }

  output<T extends ArrayBufferView>(type: ArrayType<T>, given: unknown, name: string, width = 1): T {
    const size = this.count * width * type.BYTES_PER_ELEMENT;
    const array = given ?? new type(new ArrayBuffer(size));
    if (!(array instanceof type) || array.byteLength < size) {
      const expected = `a ${type.name} of ${this.count * width} or more`;
      throw new RayfrontError('invalid-argument', `\`${name}\` must be ${expected}`);
    }
    this.#outputs.push(bytesOf(array, name));
    return array;
  }

  trace(tlas: RawTlas, options: QueryOptions): Promise<void> {
    const rays = this.#rays;
    const [array, buffer] = rays instanceof GpuBuffer ? [undefined, rays.raw.share()] : [rays, undefined];
    return tlas.intersect(array, buffer, this.count, this.#outputs, options);
  }
}

/** @internal */
export async function intersect(tlas: RawTlas, rays: Rays, options: IntersectOptions): Promise<Hits> {
  const batch = new Batch(rays);
  const hits: Partial<Record<keyof Hits, ArrayBufferView>> = options?.into ?? {};
  demand(typeof hits === 'object', '`into` must be an object of typed arrays');
  for (const [name, type] of Object.entries(FIELDS) as [keyof Hits, ArrayType<ArrayBufferView>][]) {
    if (name === 'normal' && !options?.normals) continue;
    hits[name] = batch.output(type, hits[name], `into.${name}`, name === 'normal' ? 3 : 1);
  }
  await batch.trace(tlas, options);
  return hits as Hits;
}

/** @internal */
export async function occluded(tlas: RawTlas, rays: Rays, options: OccludedOptions): Promise<Uint8Array> {
  const batch = new Batch(rays);
  const flags = batch.output<Uint8Array>(Uint8Array, options?.into, 'into');
  await batch.trace(tlas, options);
  return flags;
}

/** @internal */
export async function pick(
  tlas: RawTlas,
  ray: Float32Array,
  { mask, cull }: QueryOptions,
): Promise<PickedHit | null> {
  const { t, instance, geometry, primitive, u, v, normal } = await intersect(tlas, ray, {
    mask,
    cull,
    normals: true,
  });
  if (instance[0] < 0) return null;
  const position = [0, 1, 2].map((axis) => ray[axis] + t[0] * ray[4 + axis]);
  const found = {
    t: t[0],
    instance: instance[0],
    geometry: geometry[0],
    primitive: primitive[0],
    u: u[0],
    v: v[0],
  };
  return { ...found, position, normal: [...normal!] };
}
