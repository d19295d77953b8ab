import { createEditor } from 'prism-code-editor';
import { defaultKeymap, editHistory, editorCommands } from 'prism-code-editor/commands';
import 'prism-code-editor/languages/wgsl';
import 'prism-code-editor/layout.css';
import 'prism-code-editor/prism/languages/wgsl';
import '../styles/code.css';

/** What errors call the text. */
export const FILE = 'stages.wgsl';
const PLACE = /^stages\.wgsl:(\d+):(\d+): (.*)/;

/** A WGSL editor in `parent` that can show an error at its line. */
export function createCodeEditor(parent, value, onChange) {
  const options = { language: 'wgsl', value, lineNumbers: true, tabSize: 2, wordWrap: true };
  const editor = createEditor(parent.node, options, editorCommands(defaultKeymap), editHistory());
  editor.textarea.ariaLabel = 'Ray stages in WGSL';
  editor.on('update', onChange);
  let marked;

  return {
    get value() {
      return editor.value;
    },
    set value(value) {
      editor.setOptions({ value });
    },

    /** Marks the line that a message names, or none. Returns a function that moves the caret there. */
    mark(message = '') {
      marked?.removeAttribute('data-error');
      const [, line, column, text] = message.match(PLACE) ?? [];
      marked = editor.lines[line];
      marked?.setAttribute('data-error', text);
      if (!marked) return undefined;
      return () => {
        const before = editor.value.split('\n').slice(0, line - 1);
        const at = before.reduce((sum, { length }) => sum + length + 1, column - 1);
        editor.textarea.setSelectionRange(at, at);
        editor.textarea.focus();
        marked.scrollIntoView({ block: 'center' });
      };
    },
  };
}
