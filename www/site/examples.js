// Every folder of examples/ that has a page.
const pages = import.meta.glob('/examples/*/index.html', { query: '?raw', import: 'default', eager: true });
const pictures = import.meta.glob('/examples/*/expected.png', { import: 'default', eager: true });
const sources = import.meta.glob('/examples/*/*.{html,js,jsx,css,wgsl}', {
  query: '?raw',
  import: 'default',
});

export const EXAMPLES = Object.entries(pages).map(([path, html]) => {
  const name = path.split('/')[2];
  const page = new DOMParser().parseFromString(html, 'text/html');
  return {
    name,
    title: page.title,
    description: page.querySelector('meta[name=description]').content,
    picture: pictures[`/examples/${name}/expected.png`],
  };
});

/** An example's files by name: its main script, the rest of its folder, and what they import from other folders. */
export async function sourcesOf(name) {
  const folder = `/examples/${name}/`;
  const own = Object.keys(sources).filter((path) => path.startsWith(folder));
  const paths = new Set([...own.filter((path) => path.includes('/main.')), ...own]);
  const files = new Map();
  for (const path of paths) {
    const text = await sources[path]();
    files.set(path.replace(folder, '').replace('/examples/', '../'), text);
    for (const [, relative] of text.matchAll(/from '(\.[^']+)'/g)) {
      const imported = new URL(relative, new URL(path, location.href)).pathname;
      if (imported in sources) paths.add(imported);
    }
  }
  return files;
}
