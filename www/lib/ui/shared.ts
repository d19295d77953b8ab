import type { Gpu } from '../gpu.js';
import { rawOf } from '../resource.js';
import { Texture } from '../texture.js';
import type { RawCompositor } from '../wasm/main.js';
import { RawPlanner, RawTexts } from '../wasm/ui.js';
import { Colors } from './arguments.js';
import { Queue } from './queue.js';
import { Texts } from './texts.js';

/** What a UI and its groups have in common. @internal */
export class Shared {
  readonly compositor: RawCompositor;
  readonly planner = new RawPlanner();
  readonly queue: Queue;
  readonly texts: Texts;
  readonly colors: Colors;
  /** What ends with the UI. */
  readonly parts = new Set<{ destroy(): void }>();
  readonly #images = new Map<Texture, { slot: number; stopWatching(): void }>();

  constructor(gpu: Gpu, compositor: RawCompositor) {
    const texts = new RawTexts();
    this.compositor = compositor;
    this.queue = new Queue(texts);
    this.texts = new Texts(texts, this.queue);
    this.colors = new Colors(gpu.wasm);
  }

  /** A texture stays in the atlas until it or the UI is destroyed. */
  slotOf(texture: Texture): number {
    let image = this.#images.get(texture);
    if (!image) {
      const slot = this.compositor.addImage(rawOf(texture, Texture, 'image() takes a texture'));
      const stopWatching = texture.on('destroy', () => {
        this.#images.delete(texture);
        this.compositor.removeImage(slot);
      });
      this.#images.set(texture, (image = { slot, stopWatching }));
    }
    return image.slot;
  }

  destroy(): void {
    this.parts.forEach((part) => part.destroy());
    this.#images.forEach(({ stopWatching }) => stopWatching());
    this.texts.destroy();
    this.planner.free();
    this.compositor.free();
  }
}
