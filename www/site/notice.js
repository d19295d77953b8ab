import './styles/notice.css';

const NO_WEBGPU =
  'This browser cannot run WebGPU here. Try an up-to-date Chrome, Edge, Safari or Firefox, with hardware ' +
  'acceleration on. The docs and the source of the examples work without it.';

/** A failure, in words for a visitor. The examples' pages use it too, so it loads no wasm. */
export function notice(error) {
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const box = Object.assign(document.createElement('div'), { className: 'notice', role: 'alert' });
  if (error.code === 'no-webgpu') box.append(element('strong', 'WebGPU is missing'), element('p', NO_WEBGPU));
  box.append(element(error.code === 'no-webgpu' ? 'small' : 'p', error.message));
  return box;
}
