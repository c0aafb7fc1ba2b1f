// Show whichever terminal printed last. The players never run by themselves: they are only sought.
import { create } from "../../dist/player.js";

// The player stops just short of a frame at exactly the time that it is given.
const NUDGE = 0.0005;

class Screen {
  #player;
  #wanted;
  #seeking = false;

  constructor({ name, cast }, parent) {
    this.name = name;
    this.cast = cast;
    this.times = cast.slice(1).map(([at]) => at);
    this.element = parent.appendChild(document.createElement("div"));
  }

  lastPrinted(now) {
    return this.times.findLast((at) => at <= now) ?? -1;
  }

  // Seeking takes time, so only the newest request is kept while one is under way.
  async seek(now) {
    const frame = Math.max(this.lastPrinted(now), 0);
    if (frame === this.#wanted) return;
    this.#wanted = frame;
    if (this.#seeking) return;
    this.#seeking = true;
    this.#player ??= create({ data: this.cast }, this.element, {
      controls: false,
      preload: true,
      fit: "both",
      terminalFontFamily: "var(--mono)",
    });
    try {
      for (let reached; reached !== this.#wanted; ) {
        reached = this.#wanted;
        await this.#player.seek(reached + NUDGE);
      }
    } finally {
      this.#seeking = false;
    }
  }
}

export function showTerminalsAt(terminals, parent, caption) {
  // The page's own transport is the only control.
  for (const type of ["click", "keydown"]) parent.addEventListener(type, (event) => event.stopPropagation(), true);
  const screens = terminals.map((terminal) => new Screen(terminal, parent));
  return (now) => {
    const printed = screens.map((screen) => screen.lastPrinted(now));
    const shown = screens[printed.indexOf(Math.max(0, ...printed))];
    for (const screen of screens) screen.element.classList.toggle("shown", screen === shown);
    caption.textContent = shown?.name ?? "";
    shown?.seek(now);
  };
}
