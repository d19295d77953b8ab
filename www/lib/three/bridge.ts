import type { Camera, Object3D } from 'three';
import { abortable } from '../abortable.js';
import { demand, RayfrontError } from '../error.js';
import type { Gpu } from '../gpu.js';
import type { PathTracerSettings, PictureSettings } from '../path-tracer-types.js';
import type { PathTracer } from '../path-tracer.js';
import type { SceneNode } from '../scene/node.js';
import type { Scene } from '../scene/scene.js';
import { stepper } from '../scene/steps.js';
import { checkTask, type TaskOptions } from '../task.js';
import { Loads, Sent } from './changes.js';
import { type Context, unreadable } from './context.js';
import { Objects } from './objects.js';
import { settingsOf } from './settings.js';
import type { ThreeOptions, ThreeProblem } from './types.js';

/** A load that is under way may be of an older version, so a change can take two. */
const MOST_WAITS = 2;

function warn({ object, message }: ThreeProblem): void {
  console.warn(
    `rayfront/three: ${object.name ? `"${object.name}"` : object.constructor.name}: ${message}`,
    object,
  );
}

/** A Rayfront scene that follows a three.js scene, and the path tracers that follow both. */
export class ThreeBridge {
  /** For path tracers, ray queries and custom stages. Nodes that you add to it stay. */
  readonly scene: Scene;
  /** Another takes effect at the next sync. */
  camera: Camera | undefined;
  readonly #root: Object3D;
  readonly #context: Context;
  readonly #objects: Objects;
  readonly #onProblem: (problem: ThreeProblem) => void;
  readonly #tracers = new Map<PathTracer, Sent<PictureSettings>>();
  #problems = new Map<ThreeProblem['object'], Set<string>>();
  #settings: PictureSettings = {};
  #isUpdating = false;

  /** @internal */
  constructor(gpu: Gpu, root: Object3D, { camera, renderer, onProblem = warn }: ThreeOptions) {
    const [scene, loads, ended] = [gpu.createScene(), new Loads(), new AbortController()];
    const report: Context['report'] = (object, message) => {
      this.#problems.set(object, (this.#problems.get(object) ?? new Set<string>()).add(message));
    };
    this.scene = scene;
    this.camera = camera;
    this.#root = root;
    this.#onProblem = onProblem;
    this.#context = { gpu, scene, renderer, loads, report, signal: ended.signal };
    this.#objects = new Objects(this.#context);
    scene.on('destroy', () => {
      ended.abort();
      for (const tracer of this.#tracers.keys()) tracer.destroy();
      // The first sweep ends a sync that may be under way, and the second finds nothing in use.
      loads.sweep();
      loads.sweep();
    });
  }

  /** What the last sync left out, or converted only in part. */
  get problems(): ThreeProblem[] {
    return [...this.#problems].flatMap(([object, messages]) =>
      [...messages].map((message) => ({ object, message })),
    );
  }

  /**
   * Sends what changed in three.js. Transforms, poses, lights, the camera and the numbers of materials apply
   * before it returns; it resolves once new meshes and images are in too. With no change, tracers carry on.
   */
  async sync(options?: TaskOptions): Promise<void> {
    const { signal, onProgress } = options ?? {};
    const { loads } = this.#context;
    checkTask({ signal, onProgress });
    this.#update();
    const progress = { done: 0, total: 0 };
    const count = (): void => {
      if (!signal?.aborted) onProgress?.({ ...progress, done: ++progress.done });
    };
    for (let waits = 0; waits < MOST_WAITS && loads.pending.size > 0; waits++) {
      progress.total += loads.pending.size;
      if (onProgress) for (const load of loads.pending) load.then(count).catch(reportError);
      await abortable(loads.all(), signal);
      // Of the syncs that waited together, the first does the work.
      if (!this.scene.destroyed && loads.hasNews) this.#update();
    }
  }

  /**
   * A path tracer with the scene's camera, environment and background, and the renderer's tone mapping. A
   * setting given here, or set later, holds until its counterpart changes in three.js.
   */
  async createPathTracer(settings: Omit<PathTracerSettings, 'scene'> = {}): Promise<PathTracer> {
    const sent = new Sent<PictureSettings>();
    let initial: PictureSettings = {};
    sent.update(this.#settings, (all) => (initial = all));
    const tracer = await this.#context.gpu.createPathTracer({ ...initial, ...settings, scene: this.scene });
    if (this.scene.destroyed) tracer.destroy();
    this.#checkAlive();
    this.#tracers.set(tracer, sent);
    tracer.on('destroy', () => this.#tracers.delete(tracer));
    sent.update(this.#settings, (changes) => tracer.set(changes));
    return tracer;
  }

  /** The object that a node stands for, such as the `node` of `tracer.pick`. */
  objectOf(node: SceneNode): Object3D | undefined {
    return this.#objects.nodes.owners.get(node);
  }

  /** Frees the scene, its images and its tracers. Nothing of three.js's is disposed. */
  destroy(): void {
    this.scene.destroy();
  }

  #checkAlive(): void {
    if (this.scene.destroyed) throw new RayfrontError('destroyed', 'the bridge was destroyed');
  }

  #update(): void {
    this.#checkAlive();
    demand(!this.camera || this.camera.isCamera, '`camera` must be a three.js camera');
    // A listener of the scene may call `sync` in the middle of this.
    if (this.#isUpdating) return;
    const known = this.#problems;
    this.#problems = new Map();
    this.#isUpdating = true;
    try {
      this.#send();
    } finally {
      this.#isUpdating = false;
    }
    for (const problem of this.problems)
      if (!known.get(problem.object)?.has(problem.message)) this.#onProblem(problem);
  }

  #send(): void {
    const [root, camera, { report, loads }] = [this.#root, this.camera, this.#context];
    root.parent?.updateWorldMatrix(true, false);
    root.updateMatrixWorld();
    if (camera) camera.updateWorldMatrix(true, false);
    const fills = this.#objects.update(root, camera);
    try {
      this.#settings = settingsOf(this.#context, root, camera, fills);
    } catch (error) {
      this.#settings = {};
      report(root, unreadable(error));
    }
    for (const [tracer, sent] of this.#tracers) {
      sent.update(this.#settings, (changes) => tracer.set(changes));
      if (sent.failure) report(root, sent.failure);
    }
    loads.sweep();
  }
}

/** Converts a three.js scene, or any object with its descendants. It works with either of three's renderers. */
export async function fromThree(gpu: Gpu, scene: Object3D, options: ThreeOptions = {}): Promise<ThreeBridge> {
  const { renderer, onProblem } = options ?? {};
  demand(
    typeof gpu?.createScene === 'function' && scene?.isObject3D,
    'fromThree takes a gpu from createGpu, and a three.js scene',
  );
  demand(
    !renderer || typeof renderer.setRenderTarget === 'function',
    '`renderer` must be a three.js renderer',
  );
  demand(onProblem === undefined || typeof onProblem === 'function', '`onProblem` must be a function');
  const bridge = new ThreeBridge(gpu, scene, options ?? {});
  try {
    await bridge.sync(options);
    // The first ray would otherwise upload it all in one task.
    const step = stepper(options?.signal);
    await step(() => bridge.scene.raw.update());
    while (await step(() => bridge.scene.raw.uploadSome()));
    return bridge;
  } catch (error) {
    bridge.destroy();
    throw error;
  }
}
