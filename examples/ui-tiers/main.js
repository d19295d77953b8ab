import { createGpu } from 'rayfront';

const gpu = await createGpu();
const view = gpu.createWindow(document.querySelector('canvas'), {
  redraw: 'on-demand',
  clearColor: '#151a23',
});
const [items, panel] = [await gpu.createUi(), await gpu.createUi()];

// Tier 1: a pass of your own. It ripples all that was drawn before it.
const ripple = await gpu.createComputePass({
  code: /* wgsl */ `
    #import ui/frame
    var<uniform> wave: vec2f; // the height and the length, in device pixels

    @compute @workgroup_size(8, 8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let shift = wave.x * sin(f32(id.y) / wave.y);
      let left = vec2i(id.xy) + vec2i(i32(floor(shift)), 0);
      rtFrameStore(vec2i(id.xy), mix(rtFrameLoad(left), rtFrameLoad(left + vec2i(1, 0)), fract(shift)));
    }`,
});

// Tier 2: items.
function drawItems({ title, dashed }) {
  const card = { x: 20, y: 20, width: 240, height: 280, radius: 18 };
  items.clear();
  items.shadow({ ...card, blur: 16, offsetY: 6, color: '#000' });
  items.quad({
    ...card,
    gradient: { from: [0, 0], to: [240, 280], stops: ['#5b3df5', '#e0457b', '#ffb347'] },
  });
  items.clip(card);
  items.circle({ x: 220, y: 270, radius: 90, color: '#ffffff40', border: { width: 3, color: '#fff' } });
  items.bezier([40, 250, 110, 60, 150, 320, 235, 110], {
    width: 8,
    cap: 'round',
    dash: dashed ? [1, 14] : [],
  });
  items.text(title, { x: 40, y: 40, size: 34, weight: 700, maxWidth: 200 });
}

// Tier 3: widgets, whose state is ours.
const start = { title: 'Three tiers', dashed: true, height: 3 };
const state = { ...start };
const widgets = panel.createInteraction(view);

view.onFrame((frame) => {
  const area = panel.area({ x: 284, y: 24, width: 176, height: 280 });
  const row = (label, height = 30) => ({ ...area.cutTop(height, 12), label });
  panel.clear();
  state.title = widgets.textField('title', { ...row('Title'), value: state.title, placeholder: 'A title' });
  state.dashed = widgets.checkbox('dashed', { ...row('Dotted curve'), checked: state.dashed });
  widgets.label('ripple', `Ripple: ${state.height.toFixed(1)} px`, row('', 18));
  state.height = widgets.slider('height', { ...row('Ripple'), value: state.height, max: 12 });
  widgets.progressBar('length', { ...row('Length of the title', 8), value: state.title.length, max: 40 });
  if (widgets.button('reset', row('Reset'))) Object.assign(state, start);

  drawItems(state);
  frame.draw(items);
  frame.draw(ripple, { bindings: { wave: [state.height * frame.pixelRatio, 12 * frame.pixelRatio] } });
  frame.draw(panel);
});
