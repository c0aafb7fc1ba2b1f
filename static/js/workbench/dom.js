// Build elements. A string child is always text, never HTML.
export const byId = (id) => document.getElementById(id);

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child !== false && child != null);
  element.replaceChildren(...shown);
  return element;
}

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

export function button(label, onclick, style = "") {
  return h("button", { type: "button", class: `button small ${style}`, onclick }, label);
}

export function iconButton(name, label, onclick) {
  const named = { "aria-label": label, title: label };
  return h("button", { type: "button", class: "button quiet small", ...named, onclick }, icon(name));
}

export const notice = (style, ...children) => h("p", { class: `notice ${style}` }, children);

export function showCount(element, count) {
  element.hidden = !count;
  element.textContent = count > 99 ? "99+" : count;
}
