// What refers to what in a module linked with --emit-relocs. Only relocations show which function pointers,
// vtables and strings some code can reach. Format: WebAssembly/tool-conventions, Linking.md.
import { mapSections, readData, Reader, SECTION, sections } from './binary.js';

const SYMBOL_TABLE = 8;
const KIND = { function: 0, data: 1, section: 3 };
const [UNDEFINED, EXPLICIT_NAME] = [0x10, 0x40];
const TYPE_INDEX_RELOCATION = 6;
const RELOCATIONS_WITH_ADDEND = [3, 4, 5, 8, 9, 11];

const isLinking = ({ name = '' }) => name === 'linking' || name.startsWith('reloc.');

export const withoutLinking = (wasm) => mapSections(wasm, (it) => (isLinking(it) ? null : it.body));

function readSymbol(reader) {
  const [kind, flags] = [reader.number(), reader.number()];
  if (kind === KIND.data) {
    reader.name();
    return flags & UNDEFINED
      ? {}
      : { segment: reader.number(), offset: reader.number(), size: reader.number() };
  }
  const index = reader.number();
  if (kind !== KIND.section && (!(flags & UNDEFINED) || flags & EXPLICIT_NAME)) reader.name();
  return kind === KIND.function ? { index } : {};
}

function readSymbols(reader) {
  reader.number();
  while (reader.number() !== SYMBOL_TABLE) reader.sized();
  return new Reader(reader.sized()).vector(readSymbol);
}

/** Pairs of a place in the section and the symbol that it refers to, in order of place. */
function readRelocations(reader) {
  reader.number();
  const all = reader.vector(() => {
    const [type, at, symbol] = [reader.number(), reader.number(), reader.number()];
    if (RELOCATIONS_WITH_ADDEND.includes(type)) reader.number();
    return { type, at, symbol };
  });
  return all.filter(({ type }) => type !== TYPE_INDEX_RELOCATION);
}

export class Symbols {
  /** Every function, by index. Each, like each datum, `uses` other symbols. */
  #functions;
  #symbols;
  #table;
  #constants;
  #exports;

  constructor(wasm) {
    const all = sections(wasm);
    const body = (id) => all.find((section) => section.id === id).body;
    const custom = (name) => {
      const reader = new Reader(all.find((section) => section.name === name).body);
      reader.name();
      return reader;
    };
    const usesIn = (name) => {
      const symbolAt = new Map(readRelocations(custom(name)).map(({ at, symbol }) => [at, symbol]));
      return (start, size) => Array.from({ length: size }, (_, i) => symbolAt.get(start + i) ?? []).flat();
    };
    const [usesInCode, usesInData] = [usesIn('reloc.CODE'), usesIn('reloc.DATA')];

    const imported = Array.from({ length: new Reader(body(SECTION.import)).number() }, () => ({ uses: [] }));
    const defined = new Reader(body(SECTION.code)).vector((reader) => {
      const { length } = reader.sized();
      return { uses: usesInCode(reader.at - length, length) };
    });
    this.#functions = [...imported, ...defined];

    const segments = readData(body(SECTION.data));
    this.#constants = segments[0];
    this.#symbols = readSymbols(custom('linking')).map(({ index, segment, offset, size }) => {
      if (index !== undefined) return this.#functions[index];
      if (!segments[segment]) return { uses: [] };
      return {
        uses: usesInData(segments[segment].at + offset, size),
        isConstant: segment === 0,
        offset,
        size,
      };
    });

    const [[firstSlot, indices]] = new Reader(body(SECTION.element)).vector((reader) => [
      reader.segmentOffset(),
      reader.vector(() => reader.number()),
    ]);
    this.#table = indices.map((index, i) => [firstSlot + i, this.#functions[index]]);

    const exported = new Reader(body(SECTION.export)).vector((it) => [it.name(), it.number(), it.number()]);
    const functions = exported.filter(([, kind]) => kind === KIND.function);
    // wasm-bindgen adds its crate's hash to each name, and takes it off again after linking.
    const plain = (name) => name.replace(/_[0-9a-f]{16}$/, '');
    this.#exports = functions.map(([name, , index]) => ({
      name: plain(name),
      target: this.#functions[index],
    }));
  }

  /** The read-only data, which the linker puts first: its `address` and `bytes`. */
  get constants() {
    return this.#constants;
  }

  /** The slots of the function table that some exports can reach, and a mask of the constants that they can. */
  reach(isRoot) {
    const reached = new Set(this.#exports.filter(({ name }) => isRoot(name)).map(({ target }) => target));
    const constants = new Uint8Array(this.#constants.bytes.length);
    for (const { uses, isConstant, offset, size } of reached) {
      for (const symbol of uses) reached.add(this.#symbols[symbol]);
      if (isConstant) constants.fill(1, offset, offset + size);
    }
    const slots = this.#table.filter(([, target]) => reached.has(target)).map(([slot]) => slot);
    return { slots: new Set(slots), constants };
  }
}
