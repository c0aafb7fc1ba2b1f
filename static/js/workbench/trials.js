// Trial days at the customer, and what they said.
import { saveAll } from "./autosave.js";
import { ask, reporting } from "./dialogs.js";
import { byId, fill, h } from "./dom.js";
import { log, pending, request } from "./engagement.js";
import { emit, on } from "./signals.js";
import { cost, format } from "./words.js";

function draw() {
  const { trials } = log.now;
  byId("tab-trials").hidden = !trials;
  if (!trials) return;
  const isRunning = pending("trial").length > 0;
  const left = format(ngettext("%(left)s day left", "%(left)s days left", trials.left), trials);
  byId("trials-left").textContent = isRunning ? gettext("The customer is trying it…") : left;
  byId("run-trial").disabled = isRunning || !trials.left;
  const card = (entry, index) =>
    h("article", { class: "card" },
      h("h3", { class: "row" },
        h("span", { class: "grow" }, format(gettext("Day %(number)s"), { number: index + 1 })),
        entry.outcome === "trial_failed" && h("span", { class: "badge bad" }, gettext("Did not run")),
        !!entry.cost && h("span", { class: "badge" }, format(gettext("cost %(cost)s"), { cost: cost(entry.cost) }))),
      h("p", {}, entry.reply));
  fill(byId("trials"), log.entries.filter((entry) => entry.outcome.startsWith("trial")).map(card).reverse());
}

const offerTrial = reporting(async () => {
  const price = log.now.trials.cost ? format(gettext("It costs %(cost)s."), { cost: cost(log.now.trials.cost) }) : "";
  const body = h("p", {}, `${gettext("It uses up one of your trial days.")} ${price}`);
  async function act() {
    const names = (await saveAll()).join(", ");
    if (names) throw new Error(format(gettext("These have edits that are not saved: %(names)s."), { names }));
  }
  if (!(await ask({ title: gettext("Run a trial day?"), body, action: gettext("Run it"), act }))) return;
  const running = request({ do: "trial" });
  draw();
  await running.finally(draw);
  emit("files-changed");
});

export function setUpTrials() {
  on("news", draw);
  byId("run-trial").addEventListener("click", offerTrial);
}
