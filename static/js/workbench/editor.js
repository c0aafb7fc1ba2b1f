// CodeMirror, in the site's colours.
import * as cm from "../../dist/editor.js";

const { tags } = cm;
const LANGUAGES = { py: cm.python, json: cm.json, jsonl: cm.json, md: cm.markdown, sql: cm.sql };
const PROSE = /\.(md|txt|eml)$/i;
const fromDisk = cm.Annotation.define();

const colours = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.operatorKeyword], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.monospace], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: "var(--signal)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className, tags.link], color: "var(--accent)" },
  { tag: [tags.comment, tags.meta, tags.processingInstruction], color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
]);

export class Editor {
  constructor({ name, text, readOnly, onEdit, onLeave }) {
    const language = LANGUAGES[name.split(".").pop().toLowerCase()];
    const extensions = [
      cm.basicSetup,
      cm.keymap.of([cm.indentWithTab]),
      cm.indentUnit.of(/^\t/m.test(text) ? "\t" : "    "),
      cm.syntaxHighlighting(colours),
      // The server has already evened out line ends; any other carriage return is content.
      cm.EditorState.lineSeparator.of("\n"),
      cm.EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      cm.EditorState.readOnly.of(readOnly),
      cm.EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      cm.EditorView.domEventHandlers({ blur: () => void onLeave() }),
      cm.EditorView.updateListener.of((update) => {
        if (update.transactions.some((each) => each.docChanged && !each.annotation(fromDisk))) onEdit();
      }),
      language?.() ?? [],
      PROSE.test(name) ? cm.EditorView.lineWrapping : [],
    ];
    this.view = new cm.EditorView({ doc: text, extensions });
    this.element = this.view.dom;
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Only the part that differs is replaced, so the cursor and the scroll position stay. */
  replace(text, { undoable = false } = {}) {
    const old = this.text;
    const shortest = Math.min(old.length, text.length);
    let start = 0;
    let end = 0;
    while (start < shortest && old[start] === text[start]) start++;
    while (end < shortest - start && old.at(-end - 1) === text.at(-end - 1)) end++;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
      annotations: [fromDisk.of(true), cm.Transaction.addToHistory.of(undoable)],
    });
  }

  line(number) {
    const { doc } = this.view.state;
    return number <= doc.lines ? doc.line(number).text : null;
  }

  goTo(number) {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(number, doc.lines));
    const effects = cm.EditorView.scrollIntoView(line.from, { y: "center" });
    this.view.dispatch({ selection: { anchor: line.to, head: line.from }, effects });
  }

  /** The whole lines that the selection touches, or the cursor's line. */
  selectedLines() {
    const { doc, selection } = this.view.state;
    const { from, to } = selection.main;
    const [first, last] = [doc.lineAt(from), doc.lineAt(Math.max(from, to - 1))];
    return { first: first.number, last: last.number, text: doc.sliceString(first.from, last.to) };
  }
}
