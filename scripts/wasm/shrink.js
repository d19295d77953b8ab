// Makes a release module, and the JavaScript that goes with it, a smaller download.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { root } from '../process.js';
import { mapSections, number, Reader, SECTION, sized, vector } from './binary.js';

/** Chosen by gzipped size: inlining and merging save bytes but spoil repeats, and sorting brings repeats together. */
const WASM_OPT = [
  // The lowest kilobyte is the far end of the stack, so small constants can be folded into loads and stores.
  '--low-memory-unused',
  '-Oz',
  '--one-caller-inline-max-function-size=15',
  '--skip-pass=merge-similar-functions',
  '--reorder-functions-by-name',
  '--strip-debug',
  '--strip-producers',
];

/** Rebuilds the control flow, for another half percent. It is slow. */
const THOROUGH = ['-Oz', '--flatten', '--rereloop', '-Oz'];

/** Rewrites the file in place. */
export async function optimise(file, { thorough }) {
  const wasmOpt = join(root, 'node_modules/binaryen/bin/wasm-opt');
  const passes = [...(thorough ? THOROUGH : []), ...WASM_OPT];
  await promisify(execFile)(process.execPath, [wasmOpt, file, ...passes, '-o', file]);
}

/** An entry is a name (after a module name, for an import), a kind and an index. Only functions are imported. */
function rename(wasm, names) {
  return mapSections(wasm, ({ id, body }) => {
    if (id !== SECTION.import && id !== SECTION.export) return body;
    const entries = new Reader(body).vector((reader) => {
      const module = id === SECTION.import ? [sized(reader.sized())] : [];
      const name = reader.name();
      return Buffer.concat([
        ...module,
        sized(Buffer.from(names[name] ?? name)),
        reader.take(1),
        number(reader.number()),
      ]);
    });
    return vector(entries);
  });
}

/** The names between a module and its script end in hashes, which do not compress. Returns both, with short ones. */
export async function shortenNames(wasm, script) {
  const module = new WebAssembly.Module(wasm);
  const shared = [...WebAssembly.Module.imports(module), ...WebAssembly.Module.exports(module)];
  // The script could also use a name with no underscore for a property of the browser's.
  const generated = shared.map(({ name }) => name).filter((name) => /^\w*_\w*$/.test(name));
  const options = { mangleProps: new RegExp(`^(${generated.join('|')})$`), mangleCache: {} };
  const { code, mangleCache } = await transform(script, options);
  return [rename(wasm, mangleCache), code];
}
