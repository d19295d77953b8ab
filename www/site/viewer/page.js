import { h, statusLine } from '../dom.js';
import { createRotunda } from '../scene/rotunda.js';
import { openStage } from '../stage.js';
import { Files } from './files.js';
import { Panel } from './panel.js';
import '../styles/viewer.css';

const HINT = 'Drop a glTF model or its folder, or an .hdr or .exr sky. Your files stay on this device.';
const FORMATS = { png: 'image/png', exr: 'image/x-exr' };

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h('a', { href, download: name }).node.click();
  URL.revokeObjectURL(href);
}

/** A button that renders a picture and saves it, and cancels that while it runs. */
function exportButton(extension, { render, name, status }) {
  const label = `Save ${extension.toUpperCase()}`;
  let job;
  async function click() {
    if (job) return job.abort();
    job = new AbortController();
    button.set({ text: 'Cancel' });
    status.say('Rendering…');
    try {
      const onProgress = ({ done, total }) => status.say(`Rendering… ${Math.floor((100 * done) / total)}%`);
      const [file, picture] = [`${name()}.${extension}`, await render({ signal: job.signal, onProgress })];
      download(await picture.toBlob(FORMATS[extension]), file);
      status.say(`Saved ${file}, ${picture.width} × ${picture.height}`);
    } catch (error) {
      if (job.signal.aborted) status.say('Cancelled');
      else status.fail(error);
    }
    job = undefined;
    button.set({ text: label });
  }
  const button = h('button', { on: { click } }, label);
  return button;
}

/** Without this, the browser would leave the page to show a dropped file. */
function acceptDrops(zone, open) {
  const hover = (isOver) => zone.node.classList.toggle('dropping', isOver);
  zone.on('dragleave', () => hover(false));
  zone.on('dragover', (event) => {
    event.preventDefault();
    hover(true);
  });
  zone.on('drop', (event) => {
    event.preventDefault();
    hover(false);
    open(event.dataTransfer);
  });
}

export default async function ({ signal, show }) {
  const [canvas, status] = [h('canvas', { 'aria-label': 'The path-traced model' }), statusLine('Starting…')];
  const toolbar = h('div.toolbar', status.element);
  const page = h('div.viewer', h('div.stage', canvas), toolbar);
  let openDrop = () => status.say('Still starting. Drop it again in a moment.');
  acceptDrops(page, (drop) => openDrop(drop));
  show('Viewer', page);

  // The panel's text needs every pixel, and the tracer lowers its own resolution where it must.
  const { gpu, view } = await openStage(canvas, signal, status, { pixelRatio: null, transparent: true });
  const [rotunda, ui] = await Promise.all([createRotunda(gpu), gpu.createUi()]);
  const tracer = await gpu.createPathTracer(rotunda);
  const panel = new Panel(ui, view, tracer);
  const files = new Files(gpu, tracer, rotunda.environment, status, () => panel.sceneChanged());
  openDrop = (drop) => files.open(drop.files, drop);
  view.onFrame((frame) => {
    panel.update(frame);
    frame.draw(tracer);
    frame.draw(ui);
  });

  const picker = h('input', { type: 'file', multiple: true, hidden: true });
  picker.on('change', () => {
    files.open([...picker.node.files]);
    picker.node.value = '';
  });
  const output = {
    status,
    name: () => files.name,
    render: (task) => tracer.render({ ...panel.still(), ...task }),
  };
  toolbar.append(
    picker,
    h('button.primary', { on: { click: () => picker.node.click() } }, 'Open…'),
    ...Object.keys(FORMATS).map((extension) => exportButton(extension, output)),
  );
  status.say(HINT);
}
