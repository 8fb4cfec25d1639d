/** What has just happened, in words. It names slots and never cards, so it may stay on the screen. */

/** @import {GameEvent, Verdict, View} from "./protocol.js" */

import { seconds, slotMark, t, who } from "./words.js";

const NEWS = ["called", "went_out", "left", "asleep"];

/**
 * @param {View} view
 * @param {Verdict} verdict
 */
export function verdictInWords(view, { winner, times = [] }) {
  const gaps = { who: who(view, winner) };
  if (times.length < 2) return t("race_won", gaps);
  return t("race_won_by", { ...gaps, time: seconds(Math.max(0, times[1][1] - times[0][1])) });
}

/**
 * One sentence for events that came together: the last news, or else the last move.
 * @param {View} view
 * @param {GameEvent[]} events
 */
export function latestInWords(view, events) {
  const news = events.findLast((event) => NEWS.includes(event.kind));
  if (news) return inWords(view, news, undefined);
  const lines = events.map((event, index) => inWords(view, event, events[index - 1]));
  return lines.filter(Boolean).pop();
}

/**
 * @param {View} view
 * @param {GameEvent} event
 * @param {GameEvent | undefined} previous
 */
function inWords(view, event, previous) {
  const gaps = { who: who(view, event.seat) };
  switch (event.kind) {
    case "discarded":
      // The swap or the power that ended in this discard is the news.
      return ["swapped", "looked", "exchanged"].includes(previous?.kind ?? "") ? "" : t("discarded", gaps);
    case "swapped":
    case "moved_up":
      return t(event.kind, { ...gaps, slot: slotMark([event.seat, event.slot]) });
    case "slapped":
      if (view.verdict?.winner === event.seat && view.verdict.times?.[1])
        return verdictInWords(view, view.verdict);
      return t("slapped", { ...gaps, slot: slotMark(event.place) });
    case "looked":
      return t("looked", { ...gaps, slot: slotMark(event.place) });
    case "missed":
      return t(event.penalised ? "missed_and_took" : "missed", { ...gaps, slot: slotMark(event.place) });
    case "exchanged":
      return t("exchanged", { ...gaps, one: slotMark(event.one), other: slotMark(event.other) });
    case "gave":
      return t("gave", { ...gaps, slot: slotMark([event.seat, event.slot]), gap: slotMark(event.to) });
    default:
      return t(event.kind, gaps);
  }
}
