import { permitted } from './error.js';
import type { Main } from './gpu.js';
import { lend } from './resource.js';
import type { RawClipboard } from './wasm/main.js';

/** The system clipboard. Call it in response to a click or a key; a refusal has the code `not-allowed`. */
export class Clipboard {
  readonly #wasm: Main;

  /** @internal */
  constructor(wasm: Main) {
    this.#wasm = wasm;
  }

  readText(): Promise<string> {
    return this.#use((raw) => raw.readText());
  }

  writeText(text: string): Promise<void> {
    return this.#use((raw) => raw.writeText(String(text)));
  }

  /** A PNG, or null if the clipboard has no image. */
  readImage(): Promise<Blob | null> {
    return this.#use((raw) => raw.readImage());
  }

  /** Takes a PNG. Pass a promise of one without awaiting it, or Safari will think the click is over. */
  writeImage(png: Blob | Promise<Blob>): Promise<void> {
    return this.#use((raw) => raw.writeImage(png));
  }

  #use<T>(action: (raw: RawClipboard) => Promise<T>): Promise<T> {
    return permitted('the clipboard', () => lend(new this.#wasm.RawClipboard(), action));
  }
}
