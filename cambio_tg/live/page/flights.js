/**
 * The cards' movements. The table is always drawn as it is now, and can be tapped at once; a flight only
 * shows how it came about. So a card in the air is a stand-in without a face, and the real one appears where
 * it lands.
 */

/** @import {Box} from "./dom.js" */
/** @import {Card, GameEvent, Place, View} from "./protocol.js" */
/** @import {Table} from "./table.js" */

import { cardIn, holder, turn } from "./cards.js";
import { cue } from "./cues.js";
import { element, lively, put } from "./dom.js";
import { MISS_SHOWN } from "./sights.js";
import { emoji, t } from "./words.js";

const FLIGHT = 440;
const CROSSING = 800;
const TO_THE_PILE = 260;
const TRACE = 4500;
/** With this much still to be shown, flights go twice as fast. */
const BACKLOG = 700;
const EASE = "cubic-bezier(.35, 0, .2, 1)";

/** @typedef {{delay: number, duration: number}} Timing */

/**
 * The way from one box to another for a card that lies in `home`. It bows to its right, so two that cross
 * pass by.
 * @type {(home: Box, from: Box, to: Box) => Keyframe[]}
 */
function path(home, from, to) {
  const [dx, dy] = [to.x + to.w / 2 - from.x - from.w / 2, to.y + to.h / 2 - from.y - from.h / 2];
  const length = Math.hypot(dx, dy) || 1;
  const bow = Math.min(0.45 * length, 12 + from.w * 0.3) / length;
  return Array.from({ length: 13 }, (_, step) => {
    const part = step / 12;
    const lift = Math.sin(part * Math.PI);
    const x = from.x + from.w / 2 + dx * part - dy * bow * lift - home.x - home.w / 2;
    const y = from.y + from.h / 2 + dy * part + dx * bow * lift - home.y - home.h / 2;
    /** @param {"w" | "h"} side */
    const scale = (side) => ((from[side] + (to[side] - from[side]) * part) / home[side]) * (1 + 0.16 * lift);
    const tilt = (dx < 0 ? -8 : 8) * lift;
    return { transform: `translate(${x}px, ${y}px) rotate(${tilt}deg) scale(${scale("w")}, ${scale("h")})` };
  });
}

export class Flights {
  node = element("div", "air");
  #busyUntil = 0;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.node.setAttribute("aria-hidden", "true");
  }

  /** How long it is until all has landed. */
  get backlog() {
    return Math.max(0, this.#busyUntil - performance.now());
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   * @param {Card | null | undefined} oldTop
   */
  play(view, events, oldTop) {
    const { hand, pile, stock } = this.table.layout;
    const kinds = events.map((event) => event.kind);
    /** @param {GameEvent["kind"][]} wanted */
    const last = (...wanted) => Math.max(...wanted.map((kind) => kinds.lastIndexOf(kind)));
    const lastOnPile = last("discarded", "slapped", "took");
    const lastInHand = last("drew", "took", "discarded");

    events.forEach((event, index) => {
      /** @param {number} duration */
      const next = (duration) => this.#book(duration / (1 + Math.max(0, events.length - 3) / 4));
      switch (event.kind) {
        case "drew":
        case "took": {
          const from = event.kind === "drew" ? stock : pile;
          cue("card");
          if (index === lastInHand) this.#intoHand(from, event.kind === "drew" && Boolean(view.deal?.drawn));
          else this.#fly(from, hand, next(FLIGHT));
          break;
        }
        case "swapped":
          this.#toSlot(hand, [event.seat, event.slot], next(FLIGHT + 120), "🔄");
          break;
        case "discarded":
        case "slapped": {
          const before = events[index - 1];
          /** @type {Place | false} */
          const source =
            event.kind === "slapped" ? event.place : before?.kind === "swapped" && [before.seat, before.slot];
          const from = source ? this.#box(source) : hand;
          if (index === lastOnPile) this.#ontoPile(from, oldTop);
          else this.#fly(from, pile, next(TO_THE_PILE));
          if (event.kind === "slapped") this.#win(view, event.seat);
          break;
        }
        case "looked":
          this.#lift(event.place, event.seat, next(FLIGHT));
          break;
        case "exchanged": {
          const timing = next(CROSSING);
          this.#toSlot(this.#box(event.one), event.other, timing, "🔀");
          this.#toSlot(this.#box(event.other), event.one, timing, "🔀");
          break;
        }
        case "missed":
          cue(event.seat === view.me ? "penalty" : "miss");
          this.#trace(event.place, "❌", event.card ? MISS_SHOWN : 0);
          for (const slot of event.penalties ?? []) {
            if (slot != null) this.#toSlot(stock, [event.seat, slot], next(CROSSING), "➕");
            else this.#fly(stock, this.#box([event.seat, -1]), next(CROSSING));
          }
          break;
        case "gave":
          this.#toSlot(this.#box([event.seat, event.slot]), event.to, next(CROSSING), "🎁");
          break;
        case "moved_up":
          this.#toSlot(this.#box([event.seat, -1]), [event.seat, event.slot], next(FLIGHT), "➕");
          break;
        case "reshuffled":
          cue("shuffle");
          for (let card = 0; card < 4; card++) this.#fly(pile, stock, { ...next(70), duration: FLIGHT });
          break;
        case "called":
          cue("call");
          this.#proclaim(`${emoji(event.seat)} ${t("call")}`);
          break;
      }
    });
  }

  /** @param {Place[]} places In the order of dealing. */
  deal(places) {
    cue("shuffle");
    const step = Math.min(70, 800 / places.length);
    places.forEach((place, index) => {
      this.#land(this.table.layout.stock, place, { delay: index * step, duration: FLIGHT });
    });
  }

  /**
   * The time for one more movement, after those that are booked. The longer the queue, the quicker it goes.
   * @param {number} usual
   * @returns {Timing}
   */
  #book(usual) {
    const delay = this.backlog;
    const duration = usual / (1 + delay / BACKLOG);
    this.#busyUntil = performance.now() + delay + duration;
    return { delay, duration };
  }

  /**
   * A slot's box. A card that waits behind the hand is at its far end, and that of a seat that has gone is at
   * the stock.
   * @param {Place} place
   */
  #box([badge, slot]) {
    const seat = this.table.seats.get(badge);
    return seat?.boxes[slot] ?? seat?.boxes[seat.boxes.length - 1] ?? this.table.layout.stock;
  }

  /** @param {Place} place */
  #slot([badge, slot]) {
    return this.table.seats.get(badge)?.slots[slot]?.node;
  }

  /**
   * Show something in the air for the length of its animation.
   * @type {(node: HTMLElement, box: Box, frames: Keyframe[], options: KeyframeAnimationOptions) => void}
   */
  #show(node, box, frames, options) {
    if (!lively()) return;
    put(node, box);
    this.node.append(node);
    const animation = node.animate(frames, options);
    animation.onfinish = animation.oncancel = () => node.remove();
  }

  /** @type {(from: Box, to: Box, timing: Timing) => void} */
  #fly(from, to, timing) {
    const home = from.w > to.w ? from : to;
    this.#show(holder("div", "flying placed"), home, path(home, from, to), {
      ...timing,
      easing: EASE,
      fill: "both",
    });
  }

  /** @type {(from: Box, place: Place, timing: Timing) => void} */
  #land(from, place, timing) {
    const slot = this.#slot(place);
    if (!slot || !lively()) return;
    this.#fly(from, this.#box(place), timing);
    cardIn(slot).animate({ opacity: [0, 0] }, timing.delay + timing.duration);
  }

  /** @type {(from: Box, place: Place, timing: Timing, sign: string) => void} */
  #toSlot(from, place, timing, sign) {
    cue("card", timing.delay);
    this.#land(from, place, timing);
    this.#trace(place, sign, lively() ? timing.delay + timing.duration : 0);
  }

  /**
   * Leave a sign on a slot for a while, for those whose eyes were elsewhere or who have asked for no motion.
   * @type {(place: Place, sign: string, delay: number) => void}
   */
  #trace(place, sign, delay) {
    const trace = this.#slot(place)?.querySelector(".trace");
    if (!trace) return;
    trace.textContent = sign;
    trace.animate({ opacity: [0, 1, 1, 0], offset: [0, 0.03, 0.85, 1] }, { delay, duration: TRACE });
  }

  /** @type {(place: Place, looker: number, timing: Timing) => void} */
  #lift(place, looker, { delay }) {
    cue("card", delay);
    this.#trace(place, `${emoji(looker)}👀`, delay);
    const slot = this.#slot(place);
    if (!slot || slot.dataset.card || !lively()) return;
    const raised = "translateY(-18%) rotate(-7deg) scale(1.2)";
    const frames = {
      transform: ["none", raised, raised, "none"],
      offset: [0, 0.18, 0.8, 1],
      easing: "ease-in-out",
    };
    slot.animate({ zIndex: [3, 3] }, { delay, duration: 1500 });
    cardIn(slot).animate(frames, { delay, duration: 1500 });
  }

  /** @type {(from: Box, turning: boolean) => void} */
  #intoHand(from, turning) {
    if (!lively()) return;
    const { hand } = this.table.middle;
    const home = this.table.layout.hand;
    const timing = { duration: FLIGHT - 80, easing: EASE };
    cardIn(hand).animate(path(home, from, home), timing);
    if (!turning) return;
    const [flat, edgeOn] = ["none", "scale(0, 1.08)"];
    hand.querySelector(".back")?.animate({ transform: [flat, edgeOn, edgeOn] }, timing);
    hand.querySelector(".face")?.animate({ transform: [edgeOn, edgeOn, flat] }, timing);
  }

  /**
   * The pile's own card flies, readable from its first frame, and ahead of any queue: the race has begun.
   * @type {(from: Box, oldTop: Card | null | undefined) => void}
   */
  #ontoPile(from, oldTop) {
    if (!lively()) return;
    const home = this.table.layout.pile;
    cardIn(this.table.middle.pile).animate(path(home, from, home), {
      duration: TO_THE_PILE,
      easing: "ease-out",
    });
    if (!oldTop) return;
    const covered = holder("div", "beneath placed");
    turn(covered, oldTop);
    covered.removeAttribute("data-card");
    this.#show(covered, home, [], { duration: TO_THE_PILE });
  }

  /** @param {string} classes */
  ripple(classes = "") {
    const frames = [
      { transform: "scale(1)", opacity: 0.9 },
      { transform: "scale(1.7)", opacity: 0 },
    ];
    const timing = { delay: TO_THE_PILE - 60, duration: 520, easing: "ease-out" };
    this.#show(element("div", `ripple placed ${classes}`), this.table.layout.pile, frames, timing);
  }

  /** @type {(view: View, winner: number) => void} */
  #win(view, winner) {
    cue(winner === view.me ? "won" : "slapped");
    if (!lively()) return;
    this.ripple("won");
    const pop = { duration: 650, easing: "ease-out" };
    const transform = ["scale(.2) rotate(-14deg)", "scale(1.18) rotate(3deg)", "scale(.97)", "none"];
    this.table.middle.verdict.animate({ transform }, pop);
    this.table.seats.get(winner)?.avatar.node.animate({ transform: ["none", "scale(1.7)", "none"] }, pop);
  }

  /** @param {string} text */
  #proclaim(text) {
    const frames = [
      { transform: "scale(.3)", opacity: 0, easing: "ease-out" },
      { transform: "scale(1.12)", opacity: 1, offset: 0.1 },
      { transform: "none", opacity: 1, offset: 0.16 },
      { transform: "none", opacity: 1, offset: 0.88 },
      { transform: "scale(1.1)", opacity: 0 },
    ];
    const banner = element("div", "banner placed", element("span", "", text));
    this.#show(banner, this.table.layout.story, frames, { duration: 1900 });
  }
}
