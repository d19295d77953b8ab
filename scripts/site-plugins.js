// What vite.config.js needs beyond Vite's own.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sirv from 'sirv';
import { root } from './process.js';

const HOME = 'www/site/index.html';

/** Puts the site's own page at the top. */
export const homePage = {
  name: 'home-page',
  enforce: 'pre',
  resolveId: (id) => (id === join(root, 'index.html') ? id : undefined),
  load: (id) => (id === join(root, 'index.html') ? readFileSync(join(root, HOME), 'utf8') : undefined),
  configureServer({ middlewares }) {
    middlewares.use((request, _, next) => {
      request.url = request.url.replace(/^\/(index\.html)?(?=\?|$)/, `/${HOME}`);
      next();
    });
  },
};

/** Makes each example say why it failed, as it does where WebGPU is missing. */
export const exampleErrors = {
  name: 'example-errors',
  transformIndexHtml: {
    order: 'pre',
    handler(html, { path }) {
      if (!path.startsWith('/examples/')) return html;
      const script = '<script type="module" src="/www/site/example-errors.js"></script>';
      return html.replace('<title>', `<link rel="icon" href="/www/site/logo.svg" />${script}<title>`);
    },
  },
};

const typedoc = (out) =>
  promisify(execFile)(process.execPath, ['node_modules/typedoc/bin/typedoc', '--out', out], { cwd: root });

/** TypeDoc's pages, at api/. The development server makes them when they are first asked for. */
export const apiReference = {
  name: 'api-reference',
  async writeBundle({ dir }) {
    await typedoc(join(dir, 'api'));
  },
  configureServer({ middlewares, config }) {
    const folder = join(config.cacheDir, 'api');
    let made;
    middlewares.use('/api', (request, response, next) => {
      (made ??= typedoc(folder)).then(() => sirv(folder, { dev: true })(request, response, next), next);
    });
  },
};
