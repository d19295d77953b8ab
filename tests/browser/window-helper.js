import { openTab } from '../harness/index.js';

/**
 * A tab that shows `html`, with the globals `gpu`, and `view`: a window on its canvas. `log` collects the input
 * events named in `record`, and `tab.logged()` empties it.
 */
export async function openWindow(
  t,
  { html = '<canvas width="200" height="100"></canvas>', options, record = '', ...tabOptions } = {},
) {
  const tab = await openTab(tabOptions);
  t.after(() => tab.close());
  await tab.run(
    async ([html, options, types]) => {
      document.body.innerHTML = html;
      const gpu = await harness.gpu();
      const view = gpu.createWindow(document.querySelector('canvas'), options);
      const log = [];
      for (const type of types)
        view.input.on(type, ({ detail }) => log.push({ ...detail, native: null, event: type }));
      Object.assign(globalThis, { gpu, view, log });
      await harness.frames(3);
    },
    [html, options, record.split(' ')],
  );
  tab.logged = async (...keys) => {
    const events = await tab.run(() => harness.frames(2).then(() => globalThis.log.splice(0)));
    return events.map((event) => ['event', ...keys].flatMap((key) => event[key] ?? []).join(' '));
  };
  tab.cdp = await tab.page.context().newCDPSession(tab.page);
  /** Playwright's does not wait for the page to get the event. */
  tab.wheel = async (dy) => {
    await tab.run(() => {
      globalThis.wheeled = new Promise((resolve) =>
        addEventListener('wheel', () => resolve(), { once: true }),
      );
    });
    await tab.page.mouse.wheel(0, dy);
    await tab.run(() => globalThis.wheeled);
  };
  /** Fingers are `[x, y]`, numbered by their place in the list. */
  tab.touch = (type, ...fingers) =>
    tab.cdp.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
    });
  return tab;
}
