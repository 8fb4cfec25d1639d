/** The one line that says what to do. */

/** @import {Deal, View} from "./protocol.js" */

import { power } from "./cards.js";
import { givesWay, heldBack, mover, racing } from "./offers.js";
import { seatOf, t, who } from "./words.js";

/** @param {View} view */
export function prompt(view) {
  const me = seatOf(view, view.me);
  if (view.wait?.why === "break") {
    return view.wait.by == null ? t("on_break") : t("break_by", { who: who(view, view.wait.by) });
  }
  if (view.may.includes("wake")) return t(view.paused ? "paused" : "you_sleep");
  if (view.paused) return t("paused");
  if (view.lesson) return view.deal ? view.lesson.text : "";
  if (givesWay(view) && !(me && mover(view) === me.badge)) return t("stalled");
  if (view.stage === "lobby") {
    if (view.may.includes("join")) return t("lobby_join");
    if (view.seats.length < 2) return t("lobby_alone");
    return t(me ? "lobby_ready" : "watching");
  }
  if (view.stage === "count") {
    if (view.may.includes("deal")) return t("count_deal");
    return t(view.may.includes("join") ? "watching_join" : "count_wait");
  }
  if (view.stage === "over") return view.may.includes("rematch") ? t("over_rematch") : "";
  if (!view.deal) return "";
  if (!me || me.left) return t(view.may.includes("join") ? "watching_join" : "watching");
  return me.slots ? inDeal(view, view.deal) : t("from_next_deal");
}

/** @type {(view: View, about: "call" | "leave") => string} */
export function question({ rules }, about) {
  return about === "call" && rules.call_price
    ? t("ask_priced_call", { n: rules.call_price })
    : t(`ask_${about}`);
}

/**
 * @param {View} view
 * @param {Deal} deal
 */
function inDeal(view, deal) {
  const { may } = view;
  if (deal.giver != null) {
    if (deal.giver !== view.me || !deal.gap) return t("gift_awaited", { who: who(view, deal.giver) });
    return t("give_one", { who: who(view, deal.gap[0]) });
  }
  if (deal.steps?.length) return t(deal.picked ? "pick_second" : `pick_${deal.steps[0]}`);
  if (deal.drawn) return holding(view, deal, deal.drawn);
  if (may.includes("look")) return t("look_first");
  if (deal.phase === "opening") return t(view.looks?.length ? "remember" : "others_look");
  if (deal.covered) return t("board_awaited");
  if (view.wait?.why === "board") return t("board_paces");

  const maySlap = racing(view) && may.includes("slap");
  if (may.includes("draw") && !heldBack(view, "draw")) {
    if (may.includes("take")) return t("turn_or_take");
    return t(deal.caller == null ? "turn" : "last_turn");
  }
  if (maySlap && (view.wait?.why === "slaps" || deal.turn === view.me || deal.turn == null)) {
    return t(`slap_by_${view.rules.slap_match}`);
  }
  if (deal.turn == null) return t("count_comes");
  if (deal.turn === view.me) return t(racing(view) ? "others_slap" : "turn_soon");
  const gaps = { who: who(view, deal.turn) };
  if (deal.phase === "power") return t("their_power", gaps);
  if (maySlap) return t("their_turn_slap", gaps);
  return t(deal.caller == null ? "their_turn" : "their_last_turn", gaps);
}

/** @type {(view: View, deal: Deal, card: string) => string} */
function holding(view, deal, card) {
  if (deal.must_swap) return t("must_swap");
  if (!view.may.includes("use")) return t("holding");
  return t("holding_power", { power: powerInWords(power(view.rules, card)) });
}

/** @param {string[]} steps */
export function powerInWords(steps) {
  return steps.length === 1 ? t(`power_${steps[0]}`) : t(steps.length === 2 ? "power_two" : "power_three");
}
