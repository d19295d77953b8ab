import { h, statusLine } from '../dom.js';
import { codeBlock } from '../highlight.js';
import { createRotunda } from '../scene/rotunda.js';
import { openStage, samplesText } from '../stage.js';
import '../styles/home.css';

const WAYS_IN = [
  {
    title: 'One tag',
    text: 'A photoreal view of a glTF model, with the attributes that you know from model-viewer.',
    link: ['#/docs/viewer', 'The viewer element'],
    language: 'html',
    code: `<script type="module">
  import 'rayfront/viewer';
</script>
<rayfront-viewer src="chair.glb"
  alt="A chair" camera-controls>
</rayfront-viewer>`,
  },
  {
    title: 'Five lines',
    text: 'Load a scene, edit its materials, and render it live or to a still of any size.',
    link: ['#/docs/path-tracing', 'The path tracer'],
    language: 'js',
    code: `const gpu = await createGpu();
const scene = await gpu.loadScene(url);
const tracer =
  await gpu.createPathTracer({ scene });
const view = gpu.createWindow(canvas);
view.onFrame((f) => f.draw(tracer));`,
  },
  {
    title: 'Your own stages',
    text: 'Ray generation, hit, miss and intersection stages in WGSL, as in Vulkan.',
    link: ['#/editor', 'Try the live editor'],
    language: 'wgsl',
    code: `fn closestHit(
  ray: RtRay, hit: RtHit, tint: vec3f
) {
  rtEmitShadowRay(toSun(hit), tint);
  rtEmitRay(bounce(hit), tint * 0.5);
}`,
  },
];

const wayIn = ({ title, text, link: [href, label], code, language }) =>
  h('section', h('h2', title), h('p', text), codeBlock(code, language), h('a', { href }, `${label} →`));

export default async function ({ signal, show }) {
  const label = 'A gold knot and spheres of glass and lacquer, in a sunlit ring of arches by the sea';
  const [canvas, status] = [h('canvas', { 'aria-label': label }), statusLine('Starting…')];
  const pitch = h(
    'div.pitch',
    h('h1', 'Ray tracing for the web'),
    h('p', 'A programmable ray pipeline and a glTF path tracer, on any GPU that runs WebGPU.'),
    h(
      'div.actions',
      h('a.button.primary', { href: '#/viewer' }, 'Open your model'),
      h('a.button', { href: '#/docs' }, 'Read the docs'),
    ),
  );
  show(
    '',
    h('div.hero', h('div.stage', canvas, status.element), pitch),
    h('div.page.ways', WAYS_IN.map(wayIn)),
  );

  const { gpu, view } = await openStage(canvas, signal, status);
  const tracer = await gpu.createPathTracer(await createRotunda(gpu));
  view.createOrbitControls(tracer, { zoom: false, pan: false });
  view.onFrame((frame) => frame.draw(tracer));
  tracer.on('progress', ({ detail }) =>
    status.say(`Traced live · ${samplesText(detail.samples)} · drag to orbit`),
  );
}
