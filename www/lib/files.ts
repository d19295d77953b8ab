import { messageOf, RayfrontError } from './error.js';
import { checkTask, type Progress, type TaskOptions, throwIfAborted } from './task.js';

/** One file: its URL, or its contents. */
export type FileSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** A file's contents, with the name that errors call it by. @internal */
export interface NamedFile {
  blob: Blob;
  name: string;
  /** Where it came from, after redirects. */
  url?: string;
}

const MAX_FILE_BYTES = 2 ** 30;

/** One load in progress: it reads files, reports progress, and stops all its work once it has ended. @internal */
export class Load {
  readonly signal: AbortSignal;
  readonly #ended = new AbortController();
  readonly #onProgress: TaskOptions['onProgress'];
  readonly #progress: Progress = { done: 0, total: 0 };

  private constructor({ signal, onProgress }: TaskOptions) {
    this.signal = AbortSignal.any(signal ? [signal, this.#ended.signal] : [this.#ended.signal]);
    this.#onProgress = onProgress;
  }

  /** Settles as `work` does, unless the caller's signal aborts first. */
  static async run<T>(options: TaskOptions, work: (load: Load) => Promise<T>): Promise<T> {
    checkTask(options ?? {});
    const load = new Load(options ?? {});
    try {
      const result = await work(load);
      throwIfAborted(load.signal);
      return result;
    } catch (error) {
      throwIfAborted(load.signal);
      throw error;
    } finally {
      load.#ended.abort();
    }
  }

  async read(source: FileSource): Promise<NamedFile> {
    const file = await this.#open(source);
    checkSize(file.blob.size, file.name);
    if (/^\s*<(!doctype html|html|head|body|!--)/i.test(await file.blob.slice(0, 256).text())) {
      const advice = 'The server may have answered with its index or 404 page; check the URL.';
      throw new RayfrontError('invalid-file', `cannot load ${file.name}: it is an HTML page. ${advice}`);
    }
    return file;
  }

  async #open(source: FileSource): Promise<NamedFile> {
    if (typeof source === 'string' || source instanceof URL) return this.#download(String(source));
    if (source instanceof Blob)
      return { blob: source, name: source instanceof File ? source.name : 'the Blob' };
    if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
      return { blob: new Blob([source as BufferSource]), name: 'the bytes' };
    }
    throw new RayfrontError(
      'invalid-argument',
      'a file must be a URL, a Blob, an ArrayBuffer or a typed array',
    );
  }

  async #download(url: string): Promise<NamedFile> {
    const name = url.startsWith('data:') ? 'the data URL' : url;
    const progress = this.#progress;
    try {
      const response = await fetch(url, { signal: this.signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      let expected = Number(response.headers.get('content-length'));
      let received = 0;
      checkSize(expected, name);
      progress.total += expected;
      const chunks: Blob[] = [];
      const reader = response.body?.getReader();
      for (let chunk; (chunk = (await reader?.read())?.value);) {
        checkSize((received += chunk.length), name);
        chunks.push(new Blob([chunk]));
        // A compressed response is longer than its header says.
        progress.total += Math.max(received - expected, 0);
        expected = Math.max(received, expected);
        progress.done += chunk.length;
        this.#report();
      }
      return {
        blob: new Blob(chunks, { type: response.headers.get('content-type') ?? '' }),
        name,
        url: response.url,
      };
    } catch (cause) {
      if (cause instanceof RayfrontError) throw cause;
      throw new RayfrontError('fetch-failed', `cannot load ${name}: ${messageOf(cause)}`, { cause });
    }
  }

  #report(): void {
    if (this.signal.aborted) return;
    try {
      this.#onProgress?.({ ...this.#progress });
    } catch (error) {
      reportError(error);
    }
  }
}

function checkSize(bytes: number, name: string): void {
  if (bytes > MAX_FILE_BYTES) {
    throw new RayfrontError('limit-exceeded', `cannot load ${name}: it is larger than the limit of 1 GiB`);
  }
}

/** Whether a file begins with these bytes. @internal */
export async function startsWith(blob: Blob, magic: readonly number[]): Promise<boolean> {
  const head = new Uint8Array(await blob.slice(0, magic.length).arrayBuffer());
  return magic.every((byte, index) => head[index] === byte);
}
