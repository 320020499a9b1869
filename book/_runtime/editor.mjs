// The exercises' editor. assemble.py bundles it with CodeMirror, and exercises.css gives it its colours.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

window.book.Editor = class {
  constructor(parent, { code, label, hint, onChange, onRun }) {
    const run = () => (onRun(), true);
    this.view = new EditorView({
      parent,
      doc: code,
      extensions: [
        python(),
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        syntaxHighlighting(classHighlighter),
        highlightSpecialChars(),
        lineNumbers(),
        history(),
        keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, indentWithTab]),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": hint, tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && onChange()),
      ],
    });
    // Sphinx takes "/" for its search, unless it is typed in a form's own field.
    parent.addEventListener("keydown", (event) => event.stopPropagation());
  }

  get code() {
    return this.view.state.doc.toString();
  }

  // As an edit, so that Undo brings the old code back.
  set code(text) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }
};
