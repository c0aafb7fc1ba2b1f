// What a tab shows for a database, a diff, or a file that has no text.
import { saveAll } from "./autosave.js";
import { ask } from "./dialogs.js";
import { button, fill, h, icon, notice } from "./dom.js";
import { call, downloadAddress } from "./server.js";
import { emit } from "./signals.js";
import { TableView } from "./table_view.js";
import { format, size } from "./words.js";

export function databaseView(tab, path) {
  const table = new TableView(path);
  table.refresh();
  fill(tab.toolbar, button([icon("quote"), gettext("Quote")], () => table.quote(), "quiet"));
  return { element: table.element, quote: () => table.quote(), refresh: () => table.refresh().then(() => true) };
}

export const messageView = (...children) => ({ element: h("div", { class: "empty" }, children) });

export function plainView(path, file) {
  const explanation = {
    binary: format(gettext("This file is not text. It has %(size)s."), { size: size(file.size) }),
    link: format(gettext("This is a link to %(target)s. The editor does not follow links."), file),
    folder: gettext("This is a folder."),
  };
  const download = h("a", { class: "button small", href: downloadAddress(path), download: true }, gettext("Download"));
  const text = explanation[file.kind] ?? gettext("This is a pipe, a socket or a device, not a file.");
  return messageView(h("p", {}, text), file.kind === "binary" && download);
}

export async function diffView(tab, path) {
  const { lines, caveat } = await call("GET", "diff", { path });
  const caveats = {
    binary: gettext("This file is not text, so its changes cannot be shown."),
    too_large: gettext("This file or its change is too large to compare here."),
    shortened: gettext("Only the first changes are shown."),
    invisible: gettext("Only the encoding or the line ends changed."),
  };
  const revert = () =>
    ask({
      title: format(gettext("Revert %(path)s?"), { path }),
      body: h("p", {}, gettext("It goes back to how the customer had it. A file that you added is deleted.")),
      action: gettext("Revert"),
      danger: true,
      async act() {
        await saveAll();
        await call("DELETE", "changes", { path });
        emit("files-changed");
      },
    });
  fill(tab.toolbar, button(gettext("Open the file"), () => emit("open", { path }), "quiet"), button(gettext("Revert"), revert, "danger"));
  if (!lines.length && !caveat) return messageView(h("p", {}, gettext("This file is as the customer had it.")));
  const shown = lines.map(({ kind, text }) => h("span", { class: kind }, text));
  const diff = h("div", { class: "diff scrolls", tabindex: 0, role: "region", "aria-label": path }, shown);
  return { element: h("div", { class: "view-body" }, caveat && notice("", caveats[caveat]), diff) };
}
