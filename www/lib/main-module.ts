import { compileModule, lazyModule, once } from './modules.js';

/** Loads the module that holds everything that touches the GPU. @internal */
export const loadMain = lazyModule(
  'main',
  () => import('./wasm/main.js'),
  () => new URL('./wasm/main_bg.wasm', import.meta.url),
);

/** Runs `use` once a part is loaded: at once if it is already, so that calls keep their order. */
type WithPart = <T>(use: () => T | Promise<T>) => Promise<T>;

/** A part of the main module, which scripts/wasm/parts.js describes. */
function part(name: string, bundled: () => URL): WithPart {
  let isLoaded = false;
  const load = once(async () => {
    const [bindings, module] = await Promise.all([loadMain(), compileModule(name, bundled)]);
    // Once it has started, the module answers another start with its exports.
    const main: object = await bindings.default({ module_or_path: '' });
    await WebAssembly.instantiate(module, { main: main as WebAssembly.ModuleImports });
    isLoaded = true;
  });
  return async (use) => {
    if (!isLoaded) await load();
    return use();
  };
}

/** For users' own shaders, meshes, ray queries and the UI. @internal */
export const withToolkit = part('toolkit', () => new URL('./wasm/toolkit_bg.wasm', import.meta.url));
