// A static server for the checkout, with the test data at /data/.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, posix } from 'node:path';
import { buildSync } from 'esbuild';
import sirv from 'sirv';
import { root } from '../../scripts/process.js';

export const dataFolder = join(root, '../shared/data');

const THREE = {
  three: '/node_modules/three/build/three.module.js',
  'three/webgpu': '/node_modules/three/build/three.webgpu.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};

/** Lets pages import the package and three.js by name, and keeps the browser from asking for a favicon. */
export function preamble() {
  const { name, exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const entries = Object.entries(exports).map(([entry, file]) => [posix.join(name, entry), file.slice(1)]);
  const map = JSON.stringify({ imports: { ...Object.fromEntries(entries), ...THREE } });
  return `<!doctype html><link rel="icon" href="data:," /><script type="importmap">${map}</script>`;
}

/** React has no build that a browser can import, so it is bundled in, in the mode that makes strict mode start twice. */
function compileJsx(file) {
  const options = { bundle: true, format: 'esm', jsx: 'automatic', external: ['rayfront'], write: false };
  return buildSync({ entryPoints: [file], ...options }).outputFiles[0].text;
}

/** Listens on a free loopback port. Resolves to the origin, and a function that stops the server. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

export function serveCheckout() {
  const checkout = sirv(root, { dev: true });
  const data = sirv(dataFolder, { dev: true });
  return listen((request, response) => {
    const path = posix.normalize(request.url.split('?')[0]);
    const page = join(root, path.endsWith('/') ? `${path}index.html` : path);
    if (path.startsWith('/data/')) {
      request.url = request.url.slice('/data'.length);
      data(request, response);
    } else if (page.endsWith('.html') && existsSync(page)) {
      response.setHeader('content-type', 'text/html; charset=utf-8');
      response.end(preamble() + readFileSync(page, 'utf8'));
    } else if (page.endsWith('.jsx') && existsSync(page)) {
      response.setHeader('content-type', 'text/javascript');
      response.end(compileJsx(page));
    } else {
      checkout(request, response);
    }
  });
}
