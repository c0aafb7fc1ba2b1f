// Letters from the customer. Opening the inbox is what reads them.
import { reporting } from "./dialogs.js";
import { byId, fill, h, showCount } from "./dom.js";
import { log, pending, request } from "./engagement.js";
import { isPanelShown } from "./layout.js";
import { on } from "./signals.js";

const read = reporting(async () => {
  while (log.now?.unread && isPanelShown("inbox") && !pending("inbox").length) await request({ do: "inbox" });
});

function draw() {
  const { letters, unread } = log.now;
  const letter = ({ sender, text }) => h("article", { class: "card" }, h("h3", {}, sender), h("p", {}, text));
  const empty = h("p", { class: "empty" }, gettext("Nobody has written to you yet."));
  fill(byId("letters"), letters.length ? letters.toReversed().map(letter) : empty);
  showCount(byId("unread"), unread);
  document.querySelector("[data-show=people]").classList.toggle("has-news", unread > 0);
  read();
}

export function setUpInbox() {
  on("news", draw);
  on("panel", () => read());
  document.querySelector("[data-show=people]").addEventListener("click", () => read());
}
