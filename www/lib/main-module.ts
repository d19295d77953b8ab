import { lazyModule } from './modules.js';

/** Loads the module that holds everything that touches the GPU. @internal */
export const loadMain = lazyModule(
  'main',
  () => import('./wasm/main.js'),
  () => new URL('./wasm/main_bg.wasm', import.meta.url),
);
