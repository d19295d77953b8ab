import { timeOnce } from './measure.js';

/** So many that the display's refresh rate does not set the pace. */
const DRAWS_A_FRAME = 10;

/** Milliseconds for one call of `draw(frame, index)` in a window, CPU and GPU together. It warms up with 10 more. */
export async function timeFrames(gpu, draw, { frames, size = '1920x1080' }) {
  const view = gpu.createWindow({ pixelRatio: 1 });
  view.resize(...size.split('x').map(Number));
  let index = 0;
  const drawUntil = async (end) => {
    await new Promise((resolve, reject) => {
      const stop = view.onFrame((frame) => {
        try {
          for (let count = 0; count < DRAWS_A_FRAME && index < end; count++) draw(frame, index++);
          if (index < end) return;
          resolve();
        } catch (error) {
          reject(error);
        }
        stop();
      });
    });
    await gpu.finish();
  };
  await drawUntil(DRAWS_A_FRAME);
  const milliseconds = await timeOnce(() => drawUntil(DRAWS_A_FRAME + frames));
  view.destroy();
  return milliseconds / frames;
}
