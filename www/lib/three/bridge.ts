import type { Camera, Object3D } from 'three';
import { RayfrontError } from '../error.js';
import type { Gpu } from '../gpu.js';
import type { PathTracerSettings, PictureSettings } from '../path-tracer-types.js';
import type { PathTracer } from '../path-tracer.js';
import type { SceneNode } from '../scene/node.js';
import type { Scene } from '../scene/scene.js';
import { checkTask, type TaskOptions, throwIfAborted } from '../task.js';
import { Loads, Sent } from './changes.js';
import type { Context } from './context.js';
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
  async sync({ signal, onProgress }: TaskOptions = {}): Promise<void> {
    const { pending } = this.#context.loads;
    checkTask({ signal, onProgress });
    throwIfAborted(signal);
    this.#update();
    const progress = { done: 0, total: 0 };
    for (let waits = 0; waits < MOST_WAITS && pending.size > 0; waits++) {
      progress.total += pending.size;
      const count = (): void => onProgress?.({ ...progress, done: ++progress.done });
      const ended = new AbortController();
      const aborted = new Promise((resolve) =>
        signal?.addEventListener('abort', resolve, { signal: ended.signal }),
      );
      await Promise.race([aborted, Promise.all([...pending].map((load) => load.then(count)))]).finally(() =>
        ended.abort(),
      );
      throwIfAborted(signal);
      if (!this.scene.destroyed) this.#update();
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
    this.#tracers.set(tracer, sent);
    tracer.on('destroy', () => this.#tracers.delete(tracer));
    sent.update(this.#settings, (changes) => tracer.set(changes));
    return tracer;
  }

  /** The object that a node stands for, such as the `node` of `tracer.pick`. */
  objectOf(node: SceneNode): Object3D | undefined {
    return this.#objects.owners.get(node);
  }

  /** Frees the scene, its images and its tracers. Nothing of three.js's is disposed. */
  destroy(): void {
    this.scene.destroy();
  }

  #update(): void {
    if (this.scene.destroyed) throw new RayfrontError('destroyed', 'the bridge was destroyed');
    const [root, camera, known] = [this.#root, this.camera, this.#problems];
    this.#problems = new Map();
    root.parent?.updateWorldMatrix(true, false);
    root.updateMatrixWorld();
    camera?.updateWorldMatrix(true, false);
    this.#settings = settingsOf(this.#context, root, camera, this.#objects.update(root, camera));
    for (const [tracer, sent] of this.#tracers) {
      sent.update(this.#settings, (changes) => tracer.set(changes));
      if (sent.failure) this.#context.report(root, sent.failure);
    }
    this.#context.loads.sweep();
    for (const problem of this.problems)
      if (!known.get(problem.object)?.has(problem.message)) this.#onProblem(problem);
  }
}

/** Converts a three.js scene, or any object with its descendants. It works with either of three's renderers. */
export async function fromThree(gpu: Gpu, scene: Object3D, options: ThreeOptions = {}): Promise<ThreeBridge> {
  if (!gpu?.createScene || !scene?.isObject3D) {
    throw new RayfrontError('invalid-argument', 'fromThree takes a gpu from createGpu, and a three.js scene');
  }
  if (options?.camera && !options.camera.isCamera) {
    throw new RayfrontError('invalid-argument', '`camera` must be a three.js camera');
  }
  const bridge = new ThreeBridge(gpu, scene, options ?? {});
  try {
    await bridge.sync(options ?? {});
    return bridge;
  } catch (error) {
    bridge.destroy();
    throw error;
  }
}
