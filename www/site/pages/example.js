import { h } from '../dom.js';
import { EXAMPLES, sourcesOf } from '../examples.js';
import { codeBlock } from '../highlight.js';
import '../styles/examples.css';

function sourceTabs(files) {
  const code = h('div.source');
  const open = (name) => {
    for (const tab of tabs) tab.set({ attributes: { 'aria-pressed': String(tab.text === name) } });
    code.set({ children: [codeBlock(files.get(name), name.split('.').at(-1))] });
  };
  const tabs = [...files.keys()].map((name) => h('button', { on: { click: () => open(name) } }, name));
  open(tabs[0].text);
  return [h('div.tabs', { role: 'group', 'aria-label': 'Source files' }, tabs), code];
}

export default async function ({ params, show }) {
  const example = EXAMPLES.find(({ name }) => name === params.name);
  if (!example) throw new Error(`There is no example named "${params.name}".`);
  const { name, title, description } = example;
  const url = `examples/${name}/index.html`;
  const about = h(
    'div.about',
    h('h1', title),
    h('p', description, ' ', h('a', { href: url, target: '_blank' }, 'Open it alone')),
  );
  show(
    title,
    h(
      'div.split',
      h('div.stage', h('iframe', { src: url, title })),
      h('section.side', about, sourceTabs(await sourcesOf(name))),
    ),
  );
}
