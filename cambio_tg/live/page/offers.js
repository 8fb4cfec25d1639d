/** What the view lets the player do, read for the screen. The server has the last word on every move. */

/** @import {Act, Place, View} from "./protocol.js" */

import { now } from "./clock.js";

/** @type {Act[]} */
const ON_A_CARD = ["give", "pick", "swap", "slap"];

/**
 * Whether the move is allowed, but not yet: the others still have time to slap.
 * @param {View} view
 * @param {Act} act
 */
export function heldBack(view, act) {
  return (
    (act === "draw" || act === "take") && (Boolean(view.deal?.covered) || (view.deal?.draw_at ?? 0) > now())
  );
}

/**
 * @param {View} view
 * @param {Act} act
 */
export function mayNow(view, act) {
  return view.may.includes(act) && !heldBack(view, act);
}

/**
 * What a tap on a card does now.
 * @param {View} view
 */
export function cardAct(view) {
  return ON_A_CARD.find((act) => view.may.includes(act));
}

/**
 * Whether the move that the player is in the middle of can use this card. A slap has no targets: that is the
 * game.
 * @param {View} view
 * @param {Place} place
 */
export function isTarget(view, [badge, slot]) {
  const { deal, lesson } = view;
  if (lesson) return lesson.place?.[0] === badge && lesson.place[1] === slot;
  const own = badge === view.me;
  const act = cardAct(view);
  if (act === "give" || act === "swap") return own;
  if (act !== "pick" || (badge === deal?.caller && !own)) return false;
  const step = deal?.steps?.[0];
  return step === "swap" || own === (step === "own");
}

/**
 * Whether a race is on that the player can see.
 * @param {View} view
 */
export function racing(view) {
  return Boolean(view.deal?.open && view.deal.top);
}

/**
 * Whether the match is still on, but so still that anyone may replace it.
 * @param {View} view
 */
export function givesWay(view) {
  return view.may.includes("new_table") && (view.stage === "deal" || view.stage === "count");
}

/**
 * The seat whose move the deal waits for.
 * @param {View} view
 */
export function mover(view) {
  return view.deal?.giver ?? view.deal?.turn ?? null;
}
