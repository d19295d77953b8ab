import { createDom } from 'rayfront';

export const dom = await createDom();

/** `h('a.button.primary', { href, on: { click } }, 'Text')`: a tag with classes, optional attributes, and children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const { on, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length > 0) attributes.class = classes.join(' ');
  return dom.create(tag, { attributes, on, children: rest.flat() });
}

/** A labelled menu of names. */
export function choice(label, names, change) {
  const select = h(
    'select',
    { 'aria-label': label, on: { change: () => change?.(select.node.value) } },
    names.map((name) => h('option', name)),
  );
  return select;
}

/** A line of text that screen readers announce. */
export function statusLine(text = '') {
  const element = h('p.status', { role: 'status' }, text);
  const show = (text, kind) => void element.set({ text, attributes: { class: kind } });
  return {
    element,
    say: (text) => show(text, 'status'),
    fail: (error) => show(error.message, 'status error'),
  };
}
