// The manual: README.md and docs/*.md, as HTML whose links lead to the site's routes.
import { Marked } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';
import { EXAMPLES } from './examples.js';
import { highlight } from './highlight.js';

const texts = import.meta.glob(['/README.md', '/docs/*.md'], {
  query: '?raw',
  import: 'default',
  eager: true,
});
const pictures = import.meta.glob('/docs/*.{jpg,png,svg}', { import: 'default', eager: true });

/** The order of the README's table of pages. Those that it does not link follow. */
const READING_ORDER = [
  '/README.md',
  ...Array.from(
    texts['/README.md'].split('## Manual')[1].matchAll(/docs\/[\w-]+\.md/g),
    ([path]) => `/${path}`,
  ),
];
const rank = ({ path }) =>
  READING_ORDER.includes(path) ? READING_ORDER.indexOf(path) : READING_ORDER.length;

export const DOCS = Object.entries(texts)
  .map(([path, text]) => ({
    path,
    name: path === '/README.md' ? 'overview' : path.slice('/docs/'.length, -'.md'.length),
    title: path === '/README.md' ? 'Overview' : text.match(/^# (.+)/m)[1].replace(/[`\\]/g, ''),
  }))
  .sort((a, b) => rank(a) - rank(b));

/** The route that shows a file or folder of the checkout, if there is one. */
function routeOf({ pathname, hash }) {
  const doc = DOCS.find(({ path }) => path === pathname);
  if (doc) return `#/docs/${doc.name}${hash.replace('#', '?section=')}`;
  const [, top, name] = pathname.split('/');
  if (top === 'docs' && !name) return '#/docs';
  if (top === 'examples' && !name) return '#/examples';
  if (top === 'examples' && EXAMPLES.some((example) => example.name === name)) return `#/examples/${name}`;
}

const marked = new Marked(gfmHeadingId(), {
  renderer: { code: ({ text, lang }) => `<pre tabindex="0"><code>${highlight(text, lang)}</code></pre>` },
});

/** It is parsed in a template, where nothing is fetched before its address is mended. */
export function renderDoc({ path }) {
  const { content } = Object.assign(document.createElement('template'), {
    innerHTML: marked.parse(texts[path]),
  });
  const resolve = (address) => new URL(address, `file://${path}`);
  for (const image of content.querySelectorAll('img'))
    image.src = pictures[resolve(image.getAttribute('src')).pathname];
  for (const link of content.querySelectorAll('a')) {
    const url = resolve(link.getAttribute('href'));
    if (url.protocol !== 'file:') continue;
    // Source files are not part of the site.
    if (routeOf(url)) link.href = routeOf(url);
    else link.replaceWith(...link.childNodes);
  }
  for (const code of content.querySelectorAll(':not(a, pre) > code')) {
    const href = code.textContent.startsWith('examples/') && routeOf(resolve(`/${code.textContent}`));
    if (!href) continue;
    const link = Object.assign(document.createElement('a'), { href });
    code.replaceWith(link);
    link.append(code);
  }
  // A phone shows no table head, so a row of several values names them itself.
  for (const cell of content.querySelectorAll('tr:has(td:nth-child(3)) > td'))
    cell.dataset.heading = cell.closest('table').rows[0].cells[cell.cellIndex].textContent;
  return content;
}
