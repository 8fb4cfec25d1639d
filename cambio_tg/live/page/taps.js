/** From a tap to a move. */

/** @import {Act, Level, Move, Place, View} from "./protocol.js" */
/** @import {Connection} from "./socket.js" */
/** @import {Stage} from "./stage.js" */

import { cardName, points, power } from "./cards.js";
import { cue } from "./cues.js";
import { openMenu } from "./menu.js";
import { cardAct, heldBack, racing } from "./offers.js";
import { powerInWords, prompt } from "./prompt.js";
import { openLink } from "./telegram.js";
import { signed, t } from "./words.js";

/**
 * A second tap this soon belongs to the first: after a swap it would slap the card that was just put there.
 */
const DOUBLE_TAP = 350;
/** @type {Act[]} */
const CHANGING_THE_TAP = ["draw", "take", "use", "swap", "give", "slap"];

export class Taps {
  /**
   * The latest move, and the view in which it was made. That is held weakly, since it may have a look in it.
   */
  /** @type {{move: Move, view: WeakRef<View>, at: number} | null} */
  #latest = null;
  /**
   * The card whose tap was dealt with as the finger came down. Its click is still to come.
   * @type {Element | null}
   */
  #spent = null;

  /**
   * @param {Stage} stage
   * @param {Connection} connection
   */
  constructor(stage, connection) {
    this.stage = stage;
    this.connection = connection;
  }

  /**
   * A slap does not wait for the finger to lift.
   * @param {PointerEvent} event
   */
  onPress(event) {
    const { view } = this.stage;
    const slot = /** @type {Element} */ (event.target).closest("[data-slot]");
    this.#spent = null;
    if (!(slot instanceof HTMLButtonElement) || event.button || !view) return;
    if (this.#justTapped(slot)) {
      // A mouse says in its click whether that was a double one. A finger does not.
      if (event.pointerType !== "mouse") this.#spent = slot;
    } else if (racing(view) && cardAct(view) === "slap") {
      this.#spent = slot;
      this.#onCard(view, slot);
    }
  }

  /** @param {HTMLButtonElement} slot */
  #justTapped(slot) {
    const latest = this.#latest;
    return latest?.move.place?.join("-") === slot.value && performance.now() - latest.at < DOUBLE_TAP;
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const { view } = this.stage;
    const node = /** @type {Element} */ (event.target).closest("button");
    if (!view || !node) return;
    const { action, slot, badge, level } = node.dataset;
    if (slot) {
      const doubled = event.detail > 1 && this.#latest?.move.place?.join("-") === node.value;
      // A key's click has no detail, and no press before it.
      if (!event.detail || (node !== this.#spent && !doubled)) this.#onCard(view, node);
    } else if (badge) {
      const act = /** @type {Act} */ (action);
      this.#make(view, { act, badge: Number(badge), level: /** @type {Level | undefined} */ (level) });
    } else if (action) {
      // A double click's second half may land on the button that has taken the first one's place.
      if (event.detail < 2 || action === this.#latest?.move.act) this.#onAction(view, action);
    } else if (node.matches(".stock")) {
      this.#onAction(view, "draw");
    } else if (node.matches(".pile") && view.deal?.top) {
      this.stage.controls.toast(worthInWords(view, view.deal.top));
    }
  }

  /**
   * @param {View} view
   * @param {string} action
   */
  #onAction(view, action) {
    const { controls } = this.stage;
    const act = /** @type {Act} */ (action);
    const asks = act === "call" || (act === "leave" && view.stage !== "lobby");
    if (action === "help") return openMenu(view);
    if (action === "invite") return openLink(view.invite ?? "");
    if (action === "cancel" || (asks && controls.question !== act)) {
      controls.question = asks ? act : null;
      return this.stage.draw();
    }
    if (heldBack(view, act) && view.may.includes(act)) return controls.toast(t("not_yet"));
    controls.question = null;
    if (view.may.includes(act)) this.#make(view, { act });
  }

  /**
   * @param {View} view
   * @param {HTMLButtonElement} node
   */
  #onCard(view, node) {
    const place = /** @type {Place} */ (node.value.split("-").map(Number));
    const latest = this.#latest;
    const act = cardAct(view);
    // Until the table has answered a draw or a swap, it is not known what this tap would mean.
    const unsettled = latest?.view.deref() === view && this.connection.unanswered.length > 0;
    if (unsettled && CHANGING_THE_TAP.includes(latest.move.act)) return;
    if (act && act !== "slap") return this.#make(view, { act, place });
    // A slap that comes too late is sent too, since the answer says who was quicker.
    const late = view.me != null && view.deal?.race && view.deal.top;
    if (act || late) this.#make(view, { act: "slap", place, reaction: this.stage.reaction });
    else this.stage.controls.toast(prompt(view));
  }

  /**
   * @param {View} view
   * @param {Move} move
   */
  #make(view, move) {
    const repeated =
      this.#latest?.view.deref() === view && this.connection.unanswered.some((other) => same(move, other));
    if (repeated && move.act !== "add_computer") return;
    this.connection.move(move, view);
    this.#latest = { move, view: new WeakRef(view), at: performance.now() };
    cue("tap");
    this.stage.controls.toast("");
    this.stage.draw();
  }
}

/** @type {(one: Move, other: Move) => boolean} */
function same(one, other) {
  return one.act === other.act && String(one.place) === String(other.place) && one.badge === other.badge;
}

/** @type {(view: View, card: string) => string} */
function worthInWords({ rules }, card) {
  const steps = power(rules, card);
  const worth = `${cardName(card)} = ${signed(points(rules, card))}`;
  return steps.length ? `${worth} · ✨ ${powerInWords(steps)}` : worth;
}
