import type { RawParts } from '../wasm/main.js';
import { runJob } from '../worker/pool.js';
import { ahead, stepper, stepSlices } from './steps.js';

/** The GPU's trees have twice the nodes of a worker's. For this many triangles they fit on any device. */
const MOST_STAND_INS = 2 ** 20;
const NUMBERS_IN_BOX = 6;

/** The trees of a model's large meshes, each built by a worker of its own. @internal */
export class Trees {
  readonly #parts: RawParts;
  readonly #builds: Promise<void>[] = [];
  readonly #cancelled = new AbortController();
  readonly #step = stepper(this.#cancelled.signal);
  #triangles = 0;
  #isKept = false;

  constructor(parts: RawParts) {
    this.#parts = parts;
  }

  /** `mesh` gives its number in the parts. */
  build(mesh: Promise<number>, boxes: Float32Array, name: string): void {
    this.#triangles += boxes.length / NUMBERS_IN_BOX;
    const options = { signal: this.#cancelled.signal, name, transfer: [boxes.buffer] };
    const both = Promise.all([mesh, runJob('buildTree', { boxes }, options)]);
    this.#builds.push(ahead(both.then(([at, tree]) => this.#deliver(at, new Uint32Array(tree.buffer)))));
  }

  #deliver(mesh: number, tree: Uint32Array): Promise<void> {
    stepSlices(this.#step, tree, (slice) => this.#parts.receiveTree(slice, tree.length));
    return this.#step(() => this.#parts.setTree(mesh));
  }

  /**
   * Waits for them all, or only for `deadline`. The GPU then builds a slower tree for each mesh that has none,
   * to stand in until the worker's arrives.
   */
  async wait(deadline?: Promise<void>): Promise<void> {
    const all = Promise.all(this.#builds);
    await (deadline && this.#triangles <= MOST_STAND_INS
      ? Promise.race([all, deadline.catch(() => all)])
      : all);
  }

  /** Lets the builds outlive the load. */
  keep(): void {
    this.#isKept = true;
  }

  cancel(): void {
    if (!this.#isKept) this.#cancelled.abort();
  }

  settled(): Promise<unknown> {
    return Promise.allSettled(this.#builds);
  }
}
