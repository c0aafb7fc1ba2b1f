// Notice what the terminal, a trial run or another tab did to the files that are on screen.
import { call } from "./server.js";
import { on } from "./signals.js";

const USUAL_MS = 2000;
const SOON_MS = 250;
const MOST_PATHS = 500;
const watchers = [];
let timer, due, isLooking, isWantedAgain;

/** ``watcher`` has paths(), and check(stamps), which is given a stamp or null for each path. */
export const watch = (watcher) => watchers.push(watcher);

function lookIn(milliseconds) {
  if (isLooking) return void (isWantedAgain = true);
  if (timer && due <= performance.now() + milliseconds) return;
  clearTimeout(timer);
  [timer, due] = [setTimeout(look, milliseconds), performance.now() + milliseconds];
}

async function look() {
  [timer, isLooking, isWantedAgain] = [null, true, false];
  if (!document.hidden) {
    const paths = watchers.flatMap((watcher) => watcher.paths()).slice(0, MOST_PATHS);
    // A failure needs no word here: the page already says when the connection is down.
    const stamps = await call("POST", "stamps", { paths }).catch(() => null);
    if (stamps) await Promise.allSettled(watchers.map(async (watcher) => watcher.check(stamps)));
  }
  isLooking = false;
  lookIn(isWantedAgain ? SOON_MS : USUAL_MS);
}

export function startWatching() {
  on("files-changed", () => lookIn(0));
  on("look-again", () => lookIn(SOON_MS));
  on("command-ran", () => lookIn(SOON_MS));
  document.addEventListener("visibilitychange", () => lookIn(0));
  lookIn(USUAL_MS);
}
