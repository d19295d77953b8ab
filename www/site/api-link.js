// Links TypeDoc's pages back to the site. Its own links must be absolute, and the site runs from any path.
const link = document.createElement('a');
link.href = `${document.documentElement.dataset.base}../index.html#/docs`;
link.textContent = 'Manual';
link.style.marginRight = '1rem';
document.querySelector('#tsd-toolbar-links').before(link);
