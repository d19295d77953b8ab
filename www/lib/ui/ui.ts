import { RayfrontError } from '../error.js';
import type { Gpu } from '../gpu.js';
import { withToolkit } from '../main-module.js';
import { lazyModule } from '../modules.js';
import { Picture } from '../picture.js';
import { lend } from '../resource.js';
import { type TaskOptions, throwIfAborted } from '../task.js';
import { type Bindings, type ShaderOptions, UserShader } from '../user-shader.js';
import type { RawBindings, RawCompositor, RawFrame } from '../wasm/main.js';
import { memoryBytes } from '../wasm/ui.js';
import type { Drawable, WindowSize } from '../window-types.js';
import type { GpuWindow } from '../window.js';
import { Area } from './area.js';
import { invalid } from './arguments.js';
import { Interaction } from './interaction.js';
import { UiList } from './list.js';
import { Shared } from './shared.js';
import type { Rect, UiColor } from './types.js';

const loadUi = lazyModule(
  'ui',
  () => import('../wasm/ui.js'),
  () => new URL('../wasm/ui_bg.wasm', import.meta.url),
);

/** `code` declares `fn shadeItem(item: RtUiFragment) -> vec4f`, which colours the items of `ui.custom`. */
export type UiOptions = Partial<ShaderOptions>;

export interface UiDrawOptions {
  /** The resources of `shadeItem`. */
  bindings?: Bindings;
}

export interface UiRenderOptions extends UiDrawOptions, TaskOptions {
  /** Of the picture, in its own pixels. */
  width: number;
  height: number;
  /** Its pixels for each CSS pixel. Default: 1. */
  pixelRatio?: number;
  /** Default: transparent. */
  background?: UiColor;
}

/** Of the latest draw. */
export interface UiStatistics {
  /** Those of groups included. A glyph is an item, and so is each straight piece of a stroke. */
  items: number;
  /** Over the whole frame: one, and one more for each blur and each 262,144 items. */
  passes: number;
  /** Of items and glyphs. It leaves out the 64 bytes that say where a group is drawn. */
  uploadedBytes: number;
  atlasGlyphs: number;
  /** Of 1024×1024 texels. */
  atlasPages: number;
  /** The memory of the module that holds the lists of all UIs. */
  wasmBytes: number;
}

const MAX_LOST_DEVICES = 3;

/** A list of 2D items that can be drawn. It keeps them until `clear()`. */
export class Ui extends UiList implements Drawable<UiDrawOptions> {
  /** Called after each `frame.draw`. @internal */
  readonly afterDraw = new Set<() => void>();
  readonly #gpu: Gpu;
  readonly #shader: UserShader | undefined;

  private constructor(gpu: Gpu, compositor: RawCompositor, shader?: UserShader) {
    super(new Shared(gpu, compositor), 'UI');
    this.#gpu = gpu;
    this.#shader = shader;
    if (shader) this.shared.parts.add(shader);
    this.shared.parts.add({ destroy: gpu.on('destroy', () => this.destroy()) });
  }

  /** @internal */
  static async create(gpu: Gpu, options: UiOptions): Promise<Ui> {
    await withToolkit(loadUi);
    const { RawCompositor } = gpu.wasm;
    if (options?.code === undefined) return new Ui(gpu, await RawCompositor.create(gpu.raw));
    const shader = RawCompositor.shader(options);
    return UserShader.compile(gpu, shader, options, async (user) => {
      return new Ui(gpu, await RawCompositor.withShader(gpu.raw, shader, options), user);
    });
  }

  get statistics(): UiStatistics {
    const [items, passes, uploadedBytes, atlasGlyphs, atlasPages] =
      this.raw && this.shared.planner.statistics();
    return { items, passes, uploadedBytes, atlasGlyphs, atlasPages, wasmBytes: memoryBytes() };
  }

  /** A list that stays on the GPU. `ui.group(it)` draws it under any transform, with no upload. */
  createGroup(): UiList {
    const group = new UiList(this.raw && this.shared, 'group');
    this.shared.parts.add(group);
    return group;
  }

  /** Makes widgets respond to a window's pointer, and to keyboards and screen readers. */
  createInteraction(window: GpuWindow): Interaction {
    return new Interaction(this.raw && this, window);
  }

  /** A rectangle to carve a layout from. */
  area(rect: Rect): Area {
    return new Area(rect);
  }

  /** Called by `frame.draw`. @hidden */
  drawInto(frame: RawFrame, options?: UiDrawOptions): void {
    const passes = this.#plan(frame.size());
    this.#bind(options, (bindings) => this.shared.compositor.draw(frame, passes, bindings));
    this.afterDraw.forEach((callback) => callback());
  }

  /** A picture of the list as it is now. */
  async render(options: UiRenderOptions): Promise<Picture> {
    const { width, height, pixelRatio = 1, signal } = options ?? {};
    if (!(pixelRatio > 0 && pixelRatio < Infinity)) throw invalid('pixelRatio', 'a positive number');
    throwIfAborted(signal);
    for (let losses = 0; ; losses++) {
      const epoch = this.raw && this.shared.compositor.epoch();
      const passes = this.#plan({ width, height, pixelRatio });
      try {
        const frame = await this.#bind(options, (raw) => this.shared.compositor.render(passes, raw, options));
        return new Picture(this.#gpu.wasm, { width, height, frame });
      } catch (error) {
        if (!(error instanceof RayfrontError) || losses === MAX_LOST_DEVICES) throw error;
        // This waits for the next device, if there is to be one.
        await this.#gpu.finish();
        if (this.destroyed || this.shared.compositor.epoch() === epoch) throw error;
      }
    }
  }

  /** Also destroys its groups and interactions. */
  override destroy(): void {
    if (this.destroyed) return;
    super.destroy();
    this.shared.destroy();
  }

  #plan({ width, height, pixelRatio }: WindowSize): Uint32Array {
    const [list, { planner, compositor, texts }] = [this.flushed(), this.shared];
    this.check();
    texts.countDraw();
    return planner.plan(list, width, height, pixelRatio, compositor);
  }

  #bind<T>(options: UiDrawOptions | undefined, use: (bindings: RawBindings) => T): T {
    return this.#shader ? this.#shader.bind(options, use) : lend(new this.#gpu.wasm.RawBindings(), use);
  }
}
