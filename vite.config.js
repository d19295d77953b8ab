// The demo site and the examples, on the package as it was built in dist/.
import { defineConfig } from 'vite';

/** The root is the checkout, so that the examples are pages too; this puts the site's own page at `/`. */
const homePage = {
  name: 'home-page',
  configureServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      if (request.url === '/favicon.ico') return response.writeHead(204).end();
      request.url = request.url.replace(/^\/(?=\?|$)/, '/www/site/index.html');
      next();
    });
  },
};

export default defineConfig({
  appType: 'mpa',
  plugins: [homePage],
  optimizeDeps: { entries: ['www/site/index.html', 'examples/*/index.html'] },
  server: { watch: { ignored: ['**/target/**'] } },
});
