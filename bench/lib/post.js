/** A plain static server refuses these, and the results then stay on the page. */
export const post = (path, body) => fetch(path, { method: 'POST', body });
