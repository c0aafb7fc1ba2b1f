// A websocket that comes back by itself, also when the line died without a word.
import { settings } from "./server.js";

const QUIET_MS = 15_000;
const ANSWER_MS = 10_000;
const LONGEST_PAUSE_MS = 4000;

export class Socket {
  #socket;
  #timer;
  #failures = 0;
  #wanted = false;

  /** ``owner`` has address(), ping(), opened(), received(data) and lost(). */
  constructor(owner) {
    this.owner = owner;
    addEventListener("online", () => this.#wanted && !this.isOpen && this.connect());
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  connect() {
    this.close();
    this.#wanted = true;
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const base = `${scheme}://${location.host}/ws/attempts/${settings.attempt}/`;
    const socket = (this.#socket = new WebSocket(base + this.owner.address()));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.owner.opened();
    socket.onclose = () => this.#retry();
    socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#after(QUIET_MS, () => {
        this.owner.ping();
        this.#after(ANSWER_MS, () => this.#retry());
      });
      this.owner.received(typeof data === "string" ? JSON.parse(data) : new Uint8Array(data));
    };
    this.#after(QUIET_MS + ANSWER_MS, () => this.#retry());
  }

  send(message) {
    if (this.isOpen) this.#socket.send(ArrayBuffer.isView(message) ? message : JSON.stringify(message));
  }

  close() {
    this.#wanted = false;
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  #retry() {
    this.close();
    this.#wanted = true;
    // Spread out, so that a class of browsers does not return in one instant.
    const pause = Math.min(LONGEST_PAUSE_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#after(pause, () => this.connect());
    this.owner.lost();
  }

  #after(milliseconds, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, milliseconds);
  }
}
