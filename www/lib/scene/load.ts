import { RayfrontError } from '../error.js';
import { Load } from '../files.js';
import type { Gpu } from '../gpu.js';
import { decodeImage, thumbnailOf } from '../image-decoding.js';
import { type ModelFiles, type ModelSource, openModel } from '../model-files.js';
import type { TaskOptions } from '../task.js';
import { prepareWorker, runJob } from '../worker/pool.js';
import type { Host } from '../worker/protocol.js';
import { Scene } from './scene.js';
import { ahead, nextTask, stepper, stepSlices } from './steps.js';
import { Trees } from './trees.js';

export interface LoadSceneOptions extends TaskOptions {
  /** Which of the file's scenes, by name or number. Default: the one that the file says. */
  scene?: string | number;
  /** What the URIs in a .gltf are relative to. Default: its own URL. */
  baseUrl?: string | URL;
  /** Images with a longer side are scaled down. Default: what the device and the memory budget allow. */
  maxTextureSize?: number;
  /**
   * Whether to compile the path tracer's shaders for this model while it loads. Default: true, but for a
   * software adapter.
   */
  precompile?: boolean;
}

type ImageList = Parameters<Host['images']>[0];
/** An emissive image also has a small copy, which tells the light tree where it is bright. */
type DecodedImage = [bitmap: ImageBitmap, thumbnail: Uint8Array | undefined];

/** Of a memory budget. Ray queues and films have the rest. */
const TEXTURE_SHARE = 1 / 3;

/** The longest side that lets this many images keep to the gpu's budget. */
function affordableSide(gpu: Gpu, count: number): number {
  const texels = ((gpu.raw.memoryBudget() ?? Infinity) * TEXTURE_SHARE) / 4 / count;
  return Math.max(64, 2 ** Math.floor(Math.log2(texels) / 2));
}

function decodeImages(
  gpu: Gpu,
  list: ImageList,
  files: ModelFiles,
  load: Load,
  most = Infinity,
): Promise<DecodedImage>[] {
  const maxSide = Math.min(most, affordableSide(gpu, list.length));
  return list.map(async ({ index, source, isEmissive }) => {
    const file =
      typeof source === 'string'
        ? await files.read(source)
        : { blob: source, name: `image ${index} of ${files.main.name}` };
    return Promise.all([
      decodeImage(gpu, file.blob, { name: file.name, signal: load.signal, maxSide }),
      isEmissive ? thumbnailOf(gpu, file.blob, { name: file.name, signal: load.signal }) : undefined,
    ]);
  });
}

function checkOptions({ scene, maxTextureSize }: LoadSceneOptions): void {
  if (!(scene === undefined || typeof scene === 'string' || scene === scene >>> 0)) {
    throw new RayfrontError('invalid-argument', '`scene` must be a name or a whole number');
  }
  if (!(maxTextureSize === undefined || maxTextureSize >= 1)) {
    throw new RayfrontError('invalid-argument', '`maxTextureSize` must be 1 or more');
  }
}

/**
 * Workers parse and build trees while the browser decodes images and compiles shaders, and the page uploads
 * what it has in short tasks.
 * @internal
 */
export async function loadScene(gpu: Gpu, source: ModelSource, options: LoadSceneOptions): Promise<Scene> {
  checkOptions(options);
  const scene = new Scene(gpu);
  const parts = scene.newParts();
  const trees = new Trees(parts);
  let images: Promise<DecodedImage>[] = [];
  try {
    return await Load.run(options, async (load) => {
      prepareWorker();
      load.signal.addEventListener('abort', () => trees.cancel());
      // This task may have a whole file to copy.
      ahead(nextTask().then(() => scene.raw.compile()));
      const step = stepper(load.signal);
      const files = await openModel(source, options.baseUrl, load);
      const { blob, name } = files.main;
      let shaders: Promise<void> | undefined;
      const host: Partial<Host> = {
        buffer: async (uri) => (await files.read(uri)).blob,
        forecast(bytes) {
          if (options.precompile ?? !gpu.info.adapter.isSoftware) shaders = ahead(parts.compileTracer(bytes));
        },
        async mesh(bytes, words, boxes) {
          if (!words || !boxes) return step(() => parts.addMesh(bytes));
          ahead(step(() => parts.expectMesh(bytes)));
          stepSlices(step, words, (slice) => parts.receiveMesh(slice));
          const mesh = step(
            () => parts.storeSome(),
            (number) => number !== undefined,
          );
          trees.build(mesh as Promise<number>, boxes, name);
          await mesh;
        },
        async images(list) {
          await Promise.all((images = decodeImages(gpu, list, files, load, options.maxTextureSize)));
        },
      };
      const model = await runJob(
        'parseModel',
        { blob, scene: options.scene },
        { signal: load.signal, name, host },
      );
      const decoded = await Promise.all(images);
      await step(() => {
        images = [];
        for (const image of decoded) parts.addBitmap(...image);
        scene.raw.addGraph(model.graph, parts);
      });
      scene.fileScenes = model.scenes;
      for (const warning of model.warnings) gpu.emit('warning', `${name}: ${warning}`);

      await step(() => scene.raw.update());
      const kernels = ahead(scene.raw.compile());
      while (await step(() => scene.raw.uploadSome()));
      await trees.wait(gpu.raw.memoryBudget() === undefined ? shaders : undefined);
      while (await step(() => scene.raw.uploadSome()));
      await kernels;
      await step(() => scene.tlas.update());
      // What the caller does next gets a task of its own.
      await step(() => trees.keep());
      return scene;
    });
  } catch (error) {
    scene.destroy();
    for (const image of images)
      image.then(
        ([bitmap]) => bitmap.close(),
        () => undefined,
      );
    throw error;
  } finally {
    parts.release();
    void trees.settled().then(() => parts.free());
  }
}
