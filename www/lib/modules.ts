import { messageOf, RayfrontError } from './error.js';

/** Settings of the whole library. */
export interface Configuration {
  /**
   * Where the `.wasm` files are, for when they are not served beside the package's scripts: the URL of a
   * folder with a copy of `rayfront/dist/wasm`, or a function from a file's name to its URL.
   */
  wasmUrl?: string | URL | ((file: string) => string | URL);
}

let configuration: Configuration = {};

/** Replaces the library's settings. Modules that are loaded already stay loaded. */
export function configure(options: Configuration): void {
  configuration = { ...options };
}

function locate(file: string, bundled: () => URL): string | URL {
  const { wasmUrl } = configuration;
  if (wasmUrl === undefined) return bundled();
  return typeof wasmUrl === 'function' ? wasmUrl(file) : String(wasmUrl).replace(/\/?$/, `/${file}`);
}

async function download(url: string | URL): Promise<Uint8Array<ArrayBuffer>> {
  if (String(url).startsWith('file:') && 'process' in globalThis) {
    // Node's fetch does not read files. Asking for the module this way hides it from bundlers.
    type Files = { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };
    const node = globalThis as unknown as { process: { getBuiltinModule(name: string): Files } };
    return node.process.getBuiltinModule('node:fs/promises').readFile(new URL(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new Error('the server answered with an HTML page, not WebAssembly');
  }
  return bytes;
}

/**
 * Fetches and compiles a module, whatever MIME type it is served with. The result can be posted to a worker.
 * `bundled` must spell out `new URL('./wasm/NAME_bg.wasm', import.meta.url)`, which bundlers look for.
 * @internal
 */
export async function compileModule(name: string, bundled: () => URL): Promise<WebAssembly.Module> {
  const url = locate(`${name}_bg.wasm`, bundled);
  try {
    return await WebAssembly.compile(await download(url));
  } catch (cause) {
    const advice = 'Serve the file there, or say where it is with configure({ wasmUrl }).';
    throw new RayfrontError('fetch-failed', `Cannot load ${url}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

/** Runs `load` at the first call and shares its result. After a failure, the next call tries again. @internal */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= load().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

interface Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

/** Returns a function that loads a wasm module and its bindings at first use. @internal */
export function lazyModule<T extends Bindings>(
  name: string,
  importBindings: () => Promise<T>,
  bundled: () => URL,
): () => Promise<T> {
  const importFailed = (cause: unknown): never => {
    throw new RayfrontError('fetch-failed', `Cannot load the ${name} module: ${messageOf(cause)}`, { cause });
  };
  return once(async () => {
    const [bindings, module] = await Promise.all([
      importBindings().catch(importFailed),
      compileModule(name, bundled),
    ]);
    await bindings.default({ module_or_path: module });
    return bindings;
  });
}
