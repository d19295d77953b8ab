// Runs one file of suites/, whose default export takes `{ params, report, save }`.
import { post } from './lib/post.js';

const [name, ...pairs] = new URLSearchParams(location.search).get('run').split(':');
const params = Object.fromEntries(pairs.map((pair) => pair.split('=')));
const tables = {};

/** Adds a row to a table. Its keys are the column headings. */
function report(table, row) {
  (tables[table] ??= []).push(row);
  const short = (_, value) => (typeof value === 'number' ? +value.toPrecision(4) : value);
  return post('/log', `${table} ${JSON.stringify(row, short)}`);
}

const save = (file, body) => post(`/file/${file}`, body);

try {
  const suite = await import(new URL(`suites/${name}.js`, location.href));
  await suite.default({ params, report, save });
  parent.postMessage({ tables });
} catch (error) {
  parent.postMessage({ tables, error: String(error?.stack ?? error) });
}
