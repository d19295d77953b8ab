import { createDom, createRouter } from 'rayfront';

const planets = { Mercury: 88, Venus: 225, Earth: 365, Mars: 687 };

const dom = await createDom();
const link = (text, path) => dom.create('a', { text, attributes: { href: `#${path}` } });
const show = (title, ...children) =>
  dom.find('article').set({ children: [dom.create('h1', { text: title }), ...children] });

dom.find('nav').append(link('Planets', '/'), link('Clock', '/clock'), link('Nowhere', '/no/where'));

await createRouter({
  '/': () => {
    const items = Object.keys(planets).map((name) => dom.create('li').append(link(name, `/planet/${name}`)));
    show('Planets', dom.create('ul', { children: items }));
  },

  '/planet/:name': ({ params: { name }, query, router }) => {
    if (!Object.hasOwn(planets, name)) return router.replace('/');
    const inHours = query.get('unit') === 'hours';
    const year = inHours ? `${planets[name] * 24} hours` : `${planets[name]} days`;
    const other = inHours ? 'days' : 'hours';
    show(name, `A year takes ${year}. `, link(`In ${other}`, `/planet/${name}?unit=${other}`));
  },

  '/clock': () => {
    const tick = () => show('Clock', new Date().toLocaleTimeString());
    const timer = setInterval(tick, 1000);
    tick();
    // Runs on leaving the route.
    return () => clearInterval(timer);
  },

  '*': ({ path }) => show('Not found', `There is nothing at ${path}.`),
});
