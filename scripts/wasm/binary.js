// The little of the WebAssembly binary format that the build reads and writes itself.

export const SECTION = { custom: 0, import: 2, export: 7, element: 9, code: 10, data: 11, dataCount: 12 };
const HEADER_BYTES = 8;
const [I32_CONST, END] = [0x41, 0x0b];

/** LEB128. `limit` is 64 for a signed number that is not negative. */
export function number(value, limit = 128) {
  const rest = value < limit ? [] : number(value >>> 7, limit);
  return Buffer.from([(value & 127) | (rest.length > 0 ? 128 : 0), ...rest]);
}

export const sized = (bytes) => Buffer.concat([number(bytes.length), bytes]);
export const vector = (items) => Buffer.concat([number(items.length), ...items]);

export class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  take(count) {
    return this.bytes.subarray(this.at, (this.at += count));
  }

  number() {
    const byte = this.bytes[this.at++];
    return byte < 128 ? byte : (byte & 127) + 128 * this.number();
  }

  sized() {
    return this.take(this.number());
  }

  name() {
    return this.sized().toString();
  }

  vector(readItem) {
    return Array.from({ length: this.number() }, () => readItem(this));
  }

  /** The start of an active segment of memory 0 or table 0. */
  segmentOffset() {
    const [flags, opcode, offset, end] = [this.number(), this.number(), this.number(), this.number()];
    if (flags !== 0 || opcode !== I32_CONST || end !== END)
      throw new Error('unexpected kind of wasm segment');
    return offset;
  }
}

/** Each has an `id` and a `body`, and a custom section also a `name`. */
export function sections(wasm) {
  const reader = new Reader(wasm.subarray(HEADER_BYTES));
  const found = [];
  while (!reader.isDone) {
    const [id, body] = [reader.number(), reader.sized()];
    found.push({ id, body, name: id === SECTION.custom ? new Reader(body).name() : undefined });
  }
  return found;
}

/** Replaces each section's body by what `change` returns for it. Null drops the section. */
export function mapSections(wasm, change) {
  const changed = sections(wasm).flatMap((section) => {
    const body = change(section);
    return body ? [Buffer.of(section.id), sized(body)] : [];
  });
  return Buffer.concat([wasm.subarray(0, HEADER_BYTES), ...changed]);
}

/** `at` is where a segment's bytes are in the section. */
export function readData(body) {
  return new Reader(body).vector((reader) => {
    const [address, bytes] = [reader.segmentOffset(), reader.sized()];
    return { address, bytes, at: reader.at - bytes.length };
  });
}

export function writeData(segments) {
  const segment = ({ address, bytes }) =>
    Buffer.concat([Buffer.of(0, I32_CONST), number(address, 64), Buffer.of(END), sized(bytes)]);
  return vector(segments.map(segment));
}

/** The `[start, end)` of each run of indices below `length` that pass the test. */
export function runs(length, test) {
  const found = [];
  for (let index = 0; index < length; index++) {
    if (!test(index)) continue;
    if (found.at(-1)?.[1] === index) found.at(-1)[1]++;
    else found.push([index, index + 1]);
  }
  return found;
}
