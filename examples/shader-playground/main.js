import { reflect, translate } from 'rayfront/shader';

const [from, stage, to, source, result] = ['from', 'stage', 'to', 'source', 'result'].map((id) =>
  document.getElementById(id),
);

source.value = `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Particles { vec4 positions[]; };
layout(push_constant) uniform Step { vec4 velocity; float seconds; } step;

void main() {
    positions[gl_GlobalInvocationID.x] += step.velocity * step.seconds;
}
`;

async function convert() {
  const options = { from: from.value, stage: stage.value };
  if (to.value === 'reflection') return JSON.stringify(await reflect(source.value, options), null, 2);
  const output = await translate(source.value, { ...options, to: to.value });
  if (typeof output === 'string') return output;
  return Array.from(output, (word) => word.toString(16).padStart(8, '0')).join('\n');
}

async function update() {
  try {
    result.textContent = await convert();
    result.className = '';
  } catch (error) {
    result.textContent = error.message;
    result.className = 'error';
  }
}

addEventListener('input', update);
await update();
