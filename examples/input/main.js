import { createGpu } from 'rayfront';

const gpu = await createGpu();
const view = gpu.createWindow(document.querySelector('canvas'), { clearColor: '#1d2b3a' });
const { input } = view;

const actions = { jump: ['Space', 'GamepadA'], fire: ['MouseLeft', 'Touch', 'Pen', 'GamepadRightTrigger'] };
input.bind(actions);
input.set({ capture: true });
input.startText({ x: 24, y: 80 });

const recent = [];
const types = 'keydown keyup text composition pointerdown pointerup wheel drop paste action gamepadconnected';
for (const type of types.split(' ')) {
  input.on(type, ({ detail }) => {
    const brief = (key, value) => (key === 'native' ? undefined : value instanceof File ? value.name : value);
    recent.unshift(`${type} ${JSON.stringify(detail, brief)}`);
    document.getElementById('events').textContent = recent.join('\n');
    recent.splice(12);
  });
}

view.onFrame(() => {
  if (input.pressed('jump')) void input.rumble({ seconds: 0.1 });
  document.getElementById('state').textContent = [
    ...Object.keys(actions).map((name) => `${name}: ${input.value(name).toFixed(2)}`),
    ...input.pointers.map(
      ({ type, x, y, pressure }) => `${type}: ${x.toFixed()}, ${y.toFixed()}, pressure ${pressure}`,
    ),
    ...input.gamepads.map(({ id, axes }) => `${id}: ${axes.map((axis) => axis.toFixed(2)).join(', ')}`),
  ].join('\n');
});
