/** What kind of failure a {@link RayfrontError} is. These names never change. */
export type ErrorCode =
  | 'aborted'
  | 'destroyed'
  | 'device-lost'
  | 'fetch-failed'
  | 'gpu-error'
  | 'invalid-argument'
  | 'invalid-file'
  | 'invalid-shader'
  | 'limit-exceeded'
  | 'missing-binding'
  | 'no-webgpu'
  | 'not-allowed'
  | 'not-found'
  | 'out-of-memory'
  | 'out-of-range'
  | 'scene-changed'
  | 'too-many-rays'
  | 'unsupported';

/** Every failure of the library. Branch on `code`; `message` names the cause, for people. */
export class RayfrontError extends Error {
  override readonly name = 'RayfrontError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  /** The wasm modules throw plain errors of this name, so that none has to import the class. */
  static override [Symbol.hasInstance](value: unknown): value is RayfrontError {
    return value instanceof Error && value.name === 'RayfrontError';
  }
}

/** Throws `invalid-argument` unless the condition holds. @internal */
export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new RayfrontError('invalid-argument', message);
}

/** The text of anything that was thrown. @internal */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Runs something that the browser or its user may refuse. @internal */
export async function permitted<T>(what: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    if (cause instanceof RayfrontError) throw cause;
    throw new RayfrontError('not-allowed', `the browser refused ${what}: ${messageOf(cause)}`, { cause });
  }
}
