import { h } from '../dom.js';
import { DOCS, renderDoc } from '../markdown.js';
import '../styles/docs.css';

export default function ({ params, query, show }) {
  const doc = params.name ? DOCS.find(({ name }) => name === params.name) : DOCS[0];
  if (!doc) throw new Error(`The docs have no page named "${params.name}".`);

  const article = h('article');
  article.node.append(renderDoc(doc));
  const pages = DOCS.map(({ name, title }) =>
    h('a', { href: `#/docs/${name}`, 'aria-current': name === doc.name ? 'page' : null }, title),
  );
  const sections = article
    .findAll('h2')
    .map((heading) => h('a', { href: `#/docs/${doc.name}?section=${heading.node.id}` }, heading.text));
  const reference = h('a.reference', { href: 'api/index.html' }, 'API reference');
  show(
    doc.title,
    h(
      'div.docs',
      h('nav.pages', { 'aria-label': 'Docs' }, pages, reference),
      article,
      h('nav.sections', { 'aria-label': 'On this page' }, sections),
    ),
  );
  pages[DOCS.indexOf(doc)].node.scrollIntoView({ block: 'nearest', inline: 'center' });
  document.getElementById(query.get('section'))?.scrollIntoView();
}
