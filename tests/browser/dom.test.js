import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage, openTab } from '../harness/index.js';

test('elements are created, found, styled, clicked and removed', async () => {
  const tab = await openTab();
  await tab.run(async () => {
    const dom = (globalThis.dom = await rayfront.createDom());
    const button = dom.create('button', {
      text: 0,
      attributes: { id: 'count', disabled: false, autofocus: true },
      style: { fontSize: '20px', '--myColor': 'red', color: 'var(--myColor)' },
    });
    globalThis.stopCounting = button.on('click', () => button.set({ text: Number(button.text) + 1 }));
    dom.body.append(dom.create('p', { children: ['Clicks: ', null, button] }));
  });
  await tab.page.dblclick('#count');
  await tab.run(() => globalThis.stopCounting());
  await tab.page.click('#count');
  const seen = await tab.run(() => {
    const { dom } = globalThis;
    const button = dom.find('p').find('button');
    const { fontSize, color } = getComputedStyle(button.node);
    const before = [
      dom.find('p').text,
      fontSize,
      color,
      button.attribute('autofocus'),
      button.attribute('disabled'),
    ];
    button.remove();
    return [...before, dom.find('#count'), dom.findAll('p, body').length];
  });
  assert.deepEqual(seen, ['Clicks: 2', '20px', 'rgb(255, 0, 0)', '', null, null, 2]);
  await tab.close();
});

test('text stays text', async () => {
  const { made, codes } = await inPage(async () => {
    const dom = await rayfront.createDom();
    const markup = '<b>bold</b>';
    const { node } = dom.create('div', { text: markup, attributes: { title: markup } }).append(markup);
    const refused = [
      () => dom.create('SCRIPT'),
      () => dom.create('a', { attributes: { onClick: 'void 0' } }),
      () => dom.create('a', { attributes: { href: ' Java\tScript:void 0' } }),
      () => dom.create('iframe', { attributes: { srcdoc: markup } }),
      () => dom.create('<div>'),
      () => dom.find('p >'),
    ];
    const failures = await Promise.all(refused.map(harness.failure));
    return { made: [node.childElementCount, node.textContent], codes: failures.map(({ code }) => code) };
  });
  assert.deepEqual(made, [0, '<b>bold</b><b>bold</b>']);
  assert.deepEqual(codes, [...Array(4).fill('not-allowed'), 'invalid-argument', 'invalid-argument']);
});
