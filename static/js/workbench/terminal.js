// One shell. It counts the bytes that it has been sent, and after a break asks for the rest.
import { FitAddon, Terminal } from "../../dist/terminal.js";
import { h } from "./dom.js";
import { emit } from "./signals.js";
import { Socket } from "./socket.js";

const ACKNOWLEDGE_BYTES = 32 * 1024;
const INPUT_CHUNK_BYTES = 32 * 1024;
const HELD_INPUT_BYTES = 2 * 1024 * 1024;
// Cancels a half-received escape sequence and any colour, where output has a gap.
const CLEAN_SLATE = "\x18\x1b[0m";
const FONT = '"JetBrains Mono Variable", ui-monospace, monospace';
const THEME = {
  background: "#0e1a1d", foreground: "#e7eeec", cursor: "#5fd0cb", selectionBackground: "#2b5a5e",
  red: "#ff9a91", green: "#7bd88f", yellow: "#ffcf70", blue: "#82b8ff", magenta: "#e0a3ff", cyan: "#5fd0cb",
  brightRed: "#ffb3ac", brightGreen: "#9ae8aa", brightYellow: "#ffdf9e", brightBlue: "#a3ccff", brightMagenta: "#ebc2ff", brightCyan: "#8fe4e0",
};
const encoder = new TextEncoder();

// xterm measures a character once, so the font has to be there first.
export const fontIsReady = () => document.fonts.load(`13px ${FONT}`).catch(() => {});

export class Shell {
  status = "";
  #session = "";
  #received = 0;
  #historyLeft = 0;
  #unacknowledged = 0;
  #held = [];
  #isJoined = false;
  #isAsleep = false;

  constructor(number, parent, onChange) {
    Object.assign(this, { number, onChange });
    this.element = parent.appendChild(h("div", { class: "screen" }));
    this.term = new Terminal({ fontFamily: FONT, fontSize: 13, lineHeight: 1.2, scrollback: 10_000, minimumContrastRatio: 4.5, theme: THEME });
    this.fitter = new FitAddon();
    this.term.loadAddon(this.fitter);
    this.term.open(this.element);
    this.#fit();
    this.observer = new ResizeObserver(() => this.#fit());
    this.observer.observe(this.element);
    this.term.attachCustomKeyEventHandler((event) => !this.#isForThePage(event));
    this.term.onData((text) => this.#type(text));
    this.term.onBinary((text) => this.#send(Uint8Array.from(text, (character) => character.charCodeAt(0))));
    this.term.onResize(() => this.#sendSize());
    this.term.onSelectionChange(onChange);
    this.term.onLineFeed(() => emit("command-ran"));
    // Another tab may have given the same shell its own size.
    this.term.textarea.addEventListener("focus", () => this.#sendSize());
    this.socket = new Socket(this);
    this.socket.connect();
  }

  address() {
    const fields = { columns: this.term.cols, rows: this.term.rows, session: this.#session, offset: this.#received };
    return `terminals/${this.number}/?${new URLSearchParams(fields)}`;
  }

  opened() {
    this.#unacknowledged = 0;
  }

  ping() {
    this.socket.send({ ping: true });
  }

  lost() {
    this.#isJoined = false;
    this.#setStatus(gettext("Reconnecting…"));
  }

  received(message) {
    if (message instanceof Uint8Array) this.#draw(message);
    else if (message.session) this.#join(message);
    else if ("offset" in message) this.#skipTo(message.offset);
    else if ("exit" in message) this.#sleep(gettext("The shell has ended. Press a key for a new one."));
    else if (message.suspended) this.#sleep(gettext("This terminal was suspended, and your files are kept. Press a key to carry on."));
    else if (message.refused) this.#sleep(`${message.refused} ${gettext("Press a key to try again.")}`);
  }

  dispose() {
    this.socket.close();
    this.observer.disconnect();
    this.term.dispose();
    this.element.remove();
  }

  #join({ session, offset, end }) {
    if (this.#session && session !== this.#session) {
      // What was typed for the old shell could do harm in a new one.
      this.#held = [];
      this.term.write(`${CLEAN_SLATE}\x1b[!p\r\n`);
    }
    [this.#session, this.#received, this.#historyLeft, this.#isJoined] = [session, offset, end - offset, true];
    this.#setStatus("");
    this.#sendSize();
    this.#held.splice(0).forEach((bytes) => this.#send(bytes));
  }

  #skipTo(offset) {
    this.#historyLeft -= offset - this.#received;
    this.#received = offset;
    this.#say(gettext("Some output was skipped."));
  }

  #draw(bytes) {
    this.#received += bytes.length;
    this.term.write(bytes, () => {
      this.#historyLeft -= bytes.length;
      this.#unacknowledged += bytes.length;
      if (this.#unacknowledged < ACKNOWLEDGE_BYTES) return;
      this.socket.send({ ack: this.#unacknowledged });
      this.#unacknowledged = 0;
    });
  }

  #sleep(reason) {
    this.socket.close();
    [this.#isJoined, this.#isAsleep, this.#held] = [false, true, []];
    this.#say(reason);
    this.#setStatus(gettext("Stopped"));
  }

  #say(text) {
    this.term.write(`${CLEAN_SLATE}\r\n\x1b[33m${text}\x1b[0m\r\n`);
  }

  #type(text) {
    // Old output may hold questions to the terminal, whose answers would now land at the prompt.
    if (this.#historyLeft > 0 && /^\x1b(\[[?>]?[\d;]*\$?[cRnty]|[\]P])/.test(text)) return;
    if (!this.#isAsleep) return this.#send(encoder.encode(text));
    this.#isAsleep = false;
    this.#session = "";
    this.term.write("\x1b[!p");
    this.socket.connect();
  }

  #send(bytes) {
    if (!this.#isJoined || !this.socket.isOpen) {
      if (this.#held.reduce((sum, each) => sum + each.length, bytes.length) <= HELD_INPUT_BYTES) this.#held.push(bytes);
      return;
    }
    for (let at = 0; at < bytes.length; at += INPUT_CHUNK_BYTES) this.socket.send(bytes.subarray(at, at + INPUT_CHUNK_BYTES));
  }

  #sendSize() {
    if (this.#isJoined && this.element.offsetParent) this.socket.send({ size: [this.term.cols, this.term.rows] });
  }

  #fit() {
    if (this.element.offsetParent) this.fitter.fit();
  }

  #isForThePage({ key, code, ctrlKey, altKey, shiftKey }) {
    if (key === "F6" || (altKey && code === "KeyQ")) return true;
    return ctrlKey && !altKey && (key === "v" || (key === "c" && this.term.hasSelection()) || (shiftKey && code === "KeyF"));
  }

  #setStatus(status) {
    this.status = status;
    this.onChange();
  }
}
