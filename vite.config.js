// The demo site and the examples, on the package as it was built in dist/.
import { readdirSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { root } from './scripts/process.js';
import { apiReference, exampleErrors, homePage } from './scripts/site-plugins.js';

const examples = readdirSync(join(root, 'examples'))
  .map((name) => join(root, 'examples', name, 'index.html'))
  .filter(existsSync);

export default defineConfig({
  // The root is the checkout, so that the examples are pages too.
  root,
  base: './',
  appType: 'mpa',
  plugins: [homePage, exampleErrors, apiReference],
  optimizeDeps: { entries: ['www/site/index.html', 'examples/*/index.html'] },
  server: { watch: { ignored: ['**/target/**', '**/*-output/**'] } },
  build: {
    outDir: 'site-output',
    // Every browser with WebGPU is recent.
    target: 'es2023',
    // The package finds its workers and wasm by URL.
    assetsInlineLimit: 0,
    // The three.js example carries all of three.js.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rolldownOptions: { input: [join(root, 'index.html'), ...examples], checks: { pluginTimings: false } },
  },
});
