// The editor pane's tabs. Each shows one file, one diff or the notes.
import { DRAFTS } from "./autosave.js";
import { ask } from "./dialogs.js";
import { button, byId, fill, h, icon, iconButton } from "./dom.js";
import { showPane } from "./layout.js";
import { namesUnder, recall, remember } from "./memory.js";
import { databaseView, diffView, messageView, plainView } from "./other_views.js";
import { call } from "./server.js";
import { emit, on } from "./signals.js";
import { TextView } from "./text_view.js";
import { watch } from "./watching.js";
import { format, iconFor, isWithin, nameOf } from "./words.js";

const BRIEF = "TASK.md";
const tabs = [];
let current = null;

class Tab {
  /** ``kind`` is "file", "diff" or "notes". */
  constructor(kind, path) {
    Object.assign(this, { kind, path });
    const name = kind === "notes" ? gettext("Notes") : nameOf(path);
    const label = kind === "diff" ? format(gettext("%(name)s (changes)"), { name }) : name;
    const symbol = { notes: "note", diff: "diff" }[kind] ?? iconFor(path);
    this.button = h("button", { title: path, onclick: () => this.show() }, icon(symbol), h("span", {}, label));
    const close = iconButton("close", format(gettext("Close %(name)s"), { name: label }), () => this.askToClose());
    const onauxclick = (event) => event.button === 1 && this.askToClose();
    this.handle = h("div", { class: kind === "file" && path === BRIEF ? "tab pinned" : "tab", onauxclick }, this.button, close);
    this.toolbar = h("div", { class: "row" });
    this.head = h("div", { class: "view-head" }, h("span", { class: "path grow" }, path ?? name), this.toolbar);
    this.element = h("div", { class: "view", hidden: true }, this.head);
    byId("tabs").append(this.handle);
    byId("views").append(this.element);
    tabs.push(this);
  }

  mark(isDirty) {
    this.handle.classList.toggle("dirty", isDirty);
  }

  show() {
    current = this;
    arrange();
    this.handle.scrollIntoView({ block: "nearest", inline: "nearest" });
    emit("showing", this.path);
    this.loaded ??= this.#load();
    return this.loaded;
  }

  async #load() {
    let view;
    this.stamp = undefined;
    try {
      view = await this.#createView();
    } catch (error) {
      fill(this.toolbar);
      view = messageView(h("p", {}, error.message), button(gettext("Try again"), () => this.#load()));
    }
    this.view?.dispose?.();
    this.view = view;
    if (tabs.includes(this)) fill(this.element, this.head, view.element);
    else view.dispose?.();
  }

  async #createView() {
    const { kind, path } = this;
    if (kind === "diff") return diffView(this, path);
    if (kind === "notes") return new TextView(this, null, await call("GET", "notes"));
    const file = await call("GET", "file", { path });
    this.stamp = file.stamp;
    fill(this.toolbar);
    if (file.kind === "text") return new TextView(this, path, file);
    return file.kind === "database" ? databaseView(this, path) : plainView(path, file);
  }

  /** Called with the file's present stamp, or null if it is gone. */
  async notice(stamp) {
    await this.loaded;
    if (stamp === this.stamp) return;
    if (!(await this.view.refresh?.())) await this.#load();
    this.stamp = stamp;
  }

  async askToClose() {
    const autosave = this.view?.autosave;
    await autosave?.save();
    const title = format(gettext("Discard your edits to %(name)s?"), { name: autosave?.name });
    const body = h("p", {}, autosave?.trouble?.text);
    if (autosave?.isDirty && !(await ask({ title, body, action: gettext("Discard"), danger: true }))) return;
    this.close();
    (current?.button ?? byId("open-brief")).focus();
  }

  close() {
    const index = tabs.indexOf(this);
    if (index < 0) return;
    tabs.splice(index, 1);
    this.view?.dispose?.();
    this.handle.remove();
    this.element.remove();
    if (current === this) current = tabs[index] ?? tabs.at(-1) ?? null;
    if (current) current.show();
    else arrange();
  }
}

function arrange() {
  for (const tab of tabs) {
    tab.element.hidden = tab !== current;
    tab.button.setAttribute("aria-current", tab === current);
  }
  byId("no-tabs").hidden = tabs.length > 0;
  remember("tabs", { open: tabs.map(({ kind, path }) => [kind, path]), current: tabs.indexOf(current) });
}

const tabFor = (kind, path) => tabs.find((tab) => tab.kind === kind && tab.path === path) ?? new Tab(kind, path);

async function open({ kind = "file", path = null, line, focus = true }) {
  showPane("editor");
  const tab = tabFor(kind, path);
  await tab.show();
  if (tab !== current) return;
  if (line) tab.view.goTo?.(line);
  if (focus) (tab.view.focus ? tab.view : tab.button).focus();
}

export const quoteCurrentTab = () => current?.view?.quote?.();

export function setUpTabs() {
  on("open", open);
  on("deleted", (path) => tabs.filter((tab) => tab.kind === "file" && isWithin(tab.path, path)).forEach((tab) => tab.close()));
  on("renamed", ({ path, to }) => {
    for (const tab of tabs.filter((each) => each.kind === "file" && isWithin(each.path, path))) {
      const moved = tabFor("file", to + tab.path.slice(path.length));
      if (tab === current) moved.show();
      // Edits that could not be saved stay where they are, to be decided on.
      if (!tab.view?.autosave?.isDirty) tab.close();
    }
  });
  on("showing", () => emit("look-again"));
  watch({
    paths: () => (current?.path ? [current.path] : []),
    // The notes have no stamp, and another tab may have changed them.
    check: (stamps) => (current?.kind === "notes" ? current.view?.refresh?.() : current?.path in stamps && current.notice(stamps[current.path])),
  });
  byId("open-notes").addEventListener("click", () => open({ kind: "notes" }));
  byId("open-brief").addEventListener("click", () => open({ path: BRIEF }));

  const before = recall("tabs") ?? { open: [["file", BRIEF]], current: 0 };
  const restored = before.open.map(([kind, path]) => tabFor(kind, path));
  const drafts = namesUnder(DRAFTS).map((path) => (path ? tabFor("file", path) : tabFor("notes", null)));
  for (const tab of [restored[before.current], ...drafts]) tab?.show();
  arrange();
}
