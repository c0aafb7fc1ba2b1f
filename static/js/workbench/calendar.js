// The customer's clock, and waiting. Their time has no zone, so it is handled as UTC.
import { ask } from "./dialogs.js";
import { byId, fill, h } from "./dom.js";
import { log, request } from "./engagement.js";
import { showPanel } from "./layout.js";
import { settings } from "./server.js";
import { on } from "./signals.js";
import { cost, count, format } from "./words.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MORNING = 9 * HOUR;
const moment = (text) => Date.parse(`${text.slice(0, 19)}Z`);
const midnight = (time) => time - (time % DAY);
const spell = (time, parts) => new Date(time).toLocaleString(document.documentElement.lang, { timeZone: "UTC", hourCycle: "h23", ...parts });
const inFull = (time) => spell(time, { weekday: "long", day: "numeric", month: "long", hour: "2-digit", minute: "2-digit" });

function draw() {
  const { clock } = log.now;
  byId("tab-calendar").hidden = byId("clock").hidden = !clock;
  if (!clock) return;
  const [start, now] = [moment(clock.start), moment(clock.now)];
  byId("clock").lastChild.textContent = clock.stamp;
  byId("now").textContent = inFull(now);
  const hints = [format(gettext("This clock moves only when you act. A message takes %(minutes)s minutes."), { minutes: count(clock.ask_minutes) })];
  if (clock.day_cost) hints.push(format(gettext("Waiting costs %(cost)s a day."), { cost: cost(clock.day_cost) }));
  byId("calendar-hint").textContent = hints.join(" ");

  const monday = midnight(now) - ((new Date(now).getUTCDay() + 6) % 7) * DAY;
  const week = (number) => Array.from({ length: 7 }, (_, day) => monday + (7 * number + day) * DAY);
  const cell = (day) => {
    const isSpent = day >= midnight(start) && day < midnight(now);
    const [number, hours] = [spell(day, { day: "numeric" }), (day + MORNING - now) / HOUR];
    const title = format(gettext("Wait until %(time)s"), { time: inFull(day + MORNING) });
    const choice = hours > 0 && hours <= settings.waitHours && h("button", { title, "aria-label": title, onclick: () => offerWait(hours) }, number);
    return h("td", { class: isSpent && "spent", "aria-current": day === midnight(now) && "date" }, choice || number);
  };
  const names = week(0).map((day) => h("th", { scope: "col" }, spell(day, { weekday: "short" })));
  fill(byId("days"), h("tr", {}, names), [0, 1, 2].map((number) => h("tr", {}, week(number).map(cell))));
  const waits = log.entries.filter((entry) => entry.outcome === "wait");
  fill(byId("waits"), waits.map((entry) => h("li", {}, format(gettext("Waited until %(at)s"), entry), !!entry.cost && ` · ${cost(entry.cost)}`)));
}

function offerWait(hours) {
  const { clock } = log.now;
  const price = clock.day_cost ? format(gettext("It costs %(cost)s."), { cost: cost((clock.day_cost * hours) / 24) }) : "";
  ask({
    title: format(gettext("Wait until %(time)s?"), { time: inFull(moment(clock.now) + hours * HOUR) }),
    body: h("p", {}, `${gettext("The customer's clock cannot be turned back.")} ${price}`),
    action: gettext("Wait"),
    // Rounded up, so that a wait for the morning does not end a second before it.
    act: () => request({ do: "wait", text: `${Math.ceil(hours * 1e4) / 1e4}h` }),
  });
}

export function setUpCalendar() {
  on("news", draw);
  byId("clock").addEventListener("click", () => showPanel("calendar"));
  for (const choice of document.querySelectorAll("[data-wait]")) {
    const untilMorning = () => (DAY - ((moment(log.now.clock.now) - MORNING) % DAY)) / HOUR;
    choice.addEventListener("click", () => offerWait(Number(choice.dataset.wait) || untilMorning()));
  }
  byId("wait-form").addEventListener("submit", (event) => {
    event.preventDefault();
    offerWait(byId("wait-hours").valueAsNumber);
  });
}
