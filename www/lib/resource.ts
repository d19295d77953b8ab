import { demand, RayfrontError } from './error.js';

/** The wasm object behind a resource. */
export interface RawResource {
  /** Frees what other holders of the handle would otherwise keep alive. */
  destroy?(): void;
  free(): void;
}

/** The events of every resource. */
export interface ResourceEvents {
  destroy: CustomEvent<undefined>;
}

/** Something that holds GPU or wasm memory until its `destroy()`. */
export abstract class Resource<Raw extends RawResource = RawResource, Events = unknown> extends EventTarget {
  #raw: Raw | undefined;
  readonly #kind: string;
  /** Whether the wasm object's methods run users' code, which may destroy it while it is borrowed. @internal */
  protected readonly callsBack: boolean = false;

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
    if (!raw) return;
    raw.destroy?.();
    if (this.callsBack) queueMicrotask(() => raw.free());
    else raw.free();
    this.emit('destroy', undefined);
  }

  /** Calls `listener` for each event of a type, until the returned function is called. */
  on<Type extends keyof (Events & ResourceEvents) & string>(
    type: Type,
    listener: (event: (Events & ResourceEvents)[Type]) => void,
  ): () => void {
    demand(typeof listener === 'function', 'a listener must be a function');
    this.addEventListener(type, listener as EventListener);
    return () => this.removeEventListener(type, listener as EventListener);
  }

  /** Returns false if a listener called `preventDefault()`. @internal */
  emit(type: string, detail: unknown): boolean {
    return this.dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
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
