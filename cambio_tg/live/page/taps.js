/** From a tap to a move. */

/** @import {Act, Level, Move, Place, View} from "./protocol.js" */
/** @import {Connection} from "./socket.js" */
/** @import {Stage} from "./stage.js" */

import { cue } from "./cues.js";
import { openMenu } from "./menu.js";
import { cardAct, heldBack, racing } from "./offers.js";
import { invite } from "./telegram.js";
import { t } from "./words.js";

/** A second tap this soon belongs to the first. The server also drops a later one that can only be a slip. */
const DOUBLE_TAP = 350;
/** @type {Act[]} */
const CHANGING_THE_TAP = ["draw", "take", "use", "swap", "give", "slap"];

export class Taps {
  /** The view in which the latest move was made. It is held weakly, since it may have a look in it. */
  #movedIn = new WeakSet();
  /** @type {{move: Move, at: number} | null} */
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
    } else if (action && this.stage.controls.unsettled(action)) {
      return;
    } else if (action && badge) {
      this.#make(view, {
        act: action,
        badge: Number(badge),
        level: /** @type {Level | undefined} */ (level),
      });
    } else if (action) {
      // A double click's second half may land on the button that has taken the first one's place.
      if (event.detail < 2 || action === this.#latest?.move.act) this.#onAction(view, action);
    } else if (node.matches(".stock")) {
      this.#onAction(view, "draw");
    } else if (node.matches(".pile") && view.deal?.about_top) {
      this.stage.controls.toast(view.deal.about_top);
    }
  }

  /**
   * @param {View} view
   * @param {string} act
   */
  #onAction(view, act) {
    const { controls } = this.stage;
    const asks = Boolean(view.asks?.[act]);
    if (act === "help") return openMenu(view);
    if (act === "invite") return invite(view.invite ?? "");
    if (act === "cancel" || (asks && controls.question !== act)) {
      controls.question = asks ? act : null;
      return this.stage.draw();
    }
    if (heldBack(view, act) && view.may.includes(act)) return controls.toast(t("not_yet"));
    controls.question = null;
    const rematch = act === "rematch" && this.stage.goOn();
    if (rematch) return rematch.may.includes("join") && this.#make(rematch, { act: "join" });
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
    const unsettled = latest && this.#movedIn.has(view) && this.connection.unanswered.length > 0;
    if (unsettled && CHANGING_THE_TAP.includes(latest.move.act)) return;
    if (act && act !== "slap") return this.#make(view, { act, place });
    // A slap that comes too late is sent too, since the answer says who was quicker.
    const late = view.me != null && view.deal?.race && view.deal.top && view.wait?.why !== "break";
    if (act || late) this.#make(view, { act: "slap", place, reaction: this.stage.reaction });
    else this.stage.controls.toast(view.prompt ?? "");
  }

  /**
   * @param {View} view
   * @param {Move} move
   */
  #make(view, move) {
    const repeated = this.#movedIn.has(view) && this.connection.unanswered.some((other) => same(move, other));
    if (repeated && move.act !== "add_computer") return;
    this.connection.move(move, view);
    this.#latest = { move, at: performance.now() };
    this.#movedIn = new WeakSet([view]);
    cue("tap");
    this.stage.controls.toast("");
    this.stage.draw();
  }
}

/** @type {(one: Move, other: Move) => boolean} */
function same(one, other) {
  return one.act === other.act && String(one.place) === String(other.place) && one.badge === other.badge;
}
