import { h } from '../dom.js';
import { EXAMPLES } from '../examples.js';
import '../styles/examples.css';

const card = ({ name, title, description, picture }) =>
  h(
    'a.card',
    { href: `#/examples/${name}` },
    h('img', { src: picture, alt: '', loading: 'lazy' }),
    h('h2', title),
    h('p', description),
  );

export default function ({ show }) {
  const lead = 'Each one is a small page of its own. Open it to see it run beside its source.';
  show(
    'Examples',
    h('div.page', h('h1', 'Examples'), h('p.lead', lead), h('div.gallery', EXAMPLES.map(card))),
  );
}
