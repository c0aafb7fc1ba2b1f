// Go to a file by its name, and search inside files.
import { byId, fill, h, icon } from "./dom.js";
import { showPanel } from "./layout.js";
import { call, latestOnly } from "./server.js";
import { emit, on } from "./signals.js";
import { folderOf, format, iconFor, nameOf } from "./words.js";

const TYPING_MS = 250;
const failed = (nothing) => (error) => ({ ...nothing, error: error.message });
const fetchNames = latestOnly((query) => call("GET", "names", { query }).catch(failed({ paths: [] })));
const fetchLines = latestOnly(async (query) => (query ? call("GET", "search", { query }).catch(failed({ files: [] })) : { files: [] }));
let paths = [];
let chosen = 0;
let finding;

export const fileLabel = (path) => [
  icon(iconFor(path)),
  h("span", { class: "name" }, nameOf(path), " ", h("span", { class: "muted" }, folderOf(path))),
];

export function quickOpen() {
  byId("finder-query").value = "";
  byId("finder").showModal();
  finding = findNames();
}

async function findNames() {
  const found = await fetchNames(byId("finder-query").value);
  paths = found.paths;
  const option = (path, index) => h("div", { id: `found-${index}`, role: "option", class: "item", onclick: () => openFound(path) }, fileLabel(path));
  fill(byId("finder-results"), paths.map(option));
  const note = !found.complete ? gettext("There are too many files to look at them all.") : paths.length ? "" : gettext("No file has such a name.");
  byId("finder-note").textContent = found.error ?? note;
  choose(0);
}

function choose(index) {
  chosen = (index + paths.length) % paths.length;
  const options = [...byId("finder-results").children];
  options.forEach((option, at) => option.setAttribute("aria-selected", at === chosen));
  options[chosen]?.scrollIntoView({ block: "nearest" });
  byId("finder-query").setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
}

function openFound(path) {
  if (!path) return;
  byId("finder").close();
  emit("open", { path });
}

async function findLines() {
  const query = byId("search").value;
  const { files, complete, error } = await fetchLines(query);
  const hit = (path) => ({ number, before, match, after }) =>
    h("button", { class: "item hit", onclick: () => emit("open", { path, line: number }) },
      h("span", { class: "muted" }, String(number)), h("span", { class: "name" }, before, h("mark", {}, match), after));
  const group = ({ path, lines, more }) => [
    h("div", { class: "item heading", title: path }, fileLabel(path)),
    lines.map(hit(path)),
    more && h("p", { class: "hint" }, gettext("More in this file.")),
  ];
  fill(byId("search-results"), files.map(group));
  const found = format(ngettext("Found in %(count)s file.", "Found in %(count)s files.", files.length), { count: files.length });
  const summary = `${files.length ? found : gettext("Not found.")} ${complete ? "" : gettext("Not everything was searched: use grep in the terminal.")}`;
  byId("search-summary").textContent = error ?? (query && summary);
}

export const searchFiles = () => showPanel("search");

export function setUpFinding() {
  byId("quick-open").addEventListener("click", quickOpen);
  byId("finder").addEventListener("pointerdown", ({ target }) => target === byId("finder") && target.close());
  byId("finder-query").addEventListener("input", () => (finding = findNames()));
  byId("finder-query").addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    await finding;
    if (step) choose(chosen + step);
    else openFound(paths[chosen]);
  });

  let timer;
  byId("search").addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(findLines, TYPING_MS);
  });
  byId("search-form").addEventListener("submit", (event) => {
    event.preventDefault();
    findLines();
  });
  on("panel", (name) => name === "search" && byId("search").select());
}
