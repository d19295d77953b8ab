import { orbit } from '../../../examples/shared/orbit.js';
import { choice, h, statusLine } from '../dom.js';
import { createRotunda } from '../scene/rotunda.js';
import { openStage, samplesText } from '../stage.js';
import bounces from './bounces.wgsl?raw';
import { createCodeEditor, FILE } from './code.js';
import normals from './normals.wgsl?raw';
import sunlight from './sunlight.wgsl?raw';
import '../styles/editor.css';

const STARTERS = { Sunlight: sunlight, Bounces: bounces, Normals: normals };
const TYPING_PAUSE_MS = 350;
const MAX_SAMPLES = 256;

/** Edits outlast a visit to the docs, and a reload. */
const draftOf = (name) => sessionStorage.getItem(`draft ${name}`) ?? STARTERS[name];

/** Draws the latest stages that compiled. `report` takes each outcome: an error, or nothing. */
async function startPreview(canvas, signal, counter, report) {
  const { gpu, view } = await openStage(canvas, signal, { fail: report });
  const { scene, camera: start } = await createRotunda(gpu);
  const camera = orbit(view, start);
  let [pipeline, latest] = [undefined, 0];

  view.onFrame((frame) => {
    if (!pipeline) return;
    try {
      frame.draw(pipeline, {
        tlas: scene.tlas,
        bindings: { camera: camera() },
        accumulate: true,
        maxSamples: MAX_SAMPLES,
      });
      counter.say(samplesText(pipeline.samples));
    } catch (error) {
      report(error);
    }
  });

  return async (code) => {
    const turn = ++latest;
    try {
      const compiled = await gpu.createRayPipeline({ code, file: FILE, maxDepth: 6 });
      if (turn !== latest) return compiled.destroy();
      pipeline?.destroy();
      pipeline = compiled;
      report();
      view.requestFrame();
    } catch (error) {
      if (turn === latest) report(error);
    }
  };
}

export default async function ({ signal, show }) {
  const [canvas, counter] = [h('canvas', { 'aria-label': 'What the stages draw' }), statusLine('Starting…')];
  const [source, outcome] = [h('div.source'), statusLine()];
  const starter = choice('Starting point', Object.keys(STARTERS), (name) => (editor.value = draftOf(name)));
  const tools = h(
    'div.toolbar',
    starter,
    h('button', { on: { click: () => (editor.value = STARTERS[starter.node.value]) } }, 'Reset'),
    h('a', { href: '#/docs/ray-pipeline' }, 'How to write stages'),
  );
  const side = h('section.side', tools, source, outcome.element);
  show('Editor', h('div.split.editor', h('div.stage', canvas, counter.element), side));

  const preview = startPreview(canvas, signal, counter, report);
  let timer;
  const editor = createCodeEditor(source, draftOf(starter.node.value), (code) => {
    sessionStorage.setItem(`draft ${starter.node.value}`, code);
    clearTimeout(timer);
    // A preview that failed to start has already said why.
    timer = setTimeout(() => preview.then(update, () => {}), TYPING_PAUSE_MS);
  });
  function update(compile) {
    if (signal.aborted) return;
    outcome.say('Compiling…');
    compile(editor.value);
  }
  function report(error) {
    const goThere = editor.mark(error?.message);
    if (error) outcome.fail(error);
    else outcome.say('Compiled');
    if (goThere) outcome.element.append(h('button', { on: { click: goThere } }, 'Go to the line'));
  }
  update(await preview);
}
