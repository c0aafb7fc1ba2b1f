// The four panes: their sizes, their inner tabs, and which one a narrow screen shows.
import { byId } from "./dom.js";
import { emit } from "./signals.js";

const PANES = ["files", "editor", "terminal", "people"];
const KEY_STEP = 2;
// In per cent of the space that all panes share. ``at`` gives the size for a pointer position.
const SIZES = {
  left: { usual: 19, least: 10, most: 35, grows: "ArrowRight", shrinks: "ArrowLeft", at: (e, box) => (e.clientX - box.left) / box.width },
  right: { usual: 27, least: 15, most: 45, grows: "ArrowLeft", shrinks: "ArrowRight", at: (e, box) => (box.right - e.clientX) / box.width },
  bottom: { usual: 32, least: 8, most: 88, grows: "ArrowUp", shrinks: "ArrowDown", at: (e, box) => (box.bottom - e.clientY) / box.height },
};

export function showPane(name) {
  document.body.dataset.pane = name;
  for (const choice of document.querySelectorAll("[data-show]")) {
    choice.setAttribute("aria-current", choice.dataset.show === name);
  }
}

export function focusPane(name) {
  showPane(name);
  const candidates = ['.cm-content, .prose, textarea, input, [role=treeitem][tabindex="0"]', "[role=tab][aria-selected=true]"];
  const visible = candidates.flatMap((kinds) => [...byId(name).querySelectorAll(kinds)]).find((each) => each.offsetParent);
  (visible ?? byId(name)).focus();
}

export function cyclePanes(step) {
  const current = PANES.indexOf(document.activeElement.closest(".pane")?.id);
  focusPane(PANES.at((Math.max(current, step < 0 ? 0 : -1) + step) % PANES.length));
}

export const isPanelShown = (name) => Boolean(byId(`panel-${name}`).offsetParent);

export function showPanel(name) {
  const tab = byId(`tab-${name}`);
  select(tab);
  showPane(tab.closest(".pane").id);
  emit("panel", name);
}

function select(chosen) {
  for (const tab of chosen.parentElement.children) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

function setUpTabs(list) {
  const show = (tab) => showPanel(tab.id.slice("tab-".length));
  select(list.firstElementChild);
  for (const tab of list.children) tab.addEventListener("click", () => show(tab));
  list.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const tabs = [...list.children].filter((tab) => !tab.hidden);
    const next = tabs.at((tabs.indexOf(event.target) + step) % tabs.length);
    show(next);
    next.focus();
  });
}

function setUpSplitter(splitter) {
  const name = splitter.dataset.size;
  const rule = SIZES[name];
  const panes = document.querySelector(".panes");
  let size;
  function resize(wanted) {
    size = Math.min(rule.most, Math.max(rule.least, wanted));
    panes.style.setProperty(`--${name}`, `${size}%`);
    splitter.setAttribute("aria-valuenow", Math.round(size));
    localStorage.setItem(`pane/${name}`, size);
  }
  splitter.setAttribute("aria-valuemin", rule.least);
  splitter.setAttribute("aria-valuemax", rule.most);
  resize(Number(localStorage.getItem(`pane/${name}`)) || rule.usual);
  splitter.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener("pointermove", (event) => {
    if (splitter.hasPointerCapture(event.pointerId)) resize(100 * rule.at(event, panes.getBoundingClientRect()));
  });
  splitter.addEventListener("dblclick", () => resize(rule.usual));
  splitter.addEventListener("keydown", ({ key }) => {
    if (key === rule.grows || key === rule.shrinks) resize(size + (key === rule.grows ? KEY_STEP : -KEY_STEP));
  });
}

export function setUpLayout() {
  document.querySelectorAll("[role=tablist]").forEach(setUpTabs);
  document.querySelectorAll(".splitter").forEach(setUpSplitter);
  for (const choice of document.querySelectorAll("[data-show]")) {
    choice.addEventListener("click", () => showPane(choice.dataset.show));
  }
}
