import { inPage, openTab } from '../harness/index.js';

const calling = (action, values) =>
  `(async () => (${action})(await import('/tests/browser/ui-helper.js'), ...${JSON.stringify(values)}))()`;

/** Calls `action(helpers, ...values)` in the shared tab, where `helpers` are the exports of ui-helper.js. */
export const withUi = (action, ...values) => inPage(calling(action, values));

/** The same in a tab of its own, where no memory that earlier tests freed can hide a leak. */
export async function withNewUi(action, ...values) {
  const tab = await openTab();
  const result = await tab.run(calling(action, values));
  await tab.close();
  return result;
}
