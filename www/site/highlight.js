import { highlightText, languages } from 'prism-code-editor/prism';
import 'prism-code-editor/prism/languages/bash';
import 'prism-code-editor/prism/languages/css';
import 'prism-code-editor/prism/languages/glsl';
import 'prism-code-editor/prism/languages/jsx';
import 'prism-code-editor/prism/languages/markup';
import 'prism-code-editor/prism/languages/typescript';
import 'prism-code-editor/prism/languages/wgsl';
import { h } from './dom.js';
import './styles/code.css';

/** Escaped HTML. `language` is a name or a file extension; an unknown one gives plain text. */
export const highlight = (code, language) => highlightText(code, language in languages ? language : 'text');

export function codeBlock(code, language) {
  const block = h('code');
  block.node.innerHTML = highlight(code, language);
  return h('pre', { tabindex: 0 }, block);
}
