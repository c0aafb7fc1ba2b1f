// The file tree. A folder is listed when it is opened, a page at a time.
import { menu, reporting, toast } from "./dialogs.js";
import { byId, fill, h, icon } from "./dom.js";
import * as actions from "./file_actions.js";
import { recall, remember } from "./memory.js";
import { call } from "./server.js";
import { emit, on } from "./signals.js";
import { watch } from "./watching.js";
import { count, folderOf, format, iconFor } from "./words.js";

const expanded = new Set(recall("folders") ?? ["", "system"]);
const listings = new Map();
let rows = [];
let selected = null;
let uploadFolder = "";

async function list(path, wanted = listings.get(path)?.items.length ?? 1) {
  const listing = await call("GET", "folder", { path });
  for (let more = listing.items; more.length && listing.items.length < Math.min(wanted, listing.total); ) {
    more = (await call("GET", "folder", { path, offset: listing.items.length })).items;
    listing.items.push(...more);
  }
  listings.set(path, listing);
  await Promise.all(listing.items.filter((item) => isOpen(item) && !listings.has(item.path)).map((item) => list(item.path)));
}

async function listMore(path) {
  const listing = listings.get(path);
  const page = await call("GET", "folder", { path, offset: listing.items.length });
  if (page.stamp === listing.stamp) listing.items.push(...page.items);
  else await list(path, listing.items.length + 1);
}

const isOpen = (item) => item.kind === "folder" && expanded.has(item.path);

function rowsUnder(folder, level) {
  const { items = [], total = 0 } = listings.get(folder) ?? {};
  const found = items.flatMap((item) => [{ ...item, level }, ...(isOpen(item) ? rowsUnder(item.path, level + 1) : [])]);
  const name = format(gettext("Show more (%(count)s left)"), { count: count(total - items.length) });
  return total > items.length ? [...found, { kind: "more", path: `${folder}/`, folder, name, level }] : found;
}

function draw() {
  const hadFocus = byId("tree").contains(document.activeElement);
  rows = rowsUnder("", 1);
  fill(byId("tree"), rows.map(drawRow));
  select(selected, hadFocus);
  remember("folders", [...expanded]);
}

function drawRow(item) {
  const symbol = { folder: "folder", link: "link", more: "more" }[item.kind] ?? iconFor(item.name);
  const hasActions = !["more", "misnamed"].includes(item.kind);
  const showMenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
    select(item.path, true);
    const box = item.element.getBoundingClientRect();
    if (hasActions) menu(item.name, actionsFor(item), { x: event.clientX || box.left + 40, y: box.bottom });
  };
  item.element = h(
    "div",
    {
      role: "treeitem",
      title: item.read_only ? format(gettext("%(path)s (read-only)"), item) : item.path,
      "aria-label": item.name,
      "aria-level": item.level,
      "aria-expanded": item.kind === "folder" && String(isOpen(item)),
      onclick: () => activate(item, false),
      oncontextmenu: showMenu,
      onkeydown: (event) => onKey(event, item),
    },
    h("span", { class: "twist" }, item.kind === "folder" && icon("next")),
    icon(symbol),
    h("span", { class: "name" }, item.name),
    item.read_only && item.level === 1 && h("span", { class: "lock" }, icon("lock")),
    hasActions && h("span", { class: "more", title: gettext("Actions"), onclick: showMenu }, icon("more")),
  );
  item.element.style.setProperty("--level", item.level);
  return item.element;
}

function select(path, focus = false) {
  selected = path;
  const entry = rows.find((row) => row.path === path) ?? rows[0];
  for (const row of rows) {
    row.element.setAttribute("aria-selected", row.path === path);
    row.element.tabIndex = row === entry ? 0 : -1;
  }
  if (focus) entry?.element.focus();
}

const activate = reporting(async (item, focus) => {
  select(item.path, true);
  if (item.kind === "misnamed") return toast(gettext("This name is not valid UTF-8. Rename the file in the terminal."));
  if (item.kind === "more") await listMore(item.folder);
  else if (item.kind !== "folder") return emit("open", { path: item.path, focus });
  else if (!expanded.delete(item.path)) await list(item.path).then(() => expanded.add(item.path));
  draw();
});

function onKey(event, item) {
  const index = rows.indexOf(item);
  const go = (row) => row && select(row.path, true);
  const canChange = !item.read_only && !["more", "misnamed"].includes(item.kind);
  const act = {
    ArrowDown: () => go(rows[index + 1]),
    ArrowUp: () => go(rows[index - 1]),
    Home: () => go(rows[0]),
    End: () => go(rows.at(-1)),
    ArrowRight: () => item.kind === "folder" && (isOpen(item) ? go(rows[index + 1]) : activate(item)),
    ArrowLeft: () => (isOpen(item) ? activate(item) : go(rows.find((row) => row.path === folderOf(item.path)))),
    Enter: () => activate(item, true),
    " ": () => activate(item, false),
    F2: () => canChange && actions.rename(item),
    Delete: () => canChange && actions.remove(item),
  }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

/** Where a new file goes: into or beside ``item``, if that may be changed. */
function folderFor(item = rows.find((row) => row.path === selected)) {
  if (!item || item.read_only) return "";
  return item.kind === "folder" ? item.path : folderOf(item.path);
}

function chooseUpload(folder) {
  uploadFolder = folder;
  byId("upload-input").click();
}

function actionsFor(item) {
  const changes = [
    [gettext("New file"), () => actions.newFile(folderFor(item))],
    [gettext("New folder"), () => actions.newFolder(folderFor(item))],
    [gettext("Upload here"), () => chooseUpload(folderFor(item))],
    [gettext("Rename or move"), () => actions.rename(item)],
    [gettext("Delete"), () => actions.remove(item)],
  ];
  return [
    [gettext("Open"), () => activate(item, true)],
    ...(item.kind === "file" ? [[gettext("Download"), () => actions.download(item)]] : []),
    ...(item.read_only ? [] : changes),
  ];
}

async function reveal(path) {
  if (!path) return;
  selected = path;
  if (!rows.some((row) => row.path === path)) {
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
      expanded.add(folder);
      listings.delete(folder);
    }
    // The tab says so if the file is not there.
    await list("").then(draw, () => {});
  }
  select(selected);
  rows.find((row) => row.path === selected)?.element.scrollIntoView({ block: "nearest" });
}

const shownFolders = () => ["", ...rows.filter(isOpen).map((row) => row.path)];

export function setUpTree() {
  byId("new-file").addEventListener("click", () => actions.newFile(folderFor()));
  byId("new-folder").addEventListener("click", () => actions.newFolder(folderFor()));
  byId("upload").addEventListener("click", () => chooseUpload(folderFor()));
  byId("upload-input").addEventListener("change", ({ target }) => {
    actions.upload(uploadFolder, [...target.files]);
    target.value = "";
  });
  byId("tree").addEventListener("dragover", (event) => event.preventDefault());
  byId("tree").addEventListener("drop", (event) => {
    event.preventDefault();
    actions.upload(folderFor(rows.find((row) => row.element.contains(event.target)) ?? null), [...event.dataTransfer.files]);
  });
  on("showing", reveal);
  on("reveal", reveal);
  watch({
    paths: shownFolders,
    async check(stamps) {
      const stale = shownFolders().filter((path) => stamps[path] && stamps[path] !== listings.get(path)?.stamp);
      if (stale.length) await Promise.allSettled(stale.map((path) => list(path))).then(draw);
    },
  });
  reporting(() => list("").then(draw))();
}
