import type { Controls, OrbitOptions } from '../controls.js';
import type { Gpu } from '../gpu.js';
import type { PathTracer } from '../path-tracer.js';
import type { Scene } from '../scene/scene.js';
import type { Frame } from '../window-types.js';
import type { GpuWindow } from '../window.js';
import { samplesOf, settingsOf, type ViewerAttributes } from './attributes.js';
import { Framing, orbitOf, positionOf } from './framing.js';
import { frameBudget } from './shared.js';
import type { Emit, Host, ViewerBlobOptions } from './types.js';

/** Radians a second, as in <model-viewer>. */
const TURN_RATE = Math.PI / 32;

type Viewer = HTMLElement & ViewerAttributes;

/** One loaded model: its tracer, window and controls, kept in step with the element's attributes. @internal */
export class Stage {
  readonly tracer: PathTracer;
  readonly framing: Framing;
  readonly #viewer: Viewer;
  readonly #emit: Emit;
  readonly #window: GpuWindow;
  readonly #controls: Controls<OrbitOptions>;
  #aspect = 1;
  #budget = 0;
  #isNew = true;
  /** While stills are rendered: how many, and whether the animation goes on after the last. */
  #held: { stills: number; plays: boolean } | undefined;

  constructor(
    { viewer, chrome: { canvas }, emit, onPicture }: Host,
    gpu: Gpu,
    tracer: PathTracer,
    onFailure: (error: Error) => void,
  ) {
    this.#viewer = viewer;
    this.#emit = emit;
    this.tracer = tracer;
    this.framing = new Framing(tracer.scene);
    this.#aspect = viewer.clientWidth / viewer.clientHeight || 1;
    this.#window = gpu.createWindow(canvas, { transparent: true, redraw: 'on-demand' });
    this.#controls = this.#window.createOrbitControls(tracer, { enabled: false });
    this.#controls.on('change', () => emit('camera-change', { source: 'user-interaction' }));
    tracer.on('converged', ({ detail }) => emit('converged', detail));
    this.#window.onFrame((frame) => {
      try {
        this.#prepare(frame);
        frame.draw(tracer);
      } catch (error) {
        // A listener may have replaced the model.
        if (!tracer.destroyed) onFailure(error as Error);
      }
      if (!tracer.destroyed && tracer.progress.done > 0) onPicture();
    });
  }

  get scene(): Scene {
    return this.tracer.scene;
  }

  get playing(): boolean {
    return this.#held?.plays ?? this.scene.playing;
  }

  setPlaying(plays: boolean): void {
    if (this.scene.animations.length === 0) return;
    if (this.#held) this.#held.plays = plays;
    else if (plays) this.scene.play();
    else this.scene.pause();
  }

  /** Applies the attributes. What the user or a script has changed since stays, unless `changed` names it. */
  update(changed: (name: keyof ViewerAttributes) => boolean): void {
    const { scene, framing } = this;
    const { cameraControls, disablePan, disableZoom, autoplay, variantName, fieldOfView, cameraOrbit } =
      this.#viewer;
    const settings = Object.entries(settingsOf(this.#viewer));
    const isChanged = (setting: string): boolean =>
      changed(setting === 'shadowCatcher' ? 'shadowIntensity' : (setting as keyof ViewerAttributes));
    this.tracer.set(Object.fromEntries(settings.filter(([setting]) => isChanged(setting))));

    if (changed('variantName')) scene.variant = known(variantName, scene.variants, 'variant') ?? null;
    // A new model keeps its rest pose, unless it is asked for another.
    if (changed('animationName') && (this.#viewer.animationName || !this.#isNew))
      this.#pose(autoplay || this.playing);
    else if (changed('autoplay') && autoplay) this.#pose(true);
    this.#isNew = false;

    const orbit = framing.orbit(cameraOrbit, fieldOfView);
    this.#controls.set({
      enabled: cameraControls,
      pan: !disablePan,
      zoom: !disableZoom,
      minDistance: Math.min(orbit.radius, framing.radius / 20),
      maxDistance: Math.max(orbit.radius, 3 * framing.distance(fieldOfView)),
    });
    if (changed('cameraOrbit') || changed('cameraTarget') || changed('fieldOfView')) {
      const old = this.tracer.camera;
      const target = changed('cameraTarget') ? framing.target(this.#viewer.cameraTarget) : old.target;
      const position = positionOf(changed('cameraOrbit') ? orbit : orbitOf(old.position, old.target), target);
      this.tracer.set({
        camera: { ...old, position, target, fovY: framing.fovY(fieldOfView, this.#aspect) },
      });
      this.#emit('camera-change', { source: 'none' });
    }
  }

  /** A still of what the element shows. An animation waits for it. */
  async toBlob({
    mimeType,
    qualityArgument,
    width,
    height,
    samples,
    signal,
  }: ViewerBlobOptions): Promise<Blob> {
    const { scene, tracer } = this;
    const [across, down] = [this.#viewer.clientWidth || 300, this.#viewer.clientHeight || 150];
    const scale = width ? width / across : height ? height / down : devicePixelRatio;
    const scaled = (side: number): number => Math.max(Math.ceil(side * scale - 0.5), 1);
    const size = {
      width: width ?? scaled(across),
      height: height ?? scaled(down),
    };
    const camera = {
      ...tracer.camera,
      fovY: this.framing.fovY(this.#viewer.fieldOfView, size.width / size.height),
    };
    const held = (this.#held ??= { stills: 0, plays: scene.playing });
    scene.pause();
    held.stills++;
    try {
      const picture = await tracer.render({
        ...size,
        camera,
        samples: samples ?? samplesOf(this.#viewer, 64),
        denoise: true,
        signal,
      });
      return await picture.toBlob(mimeType, qualityArgument);
    } finally {
      if (--held.stills === 0) this.#held = undefined;
      if (!this.#held && held.plays && !scene.destroyed) scene.play();
    }
  }

  destroy(): void {
    for (const part of [this.#window, this.tracer, this.scene]) part.destroy();
  }

  #pose(plays: boolean): void {
    const { scene } = this;
    const names = scene.animations.map(({ name }) => name);
    if (names.length === 0) return;
    const animation = known(this.#viewer.animationName, names, 'animation') ?? 0;
    scene.play(animation, { time: 0, speed: 0 });
    this.setPlaying(plays);
  }

  #prepare({ width, height, time, delta, input }: Frame): void {
    const { tracer } = this;
    if (width / height !== this.#aspect) {
      this.#aspect = width / height;
      tracer.set({
        camera: { ...tracer.camera, fovY: this.framing.fovY(this.#viewer.fieldOfView, this.#aspect) },
      });
    }
    if (this.#viewer.autoRotate) {
      const { camera } = tracer;
      const orbit = orbitOf(camera.position, camera.target);
      if (!input.pointers.some(({ buttons }) => buttons)) orbit.theta -= TURN_RATE * delta;
      tracer.set({ camera: { ...camera, position: positionOf(orbit, camera.target) } });
      this.#emit('camera-change', { source: 'automatic' });
    }
    const budget = tracer.progress.converged ? this.#budget : frameBudget(time);
    if (budget !== this.#budget) tracer.set({ frameBudget: (this.#budget = budget) });
  }
}

/** An attribute may name what only the last model, or the next, has. */
function known(name: string | null, names: string[], kind: string): string | undefined {
  if (name === null || names.includes(name)) return name ?? undefined;
  console.warn(`<rayfront-viewer>: the model has no ${kind} "${name}"; it has [${names.join(', ')}]`);
  return undefined;
}
