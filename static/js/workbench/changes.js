// The list of files that differ from what the customer had.
import { byId, fill, h, showCount } from "./dom.js";
import { fileLabel } from "./finding.js";
import { isPanelShown } from "./layout.js";
import { call, latestOnly } from "./server.js";
import { emit, on } from "./signals.js";
import { count, format } from "./words.js";

// Comparing reads the whole workspace, so it is not done for every save or command.
const SETTLE_MS = 1500;
const WHILE_SHOWN_MS = 5000;
const fetchChanges = latestOnly(() => call("GET", "changes"));
let timer, drawn;

export function statusBadge(status) {
  const [label, style] = {
    added: [gettext("Added"), "good"],
    changed: [gettext("Changed"), "warning"],
    deleted: [gettext("Deleted"), "bad"],
  }[status];
  return h("span", { class: `badge ${style}` }, label);
}

async function refresh() {
  timer = null;
  try {
    draw(await fetchChanges());
  } catch (error) {
    drawn = null;
    byId("changes-summary").textContent = error.message;
  }
}

function draw(found) {
  if (drawn === (drawn = JSON.stringify(found))) return;
  const { changes, total } = found;
  const row = ({ path, status }) =>
    h("button", { class: "item", title: path, onclick: () => emit("open", { kind: "diff", path }) }, fileLabel(path), statusBadge(status));
  fill(byId("changes"), changes.map(row));
  showCount(byId("change-count"), total);
  const some = format(gettext("The first %(shown)s of %(total)s changed files."), { shown: changes.length, total: count(total) });
  const all = total ? gettext("Against what the customer had. Choose a file to compare or revert it.") : gettext("Nothing differs from what the customer had.");
  byId("changes-summary").textContent = changes.length < total ? some : all;
}

export function setUpChanges() {
  const soon = () => (timer ??= setTimeout(refresh, isPanelShown("changes") ? 100 : SETTLE_MS));
  on("files-changed", soon);
  on("command-ran", () => (timer ??= setTimeout(refresh, WHILE_SHOWN_MS)));
  on("panel", (name) => name === "changes" && refresh());
  setInterval(() => !document.hidden && isPanelShown("changes") && soon(), WHILE_SHOWN_MS);
  soon();
}
