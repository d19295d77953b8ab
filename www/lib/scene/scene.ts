import { RayfrontError } from '../error.js';
import type { Gpu } from '../gpu.js';
import { withToolkit } from '../main-module.js';
import { rawOf, Resource } from '../resource.js';
import type { Tlas } from '../tlas.js';
import type { RawParts, RawScene } from '../wasm/main.js';
import { addLight, addMesh, addNode, adopt, SceneMesh } from './build.js';
import { Handles } from './handles.js';
import type { MaterialOptions } from './material-types.js';
import { Material, writeMaterial } from './material.js';
import { boundsOf, idIn, SceneNode, vector } from './node.js';
import { raycast, SceneTlas } from './tlas.js';
import type * as types from './types.js';

function notFound(kind: string, name: unknown, known: readonly { name: string }[]): never {
  const names = known
    .slice(0, 200)
    .map((item) => item.name)
    .filter(Boolean)
    .slice(0, 20);
  throw new RayfrontError(
    'not-found',
    `the scene has no ${kind} "${String(name)}"; it has [${names.join(', ')}]`,
  );
}

/** Nodes with meshes, materials and lights, on the GPU. Any edit restarts the path tracers that show it. */
export class Scene extends Resource<RawScene, types.SceneEvents> {
  /** The names of all the scenes in its file, for `loadScene`'s `scene` option. */
  fileScenes: readonly string[] = [];
  /** Those from `createMesh` that are not destroyed yet. @internal */
  readonly meshes = new Set<SceneMesh>();
  readonly #gpu: Gpu;
  readonly #nodes = new Handles(
    (id) => new SceneNode(this, id),
    () => this.raw.nodeIds(),
  );
  readonly #materials = new Handles(
    (id) => new Material(this, id),
    () => this.raw.materialIds(),
  );
  #tlas: Tlas | undefined;

  /** @internal */
  constructor(gpu: Gpu) {
    super(new gpu.wasm.RawScene(gpu.raw), 'scene');
    this.#gpu = gpu;
    this.on('destroy', () => this.meshes.forEach((mesh) => mesh.destroy()));
  }

  get nodes(): SceneNode[] {
    return this.#nodes.all;
  }

  get materials(): Material[] {
    return this.#materials.all;
  }

  /** The first node of a name. */
  node(name: string): SceneNode {
    return this.nodeById(this.raw.findNode(String(name)) ?? notFound('node', name, this.nodes));
  }

  /** The first material of a name. */
  material(name: string): Material {
    return this.materialById(
      this.raw.findMaterial(String(name)) ?? notFound('material', name, this.materials),
    );
  }

  /** Around all that is visible, in its present pose; null if nothing is. */
  get bounds(): types.SceneBounds | null {
    return boundsOf(this.raw.bounds());
  }

  /** Of a sphere about the centre of `bounds` that holds all that is visible. */
  get radius(): number {
    return this.raw.radius();
  }

  /** Of the visible meshes, counting every instance. */
  get triangleCount(): number {
    this.raw.update();
    return this.raw.triangleCount();
  }

  get cameras(): types.SceneCamera[] {
    const { center = [0, 0, 0], size = [1, 1, 1] } = this.bounds ?? {};
    return this.raw.cameras().map(({ name, orthographic, extent, aspect, matrix }) => {
      const column = (index: number): types.Vector3 => vector((axis) => matrix[4 * index + axis]);
      const [up, back, position] = [column(1), column(2), column(3)];
      const distance = Math.max(
        Math.hypot(...vector((axis) => center[axis] - position[axis])),
        Math.hypot(...size) / 4,
      );
      const target = vector((axis) => position[axis] - (back[axis] * distance) / Math.hypot(...back));
      return { name, position, target, up, aspect, [orthographic ? 'height' : 'fovY']: extent };
    });
  }

  /** The names of its KHR_materials_variants. */
  get variants(): string[] {
    return this.raw.variants();
  }

  /** The variant in use, or null for the meshes' own materials. */
  get variant(): string | null {
    return this.raw.variant() ?? null;
  }

  set variant(name: string | null) {
    this.raw.setVariant(name === null || name === undefined ? undefined : String(name));
    this.emit('change', undefined);
  }

  /** For custom stages and ray queries. It follows the scene's edits. Its space is the world's, less `origin`. */
  get tlas(): Tlas {
    return (this.#tlas ??= new SceneTlas(this));
  }

  /** Zero, unless the scene is so far away for its size that single precision would spoil it. */
  get origin(): types.Vector3 {
    this.raw.update();
    return [...this.raw.origin()] as types.Vector3;
  }

  /** What a hit in `tlas` belongs to; undefined for a miss. */
  describeHit(instance: number, geometry = 0): { node: SceneNode; material: Material } | undefined {
    const ids = this.raw.describeHit(instance, geometry);
    return ids && { node: this.nodeById(ids[0]), material: this.materialById(ids[1]) };
  }

  /** The first triangle along a ray in world space, whatever its material's alpha. */
  raycast(origin: ArrayLike<number>, direction: ArrayLike<number>): Promise<types.SceneHit | null> {
    return raycast(this, origin, direction);
  }

  /** A node that shows `mesh`, or an empty one to group others under. */
  addNode(options: types.NodeOptions & { mesh?: SceneMesh } = {}): SceneNode {
    return addNode(this, options ?? {});
  }

  /** A mesh for `addNode`, built and stored once however many nodes show it. The arrays are copied during the call. */
  createMesh(geometry: types.SceneGeometry): Promise<SceneMesh> {
    return SceneMesh.create(this, geometry);
  }

  /** A node with a new mesh. The arrays are copied during the call. */
  addMesh(options: types.SceneMeshOptions): Promise<SceneNode> {
    return addMesh(this, options);
  }

  addLight(options: types.LightOptions): SceneNode {
    return addLight(this, options);
  }

  /** What is left out is as in white plastic: not metallic, with roughness 0.5. */
  addMaterial(options: MaterialOptions = {}): Material {
    return this.materialById(writeMaterial(this, undefined, options));
  }

  /**
   * Copies another scene's nodes, materials and animations under a new node, and returns that node. The
   * meshes and images are shared, and outlive the other scene.
   */
  add(other: Scene, options: types.NodeOptions = {}): SceneNode {
    return adopt(this, this.raw.addScene(rawOf(other, Scene, 'a scene can only add a scene')), options);
  }

  /**
   * Plugs in WGSL that defines `fn rtMaterial(point: RtSurfacePoint, surface: RtSurface) -> RtSurface`, for the
   * materials whose `program` is not 0. Null removes it.
   */
  async setMaterialCode(code: string | null): Promise<void> {
    if (code !== null) await withToolkit(() => this.raw.checkProgram(String(code)));
    this.raw.setProgram(code === null ? undefined : String(code));
    this.emit('change', undefined);
  }

  get animations(): types.AnimationInfo[] {
    return this.raw.animations();
  }

  /** Seconds into the animations that pose it. */
  get time(): number {
    return this.raw.time();
  }

  get playing(): boolean {
    return this.raw.speed() !== 0;
  }

  /** Returns its place in `animations`. */
  addAnimation(options: types.AnimationOptions): number {
    const withId = (track: types.AnimationOptions['tracks'][number]): object => ({
      ...track,
      node: idIn(this, SceneNode, track?.node, 'node'),
    });
    this.raw.addAnimation({ ...options, tracks: options?.tracks?.map?.(withId) });
    return this.animations.length - 1;
  }

  /** Plays while a path tracer draws the scene. With none named, it goes on from a pause, or plays the first. */
  play(animations?: types.AnimationChoice, options: types.PlayOptions = {}): void {
    this.#animate(animations, options);
  }

  /** Holds the pose at a time in seconds. With no animation named, it keeps the current ones, or takes the first. */
  setTime(time: number, animations?: types.AnimationChoice): void {
    this.#animate(animations, { time, speed: 0, loop: false });
  }

  pause(): void {
    if (this.playing) this.setTime(this.time);
  }

  /** Returns to the pose from before any animation. */
  stop(): void {
    this.setTime(0, []);
  }

  #animate(choice: types.AnimationChoice | undefined, options: types.PlayOptions): void {
    const { animations } = this;
    const chosen = choice ?? (this.raw.isAnimated() ? undefined : animations.length > 0 ? 0 : []);
    const place = (wanted: string | number): number => {
      const index = animations.findIndex(({ name }, at) => wanted === name || wanted === at);
      return index < 0 ? notFound('animation', wanted, animations) : index;
    };
    this.raw.play(chosen === undefined ? undefined : Uint32Array.from([chosen].flat(), place), options);
    this.emit('change', undefined);
  }

  /** @internal */
  newParts(): RawParts {
    return new this.#gpu.wasm.RawParts(this.#gpu.raw);
  }

  /** @internal */
  nodeById(id: number): SceneNode {
    return this.#nodes.get(id);
  }

  /** @internal */
  materialById(id: number): Material {
    return this.#materials.get(id);
  }
}
