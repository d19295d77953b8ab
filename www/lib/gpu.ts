import { type ArrayType, GpuBuffer } from './buffer.js';
import { type Bytes, isBytes } from './bytes.js';
import type { ComputePass, ComputePassOptions } from './compute-pass.js';
import { Environment, type EnvironmentOptions, type EnvironmentPicture } from './environment.js';
import { RayfrontError } from './error.js';
import type { FileSource } from './files.js';
import { Heap } from './heap.js';
import { loadImage } from './image-decoding.js';
import { loadMain, withToolkit } from './main-module.js';
import { Mesh, type MeshOptions } from './mesh.js';
import type { ModelSource } from './model-files.js';
import type { PathTracerOptions } from './path-tracer-types.js';
import { PathTracer } from './path-tracer.js';
import type { RayPipeline, RayPipelineOptions } from './ray-pipeline.js';
import { Resource } from './resource.js';
import { Keyframes, type KeyframesOptions } from './scene/keyframes.js';
import { loadScene, type LoadSceneOptions } from './scene/load.js';
import { Scene } from './scene/scene.js';
import type { TaskOptions } from './task.js';
import { type LoadTextureOptions, Texture, type TextureOptions, type TextureSource } from './texture.js';
import { type Instances, Tlas } from './tlas.js';
import type { Font } from './ui/font.js';
import type { Ui, UiOptions } from './ui/ui.js';
import type { RawGpu } from './wasm/main.js';
import type { WindowCanvas, WindowOptions } from './window-types.js';
import { GpuWindow } from './window.js';

/** The exports of the main wasm module. @internal */
export type Main = Awaited<ReturnType<typeof loadMain>>;

export interface GpuOptions {
  /**
   * `best` takes the adapter's highest limits, and timestamps, f16, float filtering and subgroups where it has
   * them. `default` takes only what every WebGPU device has. The lists below add to either. Default: `best`.
   */
  limits?: 'best' | 'default';
  /** WebGPU feature names. `createGpu` fails without one of these. */
  requiredFeatures?: readonly string[];
  optionalFeatures?: readonly string[];
  /** WebGPU limits by name. `createGpu` fails below one of these. */
  requiredLimits?: Record<string, number>;
  /** Granted as far as the adapter goes. */
  optionalLimits?: Record<string, number>;
  /** Bytes that ray queues, textures and tiles keep within. Default: 256 MiB on phones, else no budget. */
  memoryBudget?: number;
}

/** The adapter, and what it granted. */
export interface GpuInfo {
  adapter: { vendor: string; architecture: string; device: string; description: string; isSoftware: boolean };
  features: string[];
  limits: Record<string, number>;
}

/** The GPU time of all passes with one label. */
export interface Timing {
  label: string;
  milliseconds: number;
  passes: number;
}

export interface GpuEvents {
  /** The device was lost, and a new one is on its way. `detail` is the browser's reason. */
  lost: CustomEvent<string>;
  /** The GPU works again, after a loss or a lack of memory. Refill what only the GPU held: all that shaders wrote. */
  restored: CustomEvent<undefined>;
  /** A failure that no call was waiting for. It is also logged, unless a listener calls `preventDefault()`. */
  error: CustomEvent<RayfrontError>;
  /** Something that went on with a loss, such as a texture that was scaled down. */
  warning: CustomEvent<string>;
}

const PHONE_BUDGET = 256 * 2 ** 20;

/** The root of everything that uses the GPU. It and its resources outlive a lost device. */
export class Gpu extends Resource<RawGpu, GpuEvents> {
  /** @internal */
  readonly wasm: Main;
  readonly heap: Heap = new Heap(this);

  /** @internal */
  constructor(wasm: Main, raw: RawGpu) {
    super(raw, 'gpu');
    this.wasm = wasm;
    raw.watch(({ type, detail }: { type: keyof GpuEvents; detail: unknown }) => this.emit(type, detail));
  }

  /** For sharing with three.js or raw WebGPU. It is replaced when it is lost. */
  get device(): GPUDevice {
    return this.raw.device();
  }

  get info(): GpuInfo {
    const { adapterInfo, features, limits: granted } = this.device;
    const { vendor, architecture, device, description, isFallbackAdapter: isSoftware } = adapterInfo;
    const limits: Record<string, number> = {};
    for (const name in granted) limits[name] = granted[name as keyof GPUSupportedLimits] as number;
    return {
      adapter: { vendor, architecture, device, description, isSoftware },
      features: [...features].sort(),
      limits,
    };
  }

  /** Bytes in this gpu's buffers and textures, and the size of the wasm memory that all gpus share. */
  get memory(): { gpuBytes: number; wasmBytes: number } {
    return { gpuBytes: this.raw.bytesHeld(), wasmBytes: this.wasm.RawGpu.wasmBytes() };
  }

  /** A buffer with a copy of `data`, which reads back as the same kind of array. */
  createBuffer<T extends ArrayBufferView>(data: T): GpuBuffer<T>;
  /** A buffer of `length` zeros. */
  createBuffer<T extends ArrayBufferView>(options: { type: ArrayType<T>; length?: number }): GpuBuffer<T>;
  createBuffer(data: ArrayBuffer): GpuBuffer<Uint8Array>;
  createBuffer(source: Bytes | { type: ArrayType<ArrayBufferView>; length?: number }): GpuBuffer {
    const given = isBytes(source) ? (source.constructor as ArrayType<ArrayBufferView>) : source?.type;
    const type =
      typeof given === 'function' && given.BYTES_PER_ELEMENT ? given : isBytes(source) && Uint8Array;
    if (!type)
      throw new RayfrontError('invalid-argument', 'createBuffer takes a typed array, or { type, length }');
    const buffer = new GpuBuffer<ArrayBufferView>(new this.wasm.RawBuffer(this.raw), type);
    if (isBytes(source)) buffer.write(source);
    else buffer.resize((source.length ?? 0) * type.BYTES_PER_ELEMENT);
    return buffer;
  }

  createTexture(options: TextureOptions): Texture {
    return new Texture((complete) => new this.wasm.RawTexture(this.raw, complete), options);
  }

  async loadTexture(source: TextureSource, options: LoadTextureOptions = {}): Promise<Texture> {
    const [bitmap, thumbnail] = await loadImage(this, source, options);
    const format = options?.colorSpace === 'linear' ? 'rgba8unorm' : 'rgba8unorm-srgb';
    const texture = this.createTexture({
      width: bitmap.width,
      height: bitmap.height,
      format,
      mips: options?.mips,
    });
    texture.raw.writeBitmap(bitmap, undefined);
    texture.thumbnail = thumbnail;
    return texture;
  }

  createMesh(options: MeshOptions): Promise<Mesh> {
    return withToolkit(() => Mesh.create(this, options));
  }

  /** Instances take their indices from their order. */
  async createTlas(instances: Instances = []): Promise<Tlas> {
    return withToolkit(() => Tlas.create(this, instances));
  }

  /** Loads a .gltf or .glb file. */
  loadScene(source: ModelSource, options: LoadSceneOptions = {}): Promise<Scene> {
    return loadScene(this, source, options ?? {});
  }

  /** An empty scene, to add meshes, lights and other scenes to. */
  createScene(): Scene {
    return new Scene(this);
  }

  /** Loads an equirectangular .hdr, .exr, JPEG, PNG or WebP file. */
  loadEnvironment(source: FileSource, options: TaskOptions = {}): Promise<Environment> {
    return Environment.load(this, source, options ?? {});
  }

  /** From an equirectangular picture, or the six faces of a cube in the order of three.js's `CubeTexture`. */
  createEnvironment(
    pictures: EnvironmentPicture | EnvironmentPicture[],
    options: EnvironmentOptions = {},
  ): Promise<Environment> {
    return Environment.create(this, [pictures].flat(), options);
  }

  /** Resolves once the shaders that its scene needs are compiled. */
  createPathTracer(options: PathTracerOptions): Promise<PathTracer> {
    return PathTracer.create(this, options);
  }

  createKeyframes(options: KeyframesOptions): Keyframes {
    return new Keyframes(new this.wasm.RawKeyframes(options));
  }

  createComputePass(options: ComputePassOptions): Promise<ComputePass> {
    return withToolkit(async () => (await import('./compute-pass.js')).ComputePass.create(this, options));
  }

  createRayPipeline(options: RayPipelineOptions): Promise<RayPipeline> {
    return withToolkit(async () => (await import('./ray-pipeline.js')).RayPipeline.create(this, options));
  }

  /** A list of 2D items. The code that builds and draws them is fetched at the first call. */
  async createUi(options: UiOptions = {}): Promise<Ui> {
    return (await import('./ui/ui.js')).Ui.create(this, options);
  }

  /** Takes TrueType, OpenType, WOFF and WOFF2. The text engine is fetched at the first call. */
  async loadFont(source: FileSource, options: TaskOptions = {}): Promise<Font> {
    return (await import('./ui/font.js')).Font.load(source, options);
  }

  /** Resolves when the GPU has done all that was asked of it so far. */
  async finish(): Promise<void> {
    await this.raw.finish();
  }

  /** Starts to time every pass. It needs the feature `timestamp-query`. */
  startTimers(): void {
    this.raw.setTiming(true);
  }

  /** The GPU time of each kind of pass since the last reading. */
  async readTimers(): Promise<Timing[]> {
    return withToolkit(() => this.raw.readTimers());
  }

  stopTimers(): void {
    this.raw.setTiming(false);
  }

  /** A window on a canvas. Without one, it makes a canvas that fills `parent` or the viewport. */
  createWindow(canvas: WindowCanvas, options?: WindowOptions): GpuWindow;
  createWindow(options?: WindowOptions): GpuWindow;
  createWindow(canvas?: WindowCanvas | WindowOptions, options?: WindowOptions): GpuWindow {
    return GpuWindow.create(this, canvas, options);
  }

  /** @internal */
  override emit(type: keyof GpuEvents | 'destroy', detail: unknown): boolean {
    const isUnhandled = super.emit(type, detail);
    if (isUnhandled && type === 'error') console.error(detail);
    return isUnhandled;
  }
}

/** Gets a device on the high-performance adapter. Without WebGPU, it rejects with the code `no-webgpu`. */
export async function createGpu(options: GpuOptions = {}): Promise<Gpu> {
  if (!globalThis.navigator?.gpu) {
    const reason =
      globalThis.isSecureContext === false ? 'it needs https or localhost' : 'this browser lacks it';
    throw new RayfrontError('no-webgpu', `WebGPU is not available: ${reason}`);
  }
  const wasm = await loadMain();
  const memoryBudget = options?.memoryBudget ?? (/Mobi/.test(navigator.userAgent) ? PHONE_BUDGET : undefined);
  return new Gpu(wasm, await wasm.RawGpu.create({ ...options, memoryBudget }));
}
