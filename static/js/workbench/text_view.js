// A text file or the notes: the source, and for Markdown and CSV a second way to read it.
import { Autosave } from "./autosave.js";
import { askForPath, reporting } from "./dialogs.js";
import { button, fill, h, icon, notice } from "./dom.js";
import { Editor } from "./editor.js";
import { quote } from "./quoting.js";
import { call } from "./server.js";
import { emit } from "./signals.js";
import { TableView } from "./table_view.js";
import { folderOf, format, size } from "./words.js";

export class TextView {
  #isDeleted = false;
  #shownTrouble;

  /** ``path`` is null for the notes. ``tab`` has a ``toolbar`` to fill, and ``mark(isDirty)``. */
  constructor(tab, path, file) {
    Object.assign(this, { tab, path, file, name: path ?? gettext("Notes") });
    this.editor = new Editor({
      name: path ?? `${this.name}.md`,
      text: file.text,
      readOnly: Boolean(file.read_only),
      onEdit: () => this.autosave.edited(),
      onLeave: () => this.autosave.save(),
    });
    this.autosave = new Autosave({ path, name: this.name, file, editor: this.editor, onChange: () => this.#showTrouble() });
    this.banner = h("div", { role: "alert" });
    this.source = h("div", { class: "source" }, this.editor.element);
    if (file.html != null) {
      this.prose = h("article", { class: "prose", tabindex: 0, "aria-label": this.name, onclick: (event) => this.#follow(event) });
    } else if (file.is_table) {
      this.table = new TableView(path, (number) => this.editor.line(number));
    }
    this.reading = this.prose ?? this.table?.element;
    this.element = h("div", { class: "view-body" }, this.banner, this.source, this.reading);
    this.#render(file);
    if (!file.read_only) this.autosave.restoreDraft();
    this.#show(Boolean(this.reading && file.text.trim()) && !this.autosave.isDirty);
  }

  /** Resolves to false if this view no longer suits the file. */
  async refresh() {
    try {
      const file = await this.autosave.reload();
      this.#isDeleted = false;
      if (file.kind !== "text" || file.read_only !== this.file.read_only) return this.autosave.isDirty;
      const changed = file.version !== this.file.version;
      this.#render(file);
      if (changed && this.isReading) this.table?.refresh();
    } catch (error) {
      if (error.status !== 404) throw error;
      this.#isDeleted = true;
    } finally {
      this.#showTrouble();
    }
    return true;
  }

  goTo(line) {
    this.#show(false);
    this.editor.goTo(line);
  }

  focus() {
    (this.isReading ? this.reading : this.editor.view).focus();
  }

  quote() {
    if (!this.isReading) {
      const { first, last, text } = this.editor.selectedLines();
      return quote(this.path ?? "my notes", text, first === last ? `${first}` : `${first}-${last}`);
    }
    if (this.table) return this.table.quote();
    quote(this.path, this.prose.contains(getSelection().anchorNode) ? getSelection().toString() : "");
  }

  dispose() {
    this.autosave.dispose();
    this.editor.view.destroy();
  }

  #render(file) {
    // The server renders Markdown with raw HTML escaped; see cases/markdown.py.
    if (this.prose && file.html !== this.html) this.prose.innerHTML = this.html = file.html ?? "";
    this.file = file;
  }

  #show(isReading) {
    this.isReading = isReading;
    this.source.hidden = isReading;
    if (this.reading) this.reading.hidden = !isReading;
    if (isReading) this.table?.refresh();
    const { file } = this;
    const mode = (label, reading) => {
      const onclick = reporting(async () => {
        if (reading) await this.autosave.save().then(() => this.refresh());
        this.#show(reading);
        this.focus();
      });
      return h("button", { type: "button", "aria-pressed": String(reading === isReading), onclick }, label);
    };
    fill(
      this.tab.toolbar,
      this.path === null
        ? h("span", { class: "muted" }, gettext("Only you see these. They are not handed over."))
        : !isReading && h("span", { class: "muted wide-only" }, `${file.encoding.toUpperCase()} · ${file.line_end}`),
      file.read_only && h("span", { class: "badge" }, gettext("Read-only")),
      this.reading && h("div", { class: "segments" }, mode(this.table ? gettext("Table") : gettext("Preview"), true), mode(gettext("Source"), false)),
      button([icon("quote"), gettext("Quote")], () => this.quote(), "quiet"),
    );
    this.#showTrouble();
  }

  #showTrouble() {
    const { trouble, isDirty } = this.autosave;
    this.tab.mark(isDirty);
    const key = JSON.stringify([trouble, this.#isDeleted]);
    if (key === this.#shownTrouble) return;
    this.#shownTrouble = key;
    const choice = (label, act) => button(label, reporting(() => act().then(() => this.refresh())));
    const keepMine = () => this.autosave.keepMine();
    let shown;
    if (this.#isDeleted) {
      shown = notice("warning", gettext("This file has been deleted or moved."), !this.file.read_only && choice(gettext("Save it again"), keepMine));
    } else if (trouble?.kind === "conflict") {
      shown = notice(
        "warning",
        `${trouble.text} ${gettext("Your edits are not saved yet.")}`,
        choice(gettext("Keep mine"), keepMine),
        choice(gettext("Take the other version"), () => this.autosave.takeStored()),
        this.path && choice(gettext("Keep both"), () => this.#saveCopy()),
      );
    } else if (trouble?.kind === "refused") {
      shown = notice("bad", `${gettext("Not saved.")} ${trouble.text}`);
    } else if (!this.file.whole) {
      const text = gettext("This file has %(size)s, so only its start is shown. Use the terminal for the rest.");
      shown = notice("", format(text, { size: size(this.file.size) }));
    }
    fill(this.banner, shown);
  }

  async #saveCopy() {
    const act = (path) => call("PUT", "file", { path, text: this.editor.text, base: null });
    const value = this.path.replace(/(\.[^./]+)?$/, ".mine$1");
    if (await askForPath({ title: gettext("Save your version as a copy"), action: gettext("Save"), value, act })) {
      await this.autosave.takeStored();
      emit("files-changed");
    }
  }

  #follow(event) {
    const target = event.target.closest("a")?.getAttribute("href");
    if (target == null) return;
    event.preventDefault();
    const base = `workspace://root/${encodeURI(folderOf(this.path))}/`;
    const address = URL.canParse(target, base) && new URL(target, base);
    if (/^https?:$/.test(address.protocol)) window.open(address, "_blank", "noopener,noreferrer");
    else if (address.protocol === "workspace:" && !target.startsWith("#")) {
      emit("open", { path: decodeURIComponent(address.pathname).replace(/^\/+/, "") });
    }
  }
}
