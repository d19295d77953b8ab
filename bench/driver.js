// Runs each `?run=suite:key=value` in a frame of its own, so that none inherits another's memory.
// It reports by POST: /log for progress, /file/NAME for results, and /done, with the failures, at the end.
import { post } from './lib/post.js';
import { markdown } from './lib/table.js';

function runInFrame(run) {
  const frame = document.createElement('iframe');
  frame.style = 'position: fixed; inset: 0; width: 1920px; height: 1080px; border: 0';
  frame.src = `suite.html?${new URLSearchParams({ run })}`;
  document.body.append(frame);
  return new Promise((resolve) => {
    addEventListener('message', ({ data }) => resolve(data), { once: true });
  }).finally(() => frame.remove());
}

const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
const { vendor, architecture, description } = adapter?.info ?? {};
const gpu = adapter ? [vendor, architecture, description].filter(Boolean).join(' ') : 'none';
const results = { gpu, browser: navigator.userAgent, date: new Date().toISOString(), runs: [] };
await post('/log', `GPU: ${gpu}`);

for (const run of new URLSearchParams(location.search).getAll('run')) {
  results.runs.push({ run, ...(await runInFrame(run)) });
  document.querySelector('pre').textContent = markdown(results);
  await post('/file/results.json', JSON.stringify(results, null, 1));
}
await post('/file/results.md', markdown(results));
const failures = results.runs.filter(({ error }) => error).map(({ run, error }) => `${run}: ${error}`);
await post('/done', failures.join('\n'));
