// Every reference case. An error of at most 1 passes.
import { renderCase } from '../../tests/browser/reference-cases.js';

export async function run({ gpu, data, only, log }) {
  const errors = {};
  for (const [name, description] of Object.entries(await (await fetch(`${data}reference/cases.json`)).json())) {
    if (only.test(name)) errors[name] = (await renderCase(gpu, `${data}reference/`, description)).error;
  }
  await log(errors);
}
