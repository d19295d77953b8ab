// Everything that the worker can be asked to do. Each export is a job for `runJob`.
import type { MeshoptDecoder as Meshopt } from 'meshoptimizer/decoder';
import type { EnvironmentPixels } from '../environment.js';
import { RayfrontError } from '../error.js';
import * as draco from '../wasm/draco.js';
import * as exr from '../wasm/exr.js';
import * as ktx2 from '../wasm/ktx2.js';
import * as loader from '../wasm/loader.js';
import * as sky from '../wasm/sky.js';
import { ask } from './host.js';
import type { ModuleName } from './protocol.js';

declare function importScripts(url: string): void;
declare const MeshoptDecoder: typeof Meshopt;

const initialisers = {
  loader: loader.initSync,
  draco: draco.initSync,
  ktx2: ktx2.initSync,
  exr: exr.initSync,
  sky: sky.initSync,
};
const ready = new Set<ModuleName>();

async function need(name: ModuleName): Promise<void> {
  if (!ready.has(name)) initialisers[name]({ module: await ask('module', name) });
  ready.add(name);
}

async function needMeshopt(): Promise<void> {
  const url = await ask('meshoptUrl');
  try {
    if (typeof MeshoptDecoder === 'undefined') importScripts(url);
  } catch {
    throw new RayfrontError('fetch-failed', `its meshopt decoder is not at ${url}`);
  }
  await MeshoptDecoder.ready;
}

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

const decoders: loader.Decoders = {
  draco: (bytes) => draco.decode(bytes),
  meshopt(bytes, count, stride, mode, filter) {
    const target = new Uint8Array(count * stride);
    MeshoptDecoder.decodeGltfBuffer(target, count, stride, bytes, mode, filter);
    return target;
  },
};

/** Hands a model's images and meshes to the page as it reaches them, and returns the rest. @internal */
export async function parseModel(input: { blob: Blob; scene?: number | string }) {
  const { blob, scene } = input;
  const [file] = await Promise.all([bytesOf(blob), need('loader')]);
  const model = new loader.Model(
    file,
    typeof scene === 'number' ? scene : undefined,
    typeof scene === 'string' ? scene : undefined,
    decoders,
  );
  void ask('forecast', model.forecast());
  const fetching = [
    model.needsDraco() && need('draco'),
    model.needsMeshopt() && needMeshopt(),
    ...model
      .bufferUris()
      .map(async (uri, place) => model.setBuffer(place, await bytesOf(await ask('buffer', uri)))),
  ];
  const uris = new Map(Array.from(model.images(), (index) => [index, model.imageUri(index)]));
  if ([...uris.values()].includes(undefined)) await Promise.all(fetching);
  const contents = (index: number): Blob => new Blob([model.imageBytes(index) as Uint8Array<ArrayBuffer>]);
  void ask(
    'images',
    Array.from(uris, ([index, uri]) => ({
      index,
      source: uri ?? contents(index),
      isEmissive: model.isEmissive(index),
    })),
  );
  await Promise.all(fetching);

  const graph = model.graph();
  for (let mesh = 0; mesh < model.meshCount(); mesh++)
    void ask('mesh', model.mesh(mesh), model.takeWords(), model.takeBoxes());
  const result = { graph, scenes: model.sceneNames(), warnings: model.warnings() };
  model.free();
  return result;
}

/** The bytes of a scene's mesh, from its attributes by name. @internal */
export async function buildSceneMesh(input: {
  attributes: [string, Float32Array][];
  indices?: Uint32Array;
  skin?: [joints: Float32Array, weights: Float32Array];
  /** For each target, the offsets of positions and of normals. */
  morphs: (Float32Array | undefined)[][];
  tangentsFrom?: string;
}): Promise<Uint8Array> {
  await need('loader');
  const draft = new loader.MeshDraft();
  for (const [name, values] of input.attributes) draft.set(name, values);
  if (input.skin) draft.setSkin(...input.skin);
  for (const [target, parts] of input.morphs.entries())
    parts.forEach((offsets, part) => offsets && draft.setMorph(target, input.morphs.length, part, offsets));
  return draft.finish(input.indices, input.tangentsFrom);
}

/** The bytes of a `Sky`, from one picture or the six of a cube. @internal */
export async function buildSky(input: {
  pictures: (EnvironmentPixels | ImageBitmap)[];
  flipY?: boolean;
  maxSide: number;
}): Promise<Uint8Array> {
  await need('sky');
  const pictures = input.pictures.map((it) => (it instanceof ImageBitmap ? pixelsOf(it) : it));
  const [{ width, height, data }] = pictures;
  const isBytes = data instanceof Uint8Array || data instanceof Uint8ClampedArray;
  const [floats, bytes] = [
    new Float32Array(isBytes ? 0 : pictures.length * data.length),
    new Uint8Array(isBytes ? pictures.length * data.length : 0),
  ];
  pictures.forEach((picture, at) => (isBytes ? bytes : floats).set(picture.data, at * data.length));
  return sky.build(floats, bytes, width, height, pictures.length > 1, Boolean(input.flipY), input.maxSide);
}

function pixelsOf(bitmap: ImageBitmap): ImageData {
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', {
    willReadFrequently: true,
  })!;
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/** The bytes of a `Sky`. @internal */
export async function decodeHdr(input: { blob: Blob; maxSide: number }): Promise<Uint8Array> {
  const [file] = await Promise.all([bytesOf(input.blob), need('loader')]);
  return loader.decodeHdr(file, input.maxSide);
}

/** The bytes of a `Sky`. @internal */
export async function decodeExr(input: { blob: Blob; maxSide: number }): Promise<Uint8Array> {
  const [file] = await Promise.all([bytesOf(input.blob), need('exr')]);
  return exr.decode(file, input.maxSide);
}

/** `pixels` holds one RGBA image for each name. @internal */
export async function encodeExr(input: {
  width: number;
  height: number;
  names: string[];
  pixels: Float32Array;
}): Promise<Uint8Array> {
  await need('exr');
  return exr.encode(input.width, input.height, input.names, input.pixels);
}

/** @internal */
export async function decodeKtx2(input: { blob: Blob }): Promise<ImageData> {
  const [file] = await Promise.all([bytesOf(input.blob), need('ktx2')]);
  const pixels = ktx2.decode(file);
  const image = new ImageData(
    new Uint8ClampedArray(pixels.rgba.buffer as ArrayBuffer),
    pixels.width,
    pixels.height,
  );
  pixels.free();
  return image;
}

/** The bytes of a `Tree` over boxes, each a minimum and a maximum. @internal */
export async function buildTree(input: { boxes: Float32Array }): Promise<Uint8Array> {
  await need('loader');
  return loader.buildTree(input.boxes);
}
