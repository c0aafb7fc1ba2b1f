// Keep an editor and its stored text the same, and never let one overwrite the other unasked.
import { byId } from "./dom.js";
import { forget, recall, remember } from "./memory.js";
import { call } from "./server.js";
import { emit } from "./signals.js";

const PAUSE_MS = 500;
const RETRY_MS = 2000;
export const DRAFTS = "draft/";
const active = new Set();

/** Tries to save everything now. Returns the names of what is still unsaved. */
export async function saveAll() {
  await Promise.all([...active].map((each) => each.save()));
  return unsaved();
}

export const unsaved = () => [...active].filter((each) => each.isDirty).map((each) => each.name);

function showStatus() {
  const dirty = [...active].filter((each) => each.isDirty);
  const stuck = dirty.some((each) => each.trouble);
  const status = byId("save-status");
  status.className = stuck ? "badge bad" : "muted";
  status.textContent = stuck ? gettext("Not saved") : dirty.length ? gettext("Saving…") : gettext("Saved");
}

export class Autosave {
  /** null, or {kind: "conflict" | "refused" | "offline", text}. */
  trouble = null;
  isDirty = false;
  #base;
  #stored;
  // Sent but never confirmed. It may have been stored, so it is sent again before anything newer.
  #unconfirmed = null;
  #queue = Promise.resolve();
  #timer;

  /** ``path`` is null for the private notes. ``file`` is what the server said of it. */
  constructor({ path, name, file, editor, onChange }) {
    Object.assign(this, { name, editor, onChange });
    [this.route, this.fields] = path === null ? ["notes", {}] : ["file", { path }];
    this.draftName = DRAFTS + (path ?? "");
    [this.#base, this.#stored] = [file.version, file.text];
    active.add(this);
  }

  /** Carry on with edits that an earlier page could not save. */
  restoreDraft() {
    const draft = recall(this.draftName);
    if (!draft) return;
    if (draft.text === this.#stored) return forget(this.draftName);
    if (draft.base !== this.#base && draft.unconfirmed !== this.#stored) [this.#base, this.#stored] = [draft.base, null];
    this.editor.replace(draft.text, { undoable: true });
    this.edited();
  }

  edited() {
    this.#settle(this.trouble?.kind === "refused" ? null : this.trouble);
    this.#later(PAUSE_MS);
  }

  save() {
    return this.#inTurn(async () => {
      while (this.isDirty && this.trouble?.kind !== "conflict" && (await this.#send()));
    });
  }

  /** Take in what is stored now, unless there are edits. Resolves to the server's description. */
  reload() {
    return this.#inTurn(async () => {
      const file = await call("GET", this.route, this.fields);
      if (!this.isDirty && file.kind === "text" && file.version !== this.#base) this.#adopt(file, false);
      return file;
    });
  }

  /** Settle a conflict for the stored text. Undo brings the edits back. */
  takeStored() {
    return this.#inTurn(async () => {
      const file = await this.#current();
      this.#adopt(file?.kind === "text" ? file : { version: this.#base, text: this.#stored ?? "" }, true);
    });
  }

  /** Settle a conflict for the editor's text, or bring back a deleted file. */
  async keepMine() {
    await this.#inTurn(async () => {
      [this.#base, this.#stored] = [(await this.#current())?.version ?? null, null];
      this.#settle(null);
    });
    await this.save();
  }

  dispose() {
    clearTimeout(this.#timer);
    if (this.isDirty) forget(this.draftName);
    this.isDirty = false;
    active.delete(this);
    showStatus();
  }

  #current() {
    return call("GET", this.route, this.fields).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  }

  #adopt(file, undoable) {
    [this.#base, this.#stored, this.#unconfirmed] = [file.version, file.text, null];
    this.editor.replace(file.text, { undoable });
    this.#settle(null);
  }

  async #send() {
    const text = (this.#unconfirmed ??= this.editor.text);
    this.#settle(this.trouble);
    try {
      const { version } = await call("PUT", this.route, { ...this.fields, text, base: this.#base });
      [this.#base, this.#stored, this.#unconfirmed] = [version, text, null];
      this.#settle(null);
      emit("files-changed");
      return true;
    } catch (error) {
      if (error.isPassing) this.#later(RETRY_MS);
      else this.#unconfirmed = null;
      const kind = error.isPassing ? "offline" : error.status === 409 ? "conflict" : "refused";
      this.#settle({ kind, text: error.message });
      return false;
    }
  }

  #settle(trouble) {
    if (!active.has(this)) return;
    const [text, wasDirty] = [this.editor.text, this.isDirty];
    this.isDirty = text !== this.#stored || this.#unconfirmed !== null;
    this.trouble = this.isDirty ? trouble : null;
    // Another tab's draft has the same name, so only one's own is forgotten.
    if (this.isDirty) remember(this.draftName, { text, base: this.#base, unconfirmed: this.#unconfirmed });
    else if (wasDirty) forget(this.draftName);
    showStatus();
    this.onChange();
  }

  #later(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), milliseconds);
  }

  #inTurn(act) {
    const result = this.#queue.then(act);
    this.#queue = result.catch(() => {});
    return result;
  }
}
