import { abortable } from '../abortable.js';
import { messageOf } from '../error.js';
import type { PictureSettings } from '../path-tracer-types.js';
import type { Progress } from '../task.js';
import type { ViewerAttributes } from './attributes.js';
import { sharedEnvironment, sharedGpu } from './shared.js';
import { Stage } from './stage.js';
import type { Host } from './types.js';

/** Of the progress bar. The rest is for building trees and compiling. */
const DOWNLOAD_SHARE = 0.8;
/** The names of <model-viewer>'s own lighting. */
const BUILT_IN = ['neutral', 'legacy'];

/** The life of one `src` in one element, from its download until it is replaced or the element is removed. @internal */
export class Session {
  /** Once it is loaded. */
  stage: Stage | undefined;
  readonly #ready: Promise<Stage>;
  readonly #host: Host;
  readonly #ended = new AbortController();
  /** What holds the environments in use, and those on their way. */
  readonly #leases: AbortController[] = [];
  #lighting: PictureSettings = {};
  /** Resolves once the environments last asked for are in. */
  #lit: Promise<void> | undefined;
  #onLit: (() => void) | undefined;
  #progress = -1;

  constructor(
    host: Host,
    readonly url: string,
  ) {
    this.#host = host;
    this.#ready = this.#load();
    this.#ready.then(
      () => {
        this.#report(1);
        if (!this.#ended.signal.aborted) host.emit('load', { url });
      },
      (error) => {
        this.#report(1);
        this.#fail('model', error);
      },
    );
  }

  /** Applies the attributes that changed. Before the load ends, only the environments need to hear of it. */
  update(changed: ReadonlySet<keyof ViewerAttributes>): void {
    if (changed.has('environmentImage') || changed.has('skyboxImage')) this.#relight();
    try {
      if (changed.size > 0) this.stage?.update((name) => changed.has(name));
    } catch (error) {
      this.#fail('model', error as Error);
    }
  }

  /** Waits for the model, and for the environments last asked for. */
  async settled(signal: AbortSignal | undefined): Promise<Stage> {
    const either = AbortSignal.any(signal ? [signal, this.#ended.signal] : [this.#ended.signal]);
    const stage = await abortable(this.#ready, either);
    await abortable(this.#lit!, either);
    return stage;
  }

  end(): void {
    this.#ended.abort();
    this.stage?.destroy();
    for (const lease of this.#leases) lease.abort();
    this.#host.chrome.showProgress(1);
    this.#host.chrome.showMessage('model');
    this.#host.chrome.showMessage('environment');
  }

  async #load(): Promise<Stage> {
    const { signal } = this.#ended;
    // What is made after the session has ended is destroyed at once.
    const own = <T extends { destroy(): void }>(resource: T): T => {
      if (signal.aborted) resource.destroy();
      signal.addEventListener('abort', () => resource.destroy());
      return resource;
    };
    this.#relight();
    queueMicrotask(() => this.#report(0));
    const gpu = await sharedGpu(this.#host.gpuOptions);
    const onProgress = ({ done, total }: Progress): void =>
      this.#report((DOWNLOAD_SHARE * done) / (total || Infinity));
    const scene = own(await gpu.loadScene(this.url, { signal, onProgress }));
    this.#report((1 + DOWNLOAD_SHARE) / 2);
    await abortable(this.#lit!, signal);
    const tracer = own(await gpu.createPathTracer({ scene, ...this.#lighting }));
    await abortable(this.#lit!, signal);
    tracer.set(this.#lighting);
    const stage = (this.stage = new Stage(this.#host, gpu, tracer, (error) => this.#fail('model', error)));
    stage.update(() => true);
    return stage;
  }

  /** Fetches the environments that the attributes name. The old ones stay until then. */
  #relight(): void {
    const lease = new AbortController();
    this.#leases.push(lease);
    if (!this.#onLit) this.#lit = new Promise((resolve) => (this.#onLit = resolve));
    const apply = (lighting: PictureSettings): void => {
      if (lease !== this.#leases.at(-1) || this.#ended.signal.aborted) return;
      this.#onLit!();
      [this.#lighting, this.#onLit] = [lighting, undefined];
      this.stage?.tracer.set(lighting);
      for (const old of this.#leases.splice(0, this.#leases.length - 1)) old.abort();
      this.#host.emit('environment-change', null);
    };
    this.#fetchLighting(lease.signal)
      .then(apply)
      // Where there is no device, the model's load says so.
      .catch((error) => this.stage && this.#fail('environment', error));
  }

  /** A picture that fails is reported, and left out. */
  async #fetchLighting(lease: AbortSignal): Promise<PictureSettings> {
    const { viewer, chrome, gpuOptions } = this.#host;
    const { skyboxImage, environmentImage } = viewer;
    chrome.showMessage('environment');
    const gpu = await sharedGpu(gpuOptions);
    const fetch = async (url: string | null) => {
      if (!url || BUILT_IN.includes(url) || lease.aborted) return undefined;
      return sharedEnvironment(gpu, url, lease).catch((error) => {
        if (lease === this.#leases.at(-1)?.signal) this.#fail('environment', error);
        return undefined;
      });
    };
    const isOne = !environmentImage || environmentImage === skyboxImage;
    const [skybox, light] = await Promise.all([fetch(skyboxImage), fetch(isOne ? null : environmentImage)]);
    return {
      environment: (isOne ? skybox : light) ?? 'studio',
      background: !skybox ? 'transparent' : isOne ? 'environment' : skybox,
    };
  }

  /** The total grows as a .gltf names more files, but the bar never goes back. */
  #report(totalProgress: number): void {
    if (this.#ended.signal.aborted || totalProgress <= this.#progress) return;
    this.#progress = totalProgress;
    this.#host.chrome.showProgress(totalProgress);
    this.#host.emit('progress', { totalProgress, reason: 'model-load' });
  }

  #fail(topic: 'model' | 'environment', sourceError: Error): void {
    // A failure to draw comes back in every frame.
    if (this.#ended.signal.aborted || !this.#host.chrome.showMessage(topic, messageOf(sourceError))) return;
    this.#host.emit('error', { type: 'loadfailure', sourceError });
  }
}
