// From the linker's output to the files of www/lib/wasm: a module's wasm, its script and its types.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../process.js';
import { PARTS } from './parts.js';
import { Symbols, withoutLinking } from './symbols.js';

/** naga traps on some malformed shaders, after which its module starts afresh. */
const RESETTABLE = ['shader'];

const EMPTY_MODULE = Buffer.from('\0asm\x01\0\0\0');

const wasmFile = (folder, name) => join(folder, `${name}_bg.wasm`);

function wasmBindgen(input, module, folder) {
  const flags = ['--target', 'web', '--omit-default-module-path', '--out-dir', folder, '--out-name', module];
  if (RESETTABLE.includes(module)) flags.push('--experimental-reset-state-function');
  run('wasm-bindgen', [input, ...flags]);
}

/** The main module stays whole, so its parts are empty. */
export function bindQuickly(input, module, folder) {
  wasmBindgen(input, module, folder);
  if (module === 'main')
    Object.keys(PARTS).forEach((part) => writeFileSync(wasmFile(folder, part), EMPTY_MODULE));
}

export async function bindForRelease(input, module, folder) {
  const { optimise, shortenNames } = await import('./shrink.js');
  const { groupSimilar } = await import('./order.js');
  const [linked, file, scriptFile] = [
    readFileSync(input),
    wasmFile(folder, module),
    join(folder, `${module}.js`),
  ];
  const stripped = `${input}.stripped.wasm`;
  writeFileSync(stripped, withoutLinking(linked));
  wasmBindgen(stripped, module, folder);
  rmSync(stripped);

  if (module === 'main') {
    const { planSplit, split, withoutMovedData } = await import('./split.js');
    const parts = planSplit(new Symbols(linked), PARTS);
    writeFileSync(file, withoutMovedData(readFileSync(file), parts));
    await optimise(file, { thorough: true });
    const [main, ...others] = split(readFileSync(file), parts);
    writeFileSync(file, groupSimilar(main));
    parts.forEach(({ name }, i) => writeFileSync(wasmFile(folder, name), others[i]));
  } else {
    // With the main module, it is what every page that loads a model downloads.
    const thorough = module === 'loader';
    await optimise(file, { thorough });
    if (thorough) writeFileSync(file, groupSimilar(readFileSync(file)));
  }
  const [wasm, script] = await shortenNames(readFileSync(file), readFileSync(scriptFile));
  writeFileSync(file, wasm);
  writeFileSync(scriptFile, script);
}
