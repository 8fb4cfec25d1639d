/** The cards in hands that are face up for a while: the player's looks, and everyone's wrong slaps. */

/** @import {Card, GameEvent, Look, Place} from "./protocol.js" */

import { now } from "./clock.js";
import { slotMark } from "./words.js";

export const MISS_SHOWN = 2400;

/** @typedef {{place: Place, card: Card, since: number, until: number, miss: boolean}} Sight */

/**
 * This is the only place that keeps such a card, and it forgets each on time, with or without a connection.
 */
export class Sights {
  /** @type {Sight[]} */
  #all = [];

  /**
   * @param {Look[]} looks
   * @param {GameEvent[]} events
   */
  update(looks, events) {
    let misses = this.current.filter((sight) => sight.miss);
    for (const event of events) {
      const moved = emptied(event).map(slotMark);
      misses = misses.filter((sight) => !moved.includes(slotMark(sight.place)));
      if (event.kind === "missed" && event.card) {
        misses.push({
          place: event.place,
          card: event.card,
          since: now(),
          until: now() + MISS_SHOWN,
          miss: true,
        });
      }
    }
    /** @param {Look} look */
    const began = (look) => this.#all.find((sight) => sight.until === look.until)?.since ?? now();
    this.#all = [...misses, ...looks.map((look) => ({ ...look, since: began(look), miss: false }))];
  }

  get current() {
    this.#all = this.#all.filter((sight) => sight.until > now());
    return this.#all;
  }

  clear() {
    this.#all = [];
  }
}

/**
 * The slots whose cards an event takes away.
 * @param {GameEvent} event
 * @returns {Place[]}
 */
export function emptied(event) {
  switch (event.kind) {
    case "swapped":
    case "gave":
      return [[event.seat, event.slot]];
    case "slapped":
      return [event.place];
    case "exchanged":
      return [event.one, event.other];
    default:
      return [];
  }
}
