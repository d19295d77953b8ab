// Lists the examples by the titles and descriptions of their pages.
import { createDom } from 'rayfront';

const pages = import.meta.glob('/examples/*/index.html', { query: '?raw', import: 'default', eager: true });
const pictures = import.meta.glob('/examples/*/expected.png', { import: 'default', eager: true });

const dom = await createDom();
for (const [path, html] of Object.entries(pages)) {
  const page = new DOMParser().parseFromString(html, 'text/html');
  const href = path.replace('index.html', '');
  const src = pictures[`${href}expected.png`];
  const picture = src && dom.create('img', { attributes: { src, alt: '' } });
  const link = dom.create('a', { attributes: { href }, children: [picture, page.title] });
  const description = dom.create('p', { text: page.querySelector('[name=description]').content });
  dom.find('#examples').append(dom.create('li', { children: [link, description] }));
}
