/** What the server offers, read for the screen. The page knows no rule of the game. */

/** @import {Act, Place, View} from "./protocol.js" */

import { now } from "./clock.js";

/**
 * Whether the act is offered, but not yet: the others still have time to slap.
 * @param {View} view
 * @param {Act} act
 */
export function heldBack(view, act) {
  const until = view.held?.[act];
  return until === null || (until ?? 0) > now();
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
  return view.tap?.act;
}

/**
 * @param {View} view
 * @param {Place} place
 */
export function isTarget(view, [badge, slot]) {
  return Boolean(view.tap?.targets?.some((target) => target[0] === badge && target[1] === slot));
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
