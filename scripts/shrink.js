// Makes a release module, and the JavaScript that goes with it, a smaller download.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { root } from './process.js';

/** Chosen by gzipped size: inlining and merging save bytes but spoil repeats, and sorting brings repeats together. */
const WASM_OPT = [
  '-Oz',
  '--one-caller-inline-max-function-size=15',
  '--skip-pass=merge-similar-functions',
  '--reorder-functions-by-name',
  '--strip-debug',
  '--strip-producers',
];

const IMPORT_SECTION = 2;
const EXPORT_SECTION = 7;

function encodeNumber(value) {
  return value < 128 ? [value] : [(value & 127) | 128, ...encodeNumber(value >>> 7)];
}

const sized = (bytes) => Buffer.concat([Buffer.from(encodeNumber(bytes.length)), bytes]);

class Reader {
  constructor(rest) {
    this.rest = rest;
  }

  take(count) {
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  number() {
    const [byte] = this.take(1);
    return byte < 128 ? byte : (byte & 127) + 128 * this.number();
  }

  sized() {
    return this.take(this.number());
  }
}

/** An entry is a name (after a module name, for an import), a kind and an index. Only functions are imported. */
function renameEntries(section, isImport, names) {
  const reader = new Reader(section);
  const count = reader.number();
  const parts = [Buffer.from(encodeNumber(count))];
  for (let i = 0; i < count; i++) {
    if (isImport) parts.push(sized(reader.sized()));
    const name = reader.sized().toString();
    parts.push(
      sized(Buffer.from(names[name] ?? name)),
      reader.take(1),
      Buffer.from(encodeNumber(reader.number())),
    );
  }
  return Buffer.concat(parts);
}

function rename(wasm, names) {
  const reader = new Reader(wasm);
  const parts = [reader.take(8)];
  while (reader.rest.length > 0) {
    const [id, section] = [reader.number(), reader.sized()];
    const hasNames = id === IMPORT_SECTION || id === EXPORT_SECTION;
    parts.push(
      Buffer.of(id),
      sized(hasNames ? renameEntries(section, id === IMPORT_SECTION, names) : section),
    );
  }
  return Buffer.concat(parts);
}

/** Rewrites both files in place. */
export async function shrink(wasmFile, scriptFile) {
  const wasmOpt = join(root, 'node_modules/binaryen/bin/wasm-opt');
  await promisify(execFile)(process.execPath, [wasmOpt, wasmFile, ...WASM_OPT, '-o', wasmFile]);

  // The names between the two files end in hashes, which do not compress. Those with no underscore
  // are left alone, because the script could also use them for the browser's properties.
  const wasm = readFileSync(wasmFile);
  const module = new WebAssembly.Module(wasm);
  const shared = [...WebAssembly.Module.imports(module), ...WebAssembly.Module.exports(module)];
  const generated = shared.map(({ name }) => name).filter((name) => /^\w*_\w*$/.test(name));
  const options = { mangleProps: new RegExp(`^(${generated.join('|')})$`), mangleCache: {} };
  const { code, mangleCache } = await transform(readFileSync(scriptFile), options);
  writeFileSync(scriptFile, code);
  writeFileSync(wasmFile, rename(wasm, mangleCache));
}
