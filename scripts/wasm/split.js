// Moves what only some exports reach out of the main module, into parts that load on demand.
//
// wgpu cannot share a device between instances with memories of their own, so a part imports the main
// module's memory, tables and functions. Instantiating it fills its slots of the function table and its
// ranges of the constants, which the main module leaves empty. The moved exports stay, and call through the table.
import binaryen from 'binaryen';
import { mapSections, readData, runs, SECTION, writeData } from './binary.js';

/** What a part calls the module that it imports from. */
const MAIN = 'main';

const read = binaryen.readBinary;

/** `list(module, 'Function')` describes each function, and so on. */
function list(module, kind) {
  const describe = (_, index) => binaryen[`get${kind}Info`](module[`get${kind}ByIndex`](index));
  return Array.from({ length: module[`getNum${kind}s`]() }, describe);
}

function finish(module) {
  module.runPasses(['remove-unused-module-elements']);
  if (!module.validate()) throw new Error('splitting made an invalid module');
  return module;
}

/**
 * Shares the slots and constants out among the main module and the parts. `patterns` has, by the name of each
 * part, a regular expression for its exports. Two parts may both get what the main module does not need.
 */
export function planSplit(symbols, patterns) {
  const isMoved = (name) => Object.values(patterns).some((pattern) => pattern.test(name));
  const kept = symbols.reach((name) => !isMoved(name));
  const { address, bytes } = symbols.constants;
  return Object.entries(patterns).map(([name, pattern]) => {
    const { slots, constants } = symbols.reach((name) => pattern.test(name));
    const ranges = runs(bytes.length, (at) => constants[at] && !kept.constants[at]);
    const data = ranges.map(([start, end]) => ({
      address: address + start,
      bytes: bytes.subarray(start, end),
    }));
    return { name, pattern, slots: new Set([...slots].filter((slot) => !kept.slots.has(slot))), data };
  });
}

/** Zeroes the parts' constants, which takes them out of the download. */
export function withoutMovedData(wasm, parts) {
  const copy = Buffer.from(wasm);
  return mapSections(copy, ({ id, body }) => {
    if (id !== SECTION.data) return body;
    const [constants] = readData(body);
    for (const { address, bytes } of parts.flatMap(({ data }) => data)) {
      const range = constants.bytes.subarray(address - constants.address).subarray(0, bytes.length);
      if (range.some((byte, i) => byte !== 0 && byte !== bytes[i]))
        throw new Error('the constants have moved');
      range.fill(0);
    }
    return body;
  });
}

/** The function table: its name, and the name of the function in each slot. Empties it. */
function takeTable(module) {
  const slots = [];
  const segments = list(module, 'ElementSegment');
  for (const { name, offset, data } of segments) {
    data.forEach((target, i) => (slots[binaryen.getExpressionInfo(offset).value + i] = target));
    module.removeElementSegment(name);
  }
  return { name: segments[0].table, slots };
}

function fillTable(module, table, isWanted) {
  for (const [start, end] of runs(table.slots.length, (slot) => table.slots[slot] && isWanted(slot))) {
    module.addActiveElementSegment(
      table.name,
      `slots${start}`,
      table.slots.slice(start, end),
      module.i32.const(start),
    );
  }
}

/** Makes each of the parts' exports call through a new slot of the table, which is added to that part. */
function forwardExports(wasm, parts) {
  const module = read(wasm);
  const table = takeTable(module);
  for (const { name, value } of list(module, 'Export')) {
    const part = parts.find(({ pattern }) => pattern.test(name));
    if (!part) continue;
    const slot = table.slots.push(value) - 1;
    part.slots.add(slot);
    const { params, results } = binaryen.getFunctionInfo(module.getFunction(value));
    const operands = binaryen.expandType(params).map((type, index) => module.local.get(index, type));
    const call = module.call_indirect(table.name, module.i32.const(slot), operands, params, results);
    module.addFunction(`forward${slot}`, params, results, [], call);
    module.removeExport(name);
    module.addFunctionExport(`forward${slot}`, name);
  }
  module.removeTable(table.name);
  module.addTable(table.name, table.slots.length, table.slots.length);
  fillTable(module, table, () => true);
  return module.emitBinary();
}

/** `link(kind, name)` gives the name under which the main module exports something. */
function makePart(wasm, { slots, data }, inMain, link) {
  const module = read(wasm);
  for (const { name } of list(module, 'Export')) module.removeExport(name);
  const table = takeTable(module);
  for (const { name } of list(module, 'Table')) module.addTableImport(name, MAIN, link('Table', name));
  for (const { name, type, mutable } of list(module, 'Global')) {
    module.removeGlobal(name);
    module.addGlobalImport(name, MAIN, link('Global', name), type, mutable);
  }
  module.addMemoryImport('0', MAIN, 'memory');

  // A first round finds which imports are used, so that the main module exports no more than those.
  const importAll = (exportName) => {
    for (const { name, params, results } of list(module, 'Function').filter(({ name }) => inMain.has(name))) {
      module.removeFunction(name);
      module.addFunctionImport(name, MAIN, exportName(name), params, results);
    }
  };
  importAll((name) => name);
  fillTable(module, table, (slot) => slots.has(slot));
  finish(module);
  importAll((name) => link('Function', name));
  const ownData = ({ id, body }) =>
    id === SECTION.data ? writeData(data) : id === SECTION.dataCount ? null : body;
  return mapSections(module.emitBinary(), ownData);
}

/** Returns the main module's bytes, and each part's. */
export function split(optimised, parts) {
  const wasm = forwardExports(optimised, parts);
  const cut = () => {
    const module = read(wasm);
    fillTable(module, takeTable(module), (slot) => !parts.some(({ slots }) => slots.has(slot)));
    return module;
  };
  const functions = (module) => list(module, 'Function');
  const main = cut();
  // Only the main module is given JavaScript's functions, so it passes them on.
  const imported = functions(main).filter(({ base }) => base);
  const inMain = new Set([...imported, ...functions(finish(cut()))].map(({ name }) => name));

  const links = new Map();
  function link(kind, name) {
    const key = `${kind} ${name}`;
    if (!links.has(key)) {
      links.set(key, String(links.size));
      main[`add${kind}Export`](name, links.get(key));
    }
    return links.get(key);
  }
  const made = parts.map((part) => makePart(wasm, part, inMain, link));
  return [finish(main).emitBinary(), ...made];
}
