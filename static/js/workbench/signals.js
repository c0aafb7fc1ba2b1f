// How the panes tell each other things without importing each other.
const target = new EventTarget();

export const on = (name, handle) => target.addEventListener(name, (event) => handle(event.detail));
export const emit = (name, detail) => target.dispatchEvent(new CustomEvent(name, { detail }));
