// The terminal pane's tabs.
import { reporting } from "./dialogs.js";
import { byId, h, icon, iconButton } from "./dom.js";
import { quote } from "./quoting.js";
import { call } from "./server.js";
import { fontIsReady, Shell } from "./terminal.js";
import { format } from "./words.js";

const tabs = [];
let current;

function add(number) {
  const name = format(gettext("Terminal %(number)s"), { number });
  const tab = { number };
  tab.button = h("button", { onclick: () => show(tab).term.focus() }, icon("terminal"), h("span", {}, name));
  tab.closer = iconButton("close", format(gettext("Close %(name)s"), { name }), () => close(tab));
  tab.handle = byId("terminal-tabs").appendChild(h("div", { class: "tab" }, tab.button, tab.closer));
  tabs.push(tab);
  return tab;
}

/** A shell connects when it is first shown, because only then is its size known. */
function show(tab) {
  current = tab;
  for (const each of tabs) {
    each.button.setAttribute("aria-current", each === tab);
    if (each.shell) each.shell.element.hidden = each !== tab;
  }
  tab.shell ??= new Shell(tab.number, byId("screens"), showStatus);
  showStatus();
  return tab.shell;
}

function showStatus() {
  byId("terminal-status").textContent = current.shell?.status ?? "";
  byId("quote-terminal").hidden = !current.shell?.term.hasSelection();
}

function addNew() {
  let number = 1;
  while (tabs.some((tab) => tab.number === number)) number++;
  return add(number);
}

const close = reporting(async (tab) => {
  await call("DELETE", `terminals/${tab.number}`);
  if (!tabs.includes(tab)) return;
  tabs.splice(tabs.indexOf(tab), 1);
  tab.shell?.dispose();
  tab.handle.remove();
  show(tabs.includes(current) ? current : (tabs.at(-1) ?? addNew())).term.focus();
});

export const quoteTerminal = () => quote("the terminal", current.shell.term.getSelection());

export async function setUpTerminals() {
  const running = call("GET", "terminals").catch(() => ({ numbers: [] }));
  const [{ numbers }] = await Promise.all([running, fontIsReady()]);
  (numbers.length ? numbers : [1]).forEach(add);
  show(tabs[0]);
  byId("new-terminal").addEventListener("click", () => show(addNew()).term.focus());
  byId("quote-terminal").addEventListener("click", quoteTerminal);
}
