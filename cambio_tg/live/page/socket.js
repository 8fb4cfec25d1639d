/**
 * The connection to a worker. It comes back by itself, and sends each move until it is answered.
 *
 * This file imports little, so that it runs first and the socket opens while the other files still load.
 */

/** @import {Move, MoveFrame, PageFrame, ServerFrame, View, Way} from "./protocol.js" */

import { forgetClock, setClock } from "./clock.js";
import { launch, rememberTable, shown, start } from "./telegram.js";

const HEARTBEAT = 5000;
// A frozen worker keeps its sockets open, and only these waits lead the page away from it. They are short
// enough to meet two such workers in a row and still play on within ten seconds.
const FIRST_WAIT_FOR_VIEW = 3000;
const LONGEST_WAIT_FOR_VIEW = 12_000;
const WAIT_FOR_ANSWER = 3000;
/** A worker pings every five seconds. */
const LONGEST_SILENCE = 8000;
// The folder of the page's files is named after their content.
const RELEASE = import.meta.url.split("/").slice(-2)[0];
const FRESH_FOR = 10_000;
const FIRST_RETRY = 250;
const LONGEST_RETRY = 2000;
/** The pause before a refusal that can pass is tried again. */
const TRY_AGAIN_AFTER = 4000;

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * @typedef {object} Listener
 * @property {(frame: ServerFrame, answered?: MoveFrame) => void} onFrame
 * @property {(online: boolean) => void} onState
 */

export class Connection {
  /** @type {Listener | null} */
  #listener = null;
  /** The frames that came before anyone listened. @type {ServerFrame[]} */
  #early = [];
  #start = start;
  /** The new game to ask for, until a worker has answered. @type {[string, string] | null} */
  #opens = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, MoveFrame>} */
  #unanswered = new Map();
  /** @type {number | null} */
  #version = null;
  #online = false;
  #refused = false;
  #failures = 0;
  #waitForView = FIRST_WAIT_FOR_VIEW;
  /** Runs through one of these: the pause between sockets, the wait for a first view, or a silence. */
  #timer = 0;
  #answerTimer = 0;

  constructor() {
    setInterval(() => this.#online && shown() && this.tellPresence(), HEARTBEAT);
    addEventListener("online", () => this.#socket || this.#open());
    this.#open();
  }

  /** @param {Listener} listener */
  listen(listener) {
    this.#listener = listener;
    listener.onState(this.#online);
    for (const frame of this.#early.splice(0)) listener.onFrame(frame);
    if (this.#online) this.tellPresence();
  }

  /** @returns {Move[]} */
  get unanswered() {
    return [...this.#unanswered.values()];
  }

  /**
   * @param {Move} move
   * @param {View} view The one in which the player chose it.
   */
  move(move, view) {
    const id = newId();
    /** @type {MoveFrame} */
    const frame = {
      type: "move",
      id,
      match: view.match,
      deal: view.number,
      turn: view.turn ?? 0,
      race: view.deal?.race ?? "",
      ...move,
    };
    this.#unanswered.set(id, frame);
    if (!this.#online) return;
    this.#send(frame);
    if (this.#unanswered.size === 1) this.#expectAnswer();
  }

  tellPresence() {
    // A page that has failed to load must not count as being at the table.
    if (!this.#listener) return;
    if (this.#online) this.#send({ type: "here", shown: shown() });
    else if (!this.#socket && shown()) this.#open();
  }

  /**
   * Send a frame that is not worth sending again after a reconnect.
   * @param {PageFrame} frame
   */
  tell(frame) {
    if (this.#online) this.#send(frame);
  }

  /**
   * Leave this table for another.
   * @param {Way} way
   */
  travel(way) {
    this.#close();
    this.#unanswered.clear();
    this.#start = way.start ?? "";
    this.#opens = way.kind === "table" ? null : [way.kind, newId()];
    this.#version = null;
    this.#refused = false;
    rememberTable(this.#start);
    this.#listener?.onState(false);
    this.#open();
  }

  /** @param {PageFrame} frame */
  #send(frame) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(frame));
  }

  #open() {
    if (this.#refused) return;
    const address = new URL(`${location.pathname}/socket`, location.href);
    address.searchParams.set("page", RELEASE);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.#socket = socket;
    forgetClock();
    this.#after(this.#waitForView, () => {
      // It may be the link that is slow, and not the worker.
      this.#waitForView = Math.min(2 * this.#waitForView, LONGEST_WAIT_FOR_VIEW);
      this.#retry();
    });
    const opens = this.#opens ?? undefined;
    socket.onopen = () =>
      this.#send({ type: "hello", launch, start: this.#start, since: this.#version, opens });
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
  }

  /**
   * @param {number} delay
   * @param {() => void} then
   */
  #after(delay, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delay);
  }

  #expectAnswer() {
    clearTimeout(this.#answerTimer);
    if (this.#unanswered.size) this.#answerTimer = setTimeout(() => this.#retry(), WAIT_FOR_ANSWER);
  }

  #close() {
    clearTimeout(this.#timer);
    clearTimeout(this.#answerTimer);
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = this.#socket.onopen = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#online = false;
  }

  #retry() {
    this.#close();
    this.#listener?.onState(false);
    // The pause is partly random, so that the pages of a worker that stopped do not all come back at once.
    const pause = Math.min(FIRST_RETRY * 2 ** this.#failures++, LONGEST_RETRY) * (0.5 + Math.random() / 2);
    this.#after(pause, () => this.#open());
  }

  /** @param {ServerFrame} frame */
  #receive(frame) {
    /** @type {MoveFrame | undefined} */
    let answered;
    if (frame.type === "refused" && "reload" in frame) {
      // While a deploy lasts, a page that has only just loaded may find a worker of its own release.
      if (performance.now() < FRESH_FOR) this.#retry();
      else location.reload();
      return;
    }
    if (frame.type === "ping") this.#send({ type: "pong", n: frame.n });
    if (frame.type === "answer") {
      answered = this.#unanswered.get(frame.id);
      this.#unanswered.delete(frame.id);
      this.#expectAnswer();
    }
    if (frame.type === "view") {
      this.#version = frame.version;
      setClock(frame.now);
      if (!this.#online) this.#resume();
    }
    if (this.#online) this.#after(LONGEST_SILENCE, () => this.#retry());
    if (frame.type === "refused") {
      this.#refused = !frame.retry;
      this.#opens = null;
      this.#unanswered.clear();
      this.#close();
      // A hidden page does not try. It does so once it is shown, through `tellPresence`.
      this.#after(TRY_AGAIN_AFTER, () => this.tellPresence());
    }
    if (this.#listener) this.#listener.onFrame(frame, answered);
    else if (frame.type !== "ping") this.#early.push(frame);
  }

  #resume() {
    this.#online = true;
    this.#opens = null;
    this.#failures = 0;
    this.#waitForView = FIRST_WAIT_FOR_VIEW;
    this.tellPresence();
    for (const frame of this.#unanswered.values()) this.#send(frame);
    this.#expectAnswer();
    this.#listener?.onState(true);
  }
}

export const connection = new Connection();
