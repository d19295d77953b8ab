import { GpuBuffer } from './buffer.js';
import { RayfrontError } from './error.js';
import type { Gpu } from './gpu.js';
import {
  applySettings,
  checkTransform,
  countOf,
  type Entry,
  type InstanceBatch,
  type InstanceOptions,
  pack,
} from './instances.js';
import { withToolkit } from './main-module.js';
import { Mesh, wordsOf } from './mesh.js';
import {
  type GpuQueryOptions,
  type Hits,
  intersect,
  type IntersectOptions,
  occluded,
  type OccludedOptions,
  pick,
  type PickedHit,
  type PickOptions,
  type Rays,
} from './ray-query.js';
import { rawOf, Resource } from './resource.js';
import type { RawMesh, RawTlas } from './wasm/main.js';

/** One instance, a batch, or a list of either. */
export type Instances = InstanceOptions | InstanceBatch | readonly (InstanceOptions | InstanceBatch)[];

export interface TransformRange {
  /** The first instance to move. Default: 0. */
  first?: number;
  /** From a GPU buffer: how many to move. Default: as many as it holds. */
  count?: number;
  /** From a GPU buffer: where the first matrix is. Default: 0. */
  byteOffset?: number;
}

const rawMesh = (mesh: unknown): RawMesh => rawOf(mesh, Mesh, "an instance's `mesh` must be a mesh");

/**
 * Instances of meshes: what rays are traced against. Edits are cheap, and the GPU builds the tree again
 * once, before the next ray. An instance keeps its index until it is removed.
 */
export class Tlas extends Resource<RawTlas> {
  /** @internal */
  constructor(raw: RawTlas) {
    super(raw, 'TLAS');
  }

  /** @internal */
  static create(gpu: Gpu, instances: Instances): Tlas {
    const tlas = new Tlas(new gpu.wasm.RawTlas(gpu.raw));
    try {
      tlas.add(instances);
      tlas.update();
      return tlas;
    } catch (error) {
      tlas.destroy();
      throw error;
    }
  }

  get instanceCount(): number {
    return this.raw.count();
  }

  /** Gives the instances consecutive indices, which may be ones that were freed, and returns the first. */
  add(instances: Instances): number {
    const entries = (Array.isArray(instances) ? instances : [instances]) as Entry[];
    const counts = entries.map(countOf);
    const total = counts.reduce((sum, count) => sum + count, 0);
    const first = this.raw.roomFor(total);
    const { meshes, settings, transforms } = pack(entries, counts, total);
    const handles = meshes.map(rawMesh).map((mesh) => mesh.share());
    this.raw.write(first, handles, settings);
    this.setTransforms(transforms, { first });
    let next = first;
    entries.forEach(({ transforms: source }, at) => {
      if (source instanceof GpuBuffer) this.setTransforms(source, { first: next, count: counts[at] });
      next += counts[at];
    });
    return first;
  }

  remove(instances: number | ArrayLike<number>): void {
    this.raw.remove(
      wordsOf(typeof instances === 'number' ? [instances] : instances, 'the instances to remove'),
    );
  }

  /** Changes the given fields of one instance. */
  set(instance: number, changes: Partial<InstanceOptions>): void {
    const { mesh, transform } = changes ?? {};
    const settings = this.raw.settings(instance);
    settings[0] = 0;
    applySettings(settings, 0, changes ?? {}, 0);
    const matrix = transform && new Float32Array(checkTransform(transform));
    this.raw.write(instance, [mesh ? rawMesh(mesh).share() : this.raw.mesh(instance)], settings);
    if (matrix) this.setTransforms(matrix, { first: instance });
  }

  /** Moves consecutive instances: 16 floats each, column-major. A buffer is copied on the GPU, at this call. */
  setTransforms(transforms: Float32Array | GpuBuffer, range?: TransformRange): void {
    if (transforms instanceof GpuBuffer) return this.raw.setTransformsFrom(transforms.raw, range);
    if (transforms instanceof Float32Array) return this.raw.setTransforms(transforms, range);
    throw new RayfrontError('invalid-argument', 'transforms must be a Float32Array or a buffer');
  }

  /** Starts now on the builds and refits that the next ray would wait for. */
  update(): void {
    this.raw.update();
  }

  /** The closest hit of each ray. Any-hit and intersection stages play no part: boxes are hit as boxes. */
  async intersect(rays: Rays, options: IntersectOptions = {}): Promise<Hits> {
    return withToolkit(() => intersect(this.raw, rays, options));
  }

  /** For each ray, 1 if it hits anything. */
  async occluded(rays: Rays, options: OccludedOptions = {}): Promise<Uint8Array> {
    return withToolkit(() => occluded(this.raw, rays, options));
  }

  /** What a camera sees at a point of its picture, counted from the top left corner; null for nothing. */
  async pick(x: number, y: number, options: PickOptions): Promise<PickedHit | null> {
    return withToolkit(() => pick(this.raw, this.raw.cameraRay(x, y, options), options));
  }

  /** Traces rays from one GPU buffer into another, with no readback. */
  query(options: GpuQueryOptions): void {
    const buffer = (name: 'rays' | 'results') =>
      rawOf(options?.[name], GpuBuffer, `\`${name}\` must be a buffer`);
    this.raw.query(buffer('rays'), buffer('results'), options);
  }
}
