// Packs instances into typed arrays, so that any number of them crosses into wasm in one call.
import { GpuBuffer } from './buffer.js';
import { RayfrontError } from './error.js';
import type { Mesh } from './mesh.js';

export interface InstanceOptions {
  mesh: Mesh;
  /** World from object: 16 numbers, column-major. Default: the identity. A singular one hides the instance. */
  transform?: ArrayLike<number>;
  /** 0 to 255. A ray sees the instance if its own mask shares a bit with this. Default: 255. */
  mask?: number;
  /** Any 32-bit number, which shaders get as `hit.customIndex`. Default: 0. */
  customIndex?: number;
  /** Added to a ray's own offset to pick the hit group. Default: 0. */
  hitGroup?: number;
  /** Overrides the `opaque` of the mesh's geometries. Default: `null`, which does not. */
  opaque?: boolean | null;
  /** Makes rays ignore their flags that cull front or back faces. Default: false. */
  doubleSided?: boolean;
  /** Swaps front and back faces. Default: false. */
  flipFacing?: boolean;
}

/** Many instances of one mesh, with consecutive indices. */
export interface InstanceBatch extends Omit<
  InstanceOptions,
  'transform' | 'mask' | 'customIndex' | 'hitGroup'
> {
  /** 16 floats an instance. */
  transforms?: Float32Array | GpuBuffer;
  /** Default: as many as `transforms` holds. */
  count?: number;
  /** One for all, or one for each. */
  mask?: number | ArrayLike<number>;
  customIndex?: number | ArrayLike<number>;
  hitGroup?: number | ArrayLike<number>;
}

/** @internal */
export type Entry = InstanceBatch & Pick<InstanceOptions, 'transform'>;

/** Words in the settings of an instance: its mesh, its mask and flags, its custom index, its hit group. @internal */
export const WORDS = 4;
const MASK = 0xff;
/** `RT_INSTANCE_*` in wgsl/bvh/instance.wgsl. */
const [NO_CULL, FLIP_FACING, OPAQUE, NON_OPAQUE] = [0x100, 0x200, 0x400, 0x800];
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function fail(field: string, expected: string): never {
  throw new RayfrontError('invalid-argument', `an instance's \`${field}\` must be ${expected}`);
}

function word(given: Entry['mask'], item: number, most: number, field: string): number {
  const value = typeof given === 'object' ? given?.[item] : given;
  if (Number.isInteger(value) && value! >= 0 && value! <= most) return value!;
  return fail(field, `a whole number from 0 to ${most}`);
}

/** @internal */
export function countOf(entry: Entry): number {
  const { transforms, count } = entry ?? {};
  if (transforms === undefined) return count === undefined ? 1 : word(count, 0, 2 ** 32, 'count');
  const held = transforms?.byteLength / 64;
  const isKnown = transforms instanceof Float32Array || transforms instanceof GpuBuffer;
  if (!isKnown || (count === undefined && !Number.isInteger(held))) {
    fail('transforms', 'a Float32Array or a buffer with 16 floats for each instance');
  }
  return count === undefined ? held : word(count, 0, Math.floor(held), 'count');
}

/** Changes the settings of the instance at `at` in `words` where `entry` has a field for it. @internal */
export function applySettings(words: Uint32Array, at: number, entry: Partial<Entry>, item: number): void {
  const { mask, customIndex, hitGroup, opaque, doubleSided, flipFacing } = entry;
  let flags = words[at + 1];
  if (mask !== undefined) flags = (flags & ~MASK) | word(mask, item, MASK, 'mask');
  if (doubleSided !== undefined) flags = doubleSided ? flags | NO_CULL : flags & ~NO_CULL;
  if (flipFacing !== undefined) flags = flipFacing ? flags | FLIP_FACING : flags & ~FLIP_FACING;
  if (opaque !== undefined) flags &= ~(OPAQUE | NON_OPAQUE);
  if (opaque !== undefined && opaque !== null) flags |= opaque ? OPAQUE : NON_OPAQUE;
  words[at + 1] = flags;
  if (customIndex !== undefined) words[at + 2] = word(customIndex, item, 2 ** 32 - 1, 'customIndex');
  if (hitGroup !== undefined) words[at + 3] = word(hitGroup, item, 2 ** 32 - 1, 'hitGroup');
}

/** @internal */
export function checkTransform(transform: ArrayLike<number>): ArrayLike<number> {
  return transform?.length === 16 ? transform : fail('transform', '16 numbers');
}

/** The distinct meshes, the settings, and all transforms that are not on the GPU. @internal */
export function pack(entries: readonly Entry[], counts: readonly number[], total: number) {
  const meshes = new Map<Mesh, number>();
  const settings = new Uint32Array(WORDS * total);
  const transforms = new Float32Array(16 * total);
  let index = 0;
  entries.forEach((entry, at) => {
    if (!meshes.has(entry?.mesh)) meshes.set(entry?.mesh, meshes.size);
    const mesh = meshes.get(entry?.mesh)!;
    const many = entry?.transforms;
    if (many instanceof Float32Array) transforms.set(many.subarray(0, 16 * counts[at]), 16 * index);
    for (let item = 0; item < counts[at]; item++, index++) {
      settings[WORDS * index] = mesh;
      settings[WORDS * index + 1] = MASK;
      applySettings(settings, WORDS * index, entry ?? {}, item);
      if (!many) transforms.set(checkTransform(entry?.transform ?? IDENTITY), 16 * index);
    }
  });
  return { meshes: [...meshes.keys()], settings, transforms };
}
