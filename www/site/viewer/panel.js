// The viewer's controls, drawn over the picture by the compute UI.
import { samplesText } from '../stage.js';
import { Columns } from './columns.js';

/** On a narrower stage, the settings start hidden. */
const ROOMY = 700;
const LOOK = { size: 13, colors: { accent: '#ffb454' } };
const TONE_MAPS = { neutral: 'Neutral', agx: 'AgX', aces: 'ACES', none: 'None' };

const after = (list, value) => list[(list.indexOf(value) + 1) % list.length];

export class Panel {
  #ui;
  #view;
  #tracer;
  #widgets;
  #controls;
  #columns = new Columns();
  #state = {
    isAuto: true,
    stops: 0,
    rotation: 0,
    bounces: 8,
    log2Samples: 10,
    toneMapping: 'neutral',
    denoise: true,
    isTransparent: false,
    hasFloor: false,
  };
  #applied;
  #isOpen;
  #isPlaying = false;
  #camera;
  #ownCamera;

  constructor(ui, view, tracer) {
    [this.#ui, this.#view, this.#tracer] = [ui, view, tracer];
    this.#widgets = ui.createInteraction(view);
    this.#controls = view.createOrbitControls(tracer);
    this.#isOpen = view.canvas.clientWidth > ROOMY;
    this.#ownCamera = tracer.camera;
    // The counter is drawn before the tracer, so its last value takes one more frame.
    tracer.on('converged', () => view.requestFrame());
  }

  sceneChanged() {
    [this.#isPlaying, this.#camera, this.#ownCamera] = [false, undefined, null];
  }

  /** The options of a still that matches the live view. */
  still() {
    this.#setPlaying(false);
    const { width, height } = this.#view.size;
    return { width, height, camera: this.#tracer.camera, ...this.#settings() };
  }

  /** Takes the input, passes changes to the tracer, and fills the UI. */
  update(frame) {
    const [ui, widgets] = [this.#ui, this.#widgets];
    const glass = { ...this.#columns.begin(frame), radius: 12 };
    ui.clear();
    ui.blur({ ...glass, blur: 12 });
    ui.quad({ ...glass, color: '#121317c4', border: { width: 1, color: '#ffffff26' } });
    widgets.region('glass', glass);

    this.#counter();
    if (this.#isOpen) {
      this.#pictureRows();
      this.#sceneRows(this.#tracer.scene);
    }
    if (this.#columns.end()) this.#view.requestFrame();

    this.#controls.set({ enabled: !widgets.hasPointer });
    const settings = this.#settings();
    if (JSON.stringify(settings) !== this.#applied) this.#tracer.set(settings);
    this.#applied = JSON.stringify(settings);
  }

  #row(height, space) {
    return { ...this.#columns.row(height, space), ...LOOK };
  }

  #settings() {
    const { isAuto, stops, rotation, bounces, log2Samples, toneMapping, denoise, isTransparent, hasFloor } =
      this.#state;
    return {
      exposure: isAuto ? 'auto' : 2 ** stops,
      environmentRotation: rotation,
      maxBounces: bounces,
      samples: 2 ** log2Samples,
      background: isTransparent ? 'transparent' : 'environment',
      shadowCatcher: hasFloor,
      toneMapping,
      denoise,
    };
  }

  #counter() {
    const { samples, done, total } = this.#tracer.progress;
    const row = this.#row(28);
    const toggle = {
      ...row,
      x: row.x + row.width - 76,
      width: 76,
      label: this.#isOpen ? 'Hide' : 'Settings',
    };
    this.#widgets.label('counter', samplesText(samples), {
      ...row,
      width: row.width - 80,
      size: 14,
      weight: 700,
    });
    if (this.#widgets.button('toggle', toggle)) this.#isOpen = !this.#isOpen;
    this.#widgets.progressBar('progress', {
      ...this.#row(4, 4),
      label: 'Progress',
      value: done,
      max: total || 1,
    });
  }

  #pictureRows() {
    const state = this.#state;
    const { stops } = state;
    this.#slider('log2Samples', 'Samples', 2 ** state.log2Samples, { min: 0, max: 14, step: 1 });
    this.#slider('bounces', 'Bounces', state.bounces, { min: 1, max: 32, step: 1 });
    this.#slider('rotation', 'Sky rotation', `${state.rotation}°`, { min: 0, max: 360, step: 1 });
    const exposure = state.isAuto ? 'auto' : `${stops.toFixed(1)} stops`;
    this.#slider('stops', 'Exposure', exposure, { min: -12, max: 12, step: 0.1 });
    if (state.stops !== stops) state.isAuto = false;
    this.#checkbox('isAuto', 'Automatic exposure');
    this.#checkbox('denoise', 'Denoise');
    this.#checkbox('isTransparent', 'Transparent background');
    this.#checkbox('hasFloor', 'Floor shadow');
    if (this.#button('tone map', `Tone map: ${TONE_MAPS[state.toneMapping]}`))
      state.toneMapping = after(Object.keys(TONE_MAPS), state.toneMapping);
  }

  /** Rows for what this model has. */
  #sceneRows(scene) {
    const { variants, animations, cameras } = scene;
    if (variants.length > 0 && this.#button('variant', `Variant: ${scene.variant ?? 'default'}`))
      scene.variant = after([null, ...variants], scene.variant);
    if (animations.length > 0 && this.#button('play', this.#isPlaying ? 'Pause' : 'Play'))
      this.#setPlaying(!this.#isPlaying);
    if (cameras.length > 0 && this.#button('camera', "The file's next camera")) {
      this.#camera = after([...cameras.keys()], this.#camera);
      this.#tracer.set({ camera: cameras[this.#camera] });
    }
    if (this.#button('reset', 'Reset the camera')) this.#tracer.set({ camera: this.#ownCamera });
  }

  #setPlaying(isPlaying) {
    const { scene } = this.#tracer;
    if (isPlaying) scene.play(scene.animations[0].name);
    else if (this.#isPlaying) scene.pause();
    this.#isPlaying = isPlaying;
  }

  #slider(name, label, shown, range) {
    const row = this.#row(38, 1);
    const caption = { ...row, height: 16 };
    this.#ui.label(label, { ...caption, color: '#c9c6c2' });
    this.#ui.label(String(shown), { ...caption, align: 'right' });
    this.#state[name] = this.#widgets.slider(name, {
      ...row,
      y: row.y + 16,
      height: 22,
      ...range,
      label,
      value: this.#state[name],
    });
  }

  #checkbox(name, label) {
    this.#state[name] = this.#widgets.checkbox(name, { ...this.#row(20), label, checked: this.#state[name] });
  }

  #button(id, label) {
    return this.#widgets.button(id, { ...this.#row(26, 2), label });
  }
}
