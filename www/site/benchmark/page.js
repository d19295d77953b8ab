import { choice, h, statusLine } from '../dom.js';
import { gpuUntil } from '../stage.js';
import { SIZES, WORKLOADS } from './workloads.js';
import '../styles/benchmark.css';

const LEAD =
  'Five workloads, timed on your GPU. Keep this tab in front while they run. Nothing is sent anywhere.';

async function describeAdapter(signal) {
  const gpu = await gpuUntil(signal);
  const { adapter } = gpu.info;
  gpu.destroy();
  const name = [adapter.vendor, adapter.architecture, adapter.description].filter(Boolean).join(' ');
  return { name: name || 'an unnamed GPU', isSoftware: adapter.isSoftware };
}

/** On a gpu of its own, so that no workload runs in the memory of another. */
async function measure(workload, size, signal) {
  const gpu = await gpuUntil(signal);
  // A destroyed window draws no more frames, so work that waits for one would never end.
  const stopped = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  try {
    return await Promise.race([workload.run(gpu, size), stopped]);
  } finally {
    gpu.destroy();
  }
}

function resultRow(workload) {
  const [work, value] = [h('p'), h('output')];
  const show = (text, state) => value.set({ text, attributes: { class: state } });
  return {
    element: h(
      'li',
      h('div', h('h2', workload.name), work),
      h('div.result', value, h('small', workload.unit)),
    ),
    reset(size) {
      work.set({ text: workload.work(size) });
      show('–', 'waiting');
    },
    async run(size, signal) {
      show('…', 'running');
      try {
        const result = await measure(workload, size, signal);
        show(result.toLocaleString('en', { maximumSignificantDigits: 3 }), 'done');
      } catch (error) {
        if (signal.aborted) this.reset(size);
        else show(error.message, 'error');
      }
    },
  };
}

export default async function ({ signal, show }) {
  const [rows, status] = [WORKLOADS.map(resultRow), statusLine()];
  const size = () => SIZES[sizes.node.value];
  const reset = () => rows.forEach((row) => row.reset(size()));
  const sizes = choice('Size', Object.keys(SIZES), reset);

  let job;
  async function click() {
    if (job) return job.abort();
    job = new AbortController();
    const stop = AbortSignal.any([job.signal, signal]);
    button.set({ text: 'Stop' });
    sizes.node.disabled = true;
    reset();
    for (const row of rows) if (!stop.aborted) await row.run(size(), stop);
    job = undefined;
    button.set({ text: 'Run' });
    sizes.node.disabled = false;
  }
  const button = h('button.primary', { on: { click } }, 'Run');

  const adapter = await describeAdapter(signal);
  if (adapter.isSoftware) sizes.node.value = 'Tiny';
  status.say(adapter.isSoftware ? `On ${adapter.name}, which is software and no GPU` : `On ${adapter.name}`);
  reset();
  show(
    'Benchmark',
    h(
      'div.page.benchmark',
      h('h1', 'Benchmark'),
      h('p.lead', LEAD),
      h('div.toolbar', button, sizes, status.element),
      h(
        'ul',
        rows.map((row) => row.element),
      ),
    ),
  );
}
