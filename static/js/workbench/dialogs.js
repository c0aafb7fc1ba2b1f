// Questions, menus and passing notices.
import { byId, h, iconButton, notice } from "./dom.js";

const TOAST_MS = 10_000;

export function toast(text) {
  const shown = notice("bad", h("span", {}, text), iconButton("close", gettext("Dismiss"), () => shown.remove()));
  byId("toasts").append(shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}

/** Wraps an action so that its failure is shown. */
export const reporting = (act) => (...given) => act(...given).catch((error) => toast(error.message));

function present(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** Resolves to whether the action was taken. If ``act`` fails, the dialog stays and says why. */
export function ask({ title, body, action, danger = false, act = async () => {} }) {
  const problem = h("p", { class: "notice bad", role: "alert", hidden: true });
  const go = h("button", { class: `button ${danger ? "danger" : "primary"}` }, action);
  const cancel = h("button", { type: "button", class: "button", onclick: () => dialog.close() }, gettext("Cancel"));
  async function onsubmit(event) {
    event.preventDefault();
    go.disabled = true;
    try {
      await act();
      dialog.close("yes");
    } catch (error) {
      problem.hidden = go.disabled = false;
      problem.textContent = error.message;
    }
  }
  const form = h("form", { onsubmit }, h("h2", {}, title), body, problem, h("div", { class: "actions" }, cancel, go));
  const dialog = h("dialog", { class: "question", "aria-label": title }, form);
  return present(dialog);
}

export function askForPath({ title, action, value, act }) {
  const input = h("input", { required: true, autocomplete: "off", spellcheck: "false", value });
  const body = h("label", {}, gettext("Path in the workspace"), input);
  const answered = ask({ title, body, action, act: () => act(input.value.trim().replace(/^\.?\/+|\/+$/g, "")) });
  input.setSelectionRange(value.lastIndexOf("/") + 1, value.length);
  return answered;
}

/** ``choices`` are [label, action] pairs. */
export function menu(label, choices, { x, y }) {
  let chosen;
  const items = choices.map(([text, act]) => {
    const onclick = () => {
      chosen = act;
      dialog.close();
    };
    return h("button", { role: "menuitem", onclick }, text);
  });
  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) items.at((items.indexOf(event.target) + step) % items.length).focus();
  }
  const list = h("div", { role: "menu", "aria-label": label, onkeydown }, items);
  const dialog = h("dialog", { class: "menu", "aria-label": label }, list);
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  present(dialog).then(() => chosen?.());
  dialog.style.left = `${Math.min(x, innerWidth - dialog.offsetWidth - 8)}px`;
  dialog.style.top = `${Math.min(y, innerHeight - dialog.offsetHeight - 8)}px`;
}
