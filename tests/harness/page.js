// The browser's half of the harness: the globals `rayfront` and `harness`.
import * as rayfront from 'rayfront';

let sharedGpu;

globalThis.rayfront = rayfront;
globalThis.harness = {
  /** One gpu at default limits for the whole tab, so that its tests share compiled pipelines. */
  gpu: () => (sharedGpu ??= rayfront.createGpu({ limits: 'default' })),

  /** The `{ code, message }` of the RayfrontError that a function or promise must fail with. */
  async failure(action) {
    try {
      await (typeof action === 'function' ? action() : action);
    } catch (error) {
      if (!(error instanceof rayfront.RayfrontError)) throw error;
      return { code: error.code, message: error.message };
    }
    throw new Error(`expected a RayfrontError from ${action}`);
  },

  /** Writes ImageData, or a rendered picture, to test-output/NAME.png. */
  async savePng(name, image) {
    const pixels = image instanceof ImageData ? image : image.toImageData();
    const canvas = Object.assign(document.createElement('canvas'), {
      width: pixels.width,
      height: pixels.height,
    });
    canvas.getContext('2d').putImageData(pixels, 0, 0);
    await globalThis.writePng(name, canvas.toDataURL().split(',')[1]);
  },

  /** Waits for some animation frames. */
  async frames(count = 1) {
    for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
  },
};
