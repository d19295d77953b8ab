import { RayfrontError } from './error.js';

/** The wasm object behind a resource. It calls users' code only from async work, never inside a method. */
export interface RawResource {
  /** Frees what other holders of the handle would otherwise keep alive. */
  destroy?(): void;
  free(): void;
}

/** Something that holds GPU or wasm memory until its `destroy()`. */
export abstract class Resource<Raw extends RawResource = RawResource> extends EventTarget {
  #raw: Raw | undefined;
  readonly #kind: string;

  /** `kind` names it in errors, as in "the texture was destroyed". @internal */
  constructor(raw: Raw, kind: string) {
    super();
    this.#raw = raw;
    this.#kind = kind;
  }

  /** @internal */
  get raw(): Raw {
    if (!this.#raw) throw new RayfrontError('destroyed', `the ${this.#kind} was destroyed`);
    return this.#raw;
  }

  get destroyed(): boolean {
    return !this.#raw;
  }

  /** Frees it. Using it afterwards is an error; destroying it again is not. */
  destroy(): void {
    const raw = this.#raw;
    this.#raw = undefined;
    raw?.destroy?.();
    raw?.free();
  }
}

/** The wasm object of an argument that must be a resource of some class. @internal */
export function rawOf<Raw extends RawResource>(
  value: unknown,
  type: abstract new (...args: never[]) => Resource<Raw>,
  expected: string,
): Raw {
  if (value instanceof type) return value.raw;
  throw new RayfrontError('invalid-argument', expected);
}

/** Runs `use` and then frees the wasm object. @internal */
export function lend<Raw extends RawResource, T>(raw: Raw, use: (raw: Raw) => T): T {
  try {
    return use(raw);
  } finally {
    raw.free();
  }
}
