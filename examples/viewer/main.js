import 'rayfront/viewer';
import { vaseUrl } from '../shared/vase.js';

const viewer = document.querySelector('rayfront-viewer');
const finishes = document.querySelector('select');

// With a file of your own, src="model.glb" on the tag is all that it takes.
viewer.src = vaseUrl();

viewer.addEventListener('load', () =>
  finishes.replaceChildren(...viewer.availableVariants.map((name) => new Option(name))),
);
finishes.addEventListener('change', () => (viewer.variantName = finishes.value));

document.querySelector('button').addEventListener('click', async () => {
  const href = URL.createObjectURL(await viewer.toBlob());
  Object.assign(document.createElement('a'), { href, download: 'vase.png' }).click();
  URL.revokeObjectURL(href);
});
