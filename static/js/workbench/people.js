// The staff directory, and a thread with each person.
import { reporting } from "./dialogs.js";
import { button, byId, fill, h, icon } from "./dom.js";
import { log, pending, request, unsent } from "./engagement.js";
import { showPanel } from "./layout.js";
import { recall, remember } from "./memory.js";
import { settings } from "./server.js";
import { on } from "./signals.js";
import { cost, count, format } from "./words.js";

const MESSAGES = ["answered", "refused", "gone", "rephrase", "courtesy"];
const AVATAR_HUES = [185, 28, 262, 130, 345, 215, 62, 300];
const unseen = new Set();
const drawn = new Set();
let openId = recall("thread");
let heldQuote = "";

const personById = (id) => log.now?.people.find((person) => person.id === id);
const exchanges = (id) => log.entries.filter((entry) => entry.to === id && MESSAGES.includes(entry.outcome));
const draftOf = (id) => recall(`message/${id}`) ?? "";

function identity(person) {
  const words = person.name.split(/\s+/);
  const initials = [words[0], ...words.slice(1).slice(-1)].map((word) => [...word][0]).join("");
  const avatar = h("span", { class: "avatar", "aria-hidden": "true" }, initials);
  avatar.style.setProperty("--hue", AVATAR_HUES[log.now.people.indexOf(person) % AVATAR_HUES.length]);
  return [avatar, h("span", { class: "who" }, h("strong", {}, person.name), h("span", { class: "muted" }, person.role))];
}

function drawDirectory() {
  const focused = document.activeElement.dataset.person;
  const card = (person) => {
    const asked = exchanges(person.id).length;
    const total = format(ngettext("%(count)s message", "%(count)s messages", asked), { count: asked });
    return h(
      "button",
      { class: "person", "data-person": person.id, onclick: () => openThread(person.id, true) },
      identity(person),
      h("span", { class: "marks" },
        !!person.gone && h("span", { class: "badge warning" }, person.gone),
        asked > 0 && h("span", { class: `count ${unseen.has(person.id) ? "urgent" : ""}`, title: total }, String(asked))),
      h("span", { class: "blurb muted" }, person.blurb),
    );
  };
  fill(byId("directory"), log.now.people.map(card));
  [...byId("directory").children].find((each) => each.dataset.person === focused)?.focus();
}

/** A message's text, with its quoted lines set apart. */
function messageBody(text) {
  const parts = text.split(/((?:^>.*(?:\n|$))+)/m);
  return parts.map((part, index) => part.trim() && (index % 2 ? h("blockquote", {}, part.replace(/^> ?/gm, "").trimEnd()) : h("p", {}, part.trim())));
}

function drawExchange(entry, person) {
  const flag = button([icon("flag"), gettext("Misunderstood?")], reporting(() => request({ do: "flag", number: entry.number })), "quiet");
  flag.dataset.flag = entry.number;
  flag.title = gettext("Tell the case's curators that this reply missed your question. It changes no score.");
  const price = entry.cost === null ? "" : entry.cost ? format(gettext("cost %(cost)s"), { cost: cost(entry.cost) }) : gettext("free");
  return h(
    "div",
    { class: "exchange" },
    h("div", { class: "bubble mine" }, h("span", { class: "visually-hidden" }, gettext("You:")), messageBody(entry.question)),
    h("div", { class: "bubble theirs" }, h("span", { class: "visually-hidden" }, `${person.name}:`), h("p", {}, entry.reply)),
    h("div", { class: "row about" }, h("span", { class: "muted grow" }, [entry.at, price].filter(Boolean).join(" · ")), flag),
  );
}

/** Only what is new is added, so that a screen reader reads a reply once. */
function drawThread() {
  const person = personById(openId);
  byId("thread-view").hidden = !person;
  byId("directory-view").hidden = Boolean(person);
  if (!person) return;
  const thread = byId("thread");
  fill(byId("thread-person"), identity(person), !!person.gone && h("span", { class: "badge warning" }, person.gone));
  const label = format(gettext("Write to %(name)s"), person);
  byId("message").placeholder = label;
  byId("message").setAttribute("aria-label", label);
  if (!thread.firstChild) {
    const terminal = [gettext("In the terminal:"), " ", h("code", {}, `bin/ask ${person.id} "…"`)];
    thread.append(h("div", { class: "introduction muted" }, h("p", {}, person.blurb), h("p", {}, terminal)));
  }
  thread.querySelectorAll(".sending").forEach((bubble) => bubble.remove());
  const fresh = exchanges(openId).filter((entry) => !drawn.has(entry.number));
  const sending = pending("ask").filter((message) => message.to === openId);
  fresh.forEach((entry) => drawn.add(entry.number));
  thread.append(
    ...fresh.map((entry) => drawExchange(entry, person)),
    ...sending.map(({ text }) => h("div", { class: "bubble mine sending" }, messageBody(text), h("small", {}, gettext("Sending…")))),
  );
  for (const flag of thread.querySelectorAll("[data-flag]:enabled")) {
    if (log.flagged.has(Number(flag.dataset.flag))) fill(flag, icon("flag"), gettext("Flagged")).disabled = true;
  }
  if (fresh.length || sending.length) thread.scrollTop = thread.scrollHeight;
  showHint();
}

function openThread(id, focus) {
  const before = openId;
  remember("thread", (openId = id));
  unseen.delete(id);
  drawn.clear();
  fill(byId("thread"));
  byId("message-error").hidden = true;
  byId("message").value = id ? draftOf(id) : "";
  drawThread();
  drawDirectory();
  if (id && heldQuote) addQuote(heldQuote);
  if (focus) (id ? byId("message") : [...byId("directory").children].find((each) => each.dataset.person === before))?.focus();
}

function addQuote(text) {
  showPanel("staff");
  heldQuote = personById(openId) ? "" : text;
  byId("held-quote").hidden = !heldQuote;
  if (heldQuote) return byId("directory").firstChild?.focus();
  setDraft(openId, `${byId("message").value.replace(/(.)\n?$/, "$1\n")}${text}`);
  byId("message").focus();
  byId("message").scrollTop = byId("message").scrollHeight;
}

function setDraft(id, text) {
  remember(`message/${id}`, text);
  if (id !== openId) return;
  if (byId("message").value !== text) byId("message").value = text;
  showHint();
}

function showHint() {
  const length = [...byId("message").value].length;
  const limit = settings.messageCharacters;
  const left = personById(openId)?.questions_left;
  let hint = left == null ? gettext("Shift+Enter for a new line") : format(gettext("Questions left: %(left)s"), { left });
  if (length > 0.9 * limit) hint = format(gettext("%(length)s of %(limit)s characters"), { length: count(length), limit: count(limit) });
  byId("message-hint").textContent = hint;
  byId("send").disabled = length > limit;
}

async function send(message) {
  byId("message-error").hidden = true;
  const sent = request(message);
  drawThread();
  try {
    await sent;
  } catch (error) {
    setDraft(message.to, [message.text, draftOf(message.to)].filter(Boolean).join("\n"));
    if (openId !== message.to) openThread(message.to, false);
    byId("message-error").hidden = false;
    byId("message-error").textContent = error.message;
  }
  drawThread();
}

function onNews(fresh) {
  const latest = fresh.findLast((entry) => MESSAGES.includes(entry.outcome));
  if (latest && latest.to !== openId) {
    // A question from the terminal brings its thread forward, unless the learner is writing.
    if (byId("people").contains(document.activeElement)) unseen.add(latest.to);
    else openThread(latest.to, false);
  }
  drawDirectory();
  drawThread();
}

export function setUpPeople() {
  const box = byId("message");
  box.value = openId ? draftOf(openId) : "";
  box.addEventListener("input", () => setDraft(openId, box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    byId("send").click();
  });
  byId("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = box.value.trim();
    if (!text) return;
    setDraft(openId, "");
    send({ do: "ask", to: openId, text });
  });
  byId("to-directory").addEventListener("click", () => openThread(null, true));
  byId("drop-quote").addEventListener("click", () => addQuote(""));
  on("news", onNews);
  on("quote", addQuote);
  unsent().forEach(send);
}
