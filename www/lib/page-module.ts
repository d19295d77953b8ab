import { lazyModule } from './modules.js';

/** Loads the module with the router and the element API. @internal */
export const loadPage = lazyModule(
  'page',
  () => import('./wasm/page.js'),
  () => new URL('./wasm/page_bg.wasm', import.meta.url),
);
