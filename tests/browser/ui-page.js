import { inPage } from '../harness/index.js';

/** Calls `action(helpers, ...values)` in the shared tab, where `helpers` are the exports of ui-helper.js. */
export function withUi(action, ...values) {
  const helpers = "await import('/tests/browser/ui-helper.js')";
  return inPage(`(async () => (${action})(${helpers}, ...${JSON.stringify(values)}))()`);
}
