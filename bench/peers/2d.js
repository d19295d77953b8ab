// PixiJS on WebGPU, and a 2D canvas. Pixi's rectangles have square corners, which is less work than ours.
import {
  autoDetectRenderer,
  BitmapText,
  Container,
  Particle,
  ParticleContainer,
  Sprite,
  Texture,
} from 'pixi.js';
import { drift, HEIGHT, LABEL_SIZE, timeBatches, WIDTH } from '../lib/ui-work.js';

async function timePixi(items, seconds, create, stage) {
  const renderer = await autoDetectRenderer({
    preference: 'webgpu',
    width: WIDTH,
    height: HEIGHT,
    antialias: false,
  });
  if (renderer.name !== 'webgpu') throw new Error(`PixiJS chose ${renderer.name}`);
  const movers = items.map(create);
  const draw = (frame) => {
    for (let index = 0; index < items.length; index++) movers[index].x = items[index].x + drift(frame);
    renderer.render(stage);
  };
  const { total } = await timeBatches(
    (run) => run(draw),
    () => renderer.gpu.device.queue.onSubmittedWorkDone(),
    seconds,
  );
  renderer.destroy();
  return total;
}

export function pixiParticles(items, seconds) {
  const stage = new Container();
  const particles = new ParticleContainer({
    dynamicProperties: { position: true, vertex: true, color: true },
  });
  const create = ({ y, width: scaleX, height: scaleY, rgb: tint }) =>
    particles.addParticle(new Particle({ texture: Texture.WHITE, y, scaleX, scaleY, tint, alpha: 0.8 }));
  stage.addChild(particles);
  return timePixi(items, seconds, create, stage);
}

export function pixiSprites(items, seconds) {
  const stage = new Container();
  const create = ({ y, width, height, rgb: tint }) =>
    stage.addChild(new Sprite({ texture: Texture.WHITE, y, width, height, tint, alpha: 0.8 }));
  return timePixi(items, seconds, create, stage);
}

export function pixiLabels(items, seconds) {
  const [stage, style] = [new Container(), { fontFamily: 'sans-serif', fontSize: LABEL_SIZE, fill: '#fff' }];
  const create = ({ y, label: text, rgb: tint }) =>
    stage.addChild(new BitmapText({ text, style, y, tint, alpha: 0.8 }));
  return timePixi(items, seconds, create, stage);
}

export async function canvasLabels(items, seconds) {
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  const context = Object.assign(canvas.getContext('2d'), { font: `${LABEL_SIZE}px sans-serif` });
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  const texture = device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage });
  const draw = (frame) => {
    context.clearRect(0, 0, WIDTH, HEIGHT);
    for (const { x, y, css, label } of items) {
      context.fillStyle = css;
      context.fillText(label, x + drift(frame), y);
    }
    // A canvas only records its calls until something reads it.
    device.queue.copyExternalImageToTexture({ source: canvas }, { texture }, [1, 1]);
  };
  const { total } = await timeBatches(
    (run) => run(draw),
    () => device.queue.onSubmittedWorkDone(),
    seconds,
  );
  device.destroy();
  return total;
}
