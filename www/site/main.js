import { createRouter } from 'rayfront';
import { dom, h } from './dom.js';
import { notice } from './notice.js';

const main = dom.find('main');

/**
 * A page is a module whose default export takes the route and `{ show(title, ...children) }`. What it throws is
 * shown in its `.stage`, or in its place.
 */
const page = (load) => async (route) => {
  const show = (title, ...children) => {
    route.signal.throwIfAborted();
    document.title = title ? `${title} · Rayfront` : 'Rayfront';
    main.set({ children });
    scrollTo(0, 0);
  };
  for (const link of dom.findAll('header nav a')) {
    const isCurrent = `#${route.path}`.startsWith(link.attribute('href'));
    link.set({ attributes: { 'aria-current': isCurrent ? 'page' : null } });
  }
  main.set({ children: [] });
  try {
    await (await load()).default({ ...route, show });
  } catch (error) {
    if (route.signal.aborted) return;
    const stage = main.find('.stage');
    if (stage) stage.set({ children: [dom.wrap(notice(error))] });
    else show('Not available', h('div.page', dom.wrap(notice(error))));
  }
};

await createRouter({
  '/': page(() => import('./pages/home.js')),
  '/examples': page(() => import('./pages/gallery.js')),
  '/examples/:name': page(() => import('./pages/example.js')),
  '/viewer': page(() => import('./viewer/page.js')),
  '/editor': page(() => import('./editor/page.js')),
  '/benchmark': page(() => import('./benchmark/page.js')),
  '/docs': page(() => import('./pages/docs.js')),
  '/docs/:name': page(() => import('./pages/docs.js')),
  '*': page(() => Promise.reject(new Error('There is no such page.'))),
});
