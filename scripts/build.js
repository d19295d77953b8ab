// Builds the package in dist/.
//   node scripts/build.js                    every module, optimised, with type declarations
//   node scripts/build.js --dev [module...]  quickly; `main`, or a folder of crate/modules (default: all)
//   node scripts/build.js --js               only the TypeScript, quickly
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { fail, root, run } from './process.js';
import { ensurePackages, ensureRust, ensureRustSource, ensureWasmBindgen, WASM_TARGET } from './setup.js';
import { bindForRelease, bindQuickly } from './wasm/bind.js';

const source = join(root, 'www/lib');
const bindings = join(source, 'wasm');
const dist = join(root, 'dist');
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
const lazyModules = join(root, 'crate/modules');

/** Parsing and BVH builds are unusably slow without optimisation. */
const ALWAYS_OPTIMISED = ['loader'];

const crateOf = (module) => (module === 'main' ? 'rayfront' : `rayfront-module-${module}`);

/**
 * Builds the standard library too, so that a panic is a bare trap with no message or source path. That takes
 * unstable flags, and saves a tenth of the download. A --dev build has the messages.
 */
function releaseFlags() {
  ensureRustSource();
  process.env.RUSTC_BOOTSTRAP = '1';
  // Splitting the main module needs its relocations.
  const flags = ['-Zunstable-options', '-Cpanic=immediate-abort', '-Clink-arg=--emit-relocs'];
  const std = ['-Zbuild-std=std,panic_abort', '-Zbuild-std-features=optimize_for_size'];
  return ['--release', ...std, '--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];
}

function compile(modules, flags) {
  if (modules.length === 0) return;
  const packages = modules.flatMap((module) => ['-p', crateOf(module)]);
  run('cargo', ['build', '--lib', '--target', WASM_TARGET, ...packages, ...flags]);
}

/** Writes a module's JavaScript, types and final wasm to www/lib/wasm, unless they are current. */
async function bind(module, profile) {
  const input = join(target, WASM_TARGET, profile, `${crateOf(module).replaceAll('-', '_')}.wasm`);
  const stampFile = join(bindings, `${module}.stamp`);
  const scripts = readdirSync(join(root, 'scripts/wasm')).map((file) => join(root, 'scripts/wasm', file));
  const stamp = [input, ...scripts].map((file) => `${file} ${statSync(file).mtimeMs}`).join('\n');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  rmSync(stampFile, { force: true });
  await (profile === 'release' ? bindForRelease : bindQuickly)(input, module, bindings);
  writeFileSync(stampFile, stamp);
}

async function transpile() {
  const { build } = await import('esbuild');
  const entryPoints = readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
    .map((file) => join(source, file));
  await build({ entryPoints, outdir: dist, outbase: source, format: 'esm', target: 'es2022' });
}

/**
 * Each script that a worker runs is made complete in itself, so that it works from any origin and a bundler
 * has only to copy it.
 */
async function bundleWorker() {
  const { build } = await import('esbuild');
  // A build of some modules only leaves the worker without the others.
  const skipUnbuilt = (bundler) => {
    bundler.onResolve({ filter: /\/wasm\// }, ({ path, resolveDir }) =>
      existsSync(join(resolveDir, path)) ? undefined : { path, namespace: 'unbuilt' },
    );
    bundler.onLoad({ filter: /./, namespace: 'unbuilt' }, () => ({ contents: '' }));
  };
  await build({
    entryPoints: ['worker.ts', 'meshopt.ts'].map((file) => join(source, 'worker', file)),
    outdir: join(dist, 'worker'),
    bundle: true,
    minify: !options.dev,
    target: 'es2022',
    logLevel: 'error',
    plugins: [{ name: 'skip-unbuilt', setup: skipUnbuilt }],
  });
}

/** The published types name the wasm classes, whose members are not for users. */
function declareOpaquely() {
  for (const file of readdirSync(bindings).filter((file) => /^\w+\.d\.ts$/.test(file))) {
    const classes = readFileSync(join(bindings, file), 'utf8').match(/^export class \w+/gm) ?? [];
    const declarations = classes.map((head) => `${head} {\n  private constructor();\n  free(): void;\n}\n`);
    writeFileSync(join(dist, 'wasm', file), `${declarations.join('')}export {};\n`);
  }
}

const { values: options, positionals } = parseArgs({
  options: { dev: { type: 'boolean' }, js: { type: 'boolean' } },
  allowPositionals: true,
});
const known = ['main', ...(existsSync(lazyModules) ? readdirSync(lazyModules) : [])];
const modules = positionals.length > 0 ? positionals : known;
for (const module of modules) {
  if (!known.includes(module)) fail(`there is no module "${module}"; there are: ${known.join(', ')}`);
}

ensurePackages();
mkdirSync(bindings, { recursive: true });
if (!options.js) {
  ensureRust();
  ensureWasmBindgen();
  if (options.dev) {
    const optimised = modules.filter((module) => ALWAYS_OPTIMISED.includes(module));
    const plain = modules.filter((module) => !optimised.includes(module));
    compile(plain, []);
    compile(optimised, ['--config', 'profile.dev.opt-level=2']);
  } else {
    // One invocation compiles shared dependencies once; LTO drops what a module does not call.
    compile(modules, releaseFlags());
  }
  await Promise.all(modules.map((module) => bind(module, options.dev ? 'debug' : 'release')));
}

if (options.dev || options.js || positionals.length > 0) {
  await transpile();
} else {
  rmSync(dist, { recursive: true, force: true });
  run('tsc', []);
}
await bundleWorker();
cpSync(bindings, join(dist, 'wasm'), { recursive: true, filter: (path) => !/\.(stamp|ts)$/.test(path) });
declareOpaquely();
