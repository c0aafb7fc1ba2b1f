// What this browser keeps for the attempt: unsaved edits, unsent messages, open tabs.
import { settings } from "./server.js";

const prefix = `attempt/${settings.attempt}/`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(prefix + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // Storage is full. An older copy must not come back as if it were the newest.
    forget(name);
  }
}

export const forget = (name) => localStorage.removeItem(prefix + name);

/** The rest of each name that starts with ``start``. */
export function namesUnder(start) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix + start));
  return keys.map((key) => key.slice(prefix.length + start.length));
}
