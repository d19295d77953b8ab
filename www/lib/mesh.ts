import { GpuBuffer } from './buffer.js';
import { type Bytes, bytesOf, isBytes } from './bytes.js';
import { RayfrontError } from './error.js';
import type { Gpu } from './gpu.js';
import { Resource } from './resource.js';
import { checkTask, type TaskOptions } from './task.js';
import type { RawMesh } from './wasm/main.js';
import { runJob } from './worker/pool.js';

export type VertexScalar =
  `float${16 | 32}` | `${'uint' | 'sint'}${8 | 16 | 32}` | `${'unorm' | 'snorm'}${8 | 16}`;

/** WebGPU's vertex formats, with three-component forms of every type. Shaders read all of them as floats. */
export type VertexFormat = `${VertexScalar}${'' | 'x2' | 'x3' | 'x4'}` | 'unorm10-10-10-2' | 'unorm8x4-bgra';

/** Values that are interleaved, packed, or both. */
export interface VertexLayout {
  /** A buffer on the GPU must hold 32-bit floats. */
  data: Bytes | GpuBuffer;
  /** Default: floats, as many as the attribute usually has. */
  format?: VertexFormat;
  /** Bytes before the first value. Default: 0. */
  offset?: number;
  /** Bytes from one value to the next. Default: the size of a value. */
  stride?: number;
  /** How many values. Default: as many as `data` holds. */
  count?: number;
}

/** One value for each vertex: tightly packed floats, or a layout. It is copied during the call. */
export type VertexData = Float32Array | Float64Array | readonly number[] | GpuBuffer | VertexLayout;

/** Shaders name these `RT_POSITION`, `RT_NORMAL`, `RT_TANGENT`, `RT_UV0`, `RT_UV1`, `RT_COLOR` and `RT_CUSTOM + n`. */
export type AttributeName =
  | 'positions'
  | 'normals'
  | 'tangents'
  | 'uvs'
  | 'uvs1'
  | 'colors'
  | `custom${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8}`;

export interface MeshUpdate extends Partial<Record<AttributeName, VertexData>> {
  /** In place of `positions`, for an intersection stage: each box's minimum, then its maximum. */
  boxes?: VertexData;
  /** Whether hits skip the any-hit stage. Default: false. */
  opaque?: boolean;
}

export interface GeometryOptions extends MeshUpdate {
  /** Three a triangle. Without them, the vertices are taken three at a time. */
  indices?: Uint32Array | Uint16Array | Uint8Array | readonly number[] | null;
}

export interface MeshOptions extends GeometryOptions, TaskOptions {
  /** In place of one geometry's fields: several under one tree, which hits tell apart by `geometry`. */
  geometries?: readonly GeometryOptions[];
  /**
   * `cpu` builds the tree in a worker. `gpu` takes milliseconds, and gives a tree that is slower to trace.
   * Default: `cpu`, unless the positions are in a GPU buffer.
   */
  build?: 'cpu' | 'gpu';
}

const ATTRIBUTE = /^(positions|boxes|normals|tangents|uvs1?|colors|custom[0-8])$/;

const invalid = (message: string): RayfrontError => new RayfrontError('invalid-argument', message);

interface Source {
  name: string;
  /** As the wasm module takes it. */
  layout: object;
  buffer?: GpuBuffer;
}

function sourceOf(key: string, value: VertexData): Source {
  const name = key === 'boxes' ? 'positions' : key;
  const floats = Array.isArray(value) || value instanceof Float64Array ? new Float32Array(value) : value;
  const layout = (isBytes(floats) || floats instanceof GpuBuffer ? { data: floats } : floats) as VertexLayout;
  const { data, format } = layout;
  if (data instanceof GpuBuffer) {
    return { name, layout: { ...layout, data: undefined, byteLength: data.byteLength }, buffer: data };
  }
  const bytes = bytesOf(data, `\`${key}\``);
  if (format === undefined && !(data instanceof Float32Array || data instanceof ArrayBuffer)) {
    throw invalid(`\`${key}\` is not a Float32Array, so it must be given as { data, format }`);
  }
  return { name, layout: { ...layout, data: bytes } };
}

function sourcesOf(geometry: MeshUpdate): Source[] {
  const given = Object.entries(geometry ?? {}).filter(([key, value]) => ATTRIBUTE.test(key) && value);
  return given.map(([key, value]) => sourceOf(key, value));
}

/** Indices as 32-bit words. A negative one becomes too large, so that the range check names it. @internal */
export function wordsOf(values: ArrayLike<number>, name: string): Uint32Array {
  if (values instanceof Uint32Array) return values;
  const isIntegral = /Int\d+Array|Uint/.test(values?.constructor?.name);
  const isWord = (value: number): boolean => value === value >>> 0;
  if (isIntegral || (Array.isArray(values) && values.every(isWord))) return new Uint32Array(values);
  throw invalid(`${name} must be an array of whole numbers`);
}

/** Triangles or boxes under one tree: what Vulkan calls a bottom-level acceleration structure. */
export class Mesh extends Resource<RawMesh> {
  /** @internal */
  static async create(gpu: Gpu, options: MeshOptions): Promise<Mesh> {
    const { build, signal, onProgress, geometries = [options] } = options ?? {};
    checkTask({ signal, onProgress });
    if (!Array.isArray(geometries)) throw invalid('`geometries` must be an array');
    if (![undefined, 'cpu', 'gpu'].includes(build)) throw invalid("`build` must be 'cpu' or 'gpu'");
    const all: readonly GeometryOptions[] = geometries;
    const isBoxes = all.some((geometry) => geometry?.boxes);
    if (isBoxes && all.some((geometry) => geometry?.positions)) {
      throw invalid('a mesh holds `positions` or `boxes`, not both');
    }
    const sources = all.map(sourcesOf);
    const converted = all.map((geometry, at) => ({
      ...Object.fromEntries(sources[at].map(({ name, layout }) => [name, layout])),
      indices: geometry?.indices ? wordsOf(geometry.indices, '`indices`') : undefined,
      opaque: geometry?.opaque,
    }));
    const isOnGpu = sources.flat().some(({ name, buffer }) => buffer && name === 'positions');
    if (isOnGpu && build === 'cpu') throw invalid("positions in a GPU buffer need `build: 'gpu'`");

    const mesh = new Mesh(new gpu.wasm.RawMesh(gpu.raw, converted, isBoxes), 'mesh');
    try {
      sources.forEach((list, geometry) => list.forEach((it) => it.buffer && mesh.#write(geometry, it)));
      // There is only one tree over two primitives.
      if (isOnGpu || build === 'gpu' || mesh.primitiveCount <= 2) {
        mesh.rebuild();
      } else {
        const boxes = mesh.raw.primitiveBoxes();
        mesh.raw.setTree(await runJob('buildTree', { boxes }, { signal, transfer: [boxes.buffer] }));
      }
      onProgress?.({ done: mesh.primitiveCount, total: mesh.primitiveCount });
      return mesh;
    } catch (error) {
      mesh.destroy();
      throw error;
    }
  }

  /** Triangles or boxes, in all its geometries. */
  get primitiveCount(): number {
    return this.raw.primitiveCount();
  }

  /**
   * Replaces attributes of one geometry, keeping their number of values. New positions or boxes refit the
   * tree on the GPU: its boxes follow them, and its shape stays.
   */
  update(changes: MeshUpdate, geometry = 0): void {
    const { raw } = this;
    if ((changes as GeometryOptions)?.indices) throw invalid('indices cannot change: create a new mesh');
    for (const source of sourcesOf(changes)) this.#write(geometry, source);
    if (changes?.opaque !== undefined) raw.setOpaque(geometry, changes.opaque);
  }

  /** Builds a new tree on the GPU, for when primitives have moved far from their old neighbours. */
  rebuild(): void {
    this.raw.rebuild();
  }

  #write(geometry: number, { name, layout, buffer }: Source): void {
    this.raw.write(geometry, name, layout, buffer?.raw.share());
  }
}
