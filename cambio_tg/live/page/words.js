/** The texts that the server sent, and the signs for seats and slots. */

/** @import {Place, Rules, View} from "./protocol.js" */

const BADGES = [..."🦊🐼🐸🐙🦁🐧🦉🐝🐨🐬🦄🐯🐰🐮🐷🐵"];
const FROM_THE_RIGHT = ["ar", "fa", "he", "ur"];

/** @type {Record<string, string>} */
let texts = {};

/** @type {Rules} */
let inForce = { primer: [], notes: [], sections: [] };

/** @param {{language?: string}} frame */
export function speak({ language = "en" }) {
  document.documentElement.lang = language;
  document.documentElement.dir = FROM_THE_RIGHT.includes(language.split("-")[0]) ? "rtl" : "ltr";
}

/** @param {{language: string, texts: Record<string, string>, rules: Rules}} frame */
export function learn(frame) {
  speak(frame);
  texts = frame.texts;
  inForce = frame.rules;
}

/**
 * A review can be open where the socket was refused, and so brings the table's texts itself.
 * @param {{language: string, texts?: Record<string, string>}} answer
 */
export function learnIfNew(answer) {
  if (Object.keys(texts).length || !answer.texts) return;
  speak(answer);
  texts = answer.texts;
}

export function rules() {
  return inForce;
}

/**
 * Where text runs from the right, a gap is isolated, or a card or a negative number would be turned round.
 * @param {string} key
 * @param {Record<string, string | number>} gaps
 */
export function t(key, gaps = {}) {
  return (texts[key] ?? "").replace(/\{(\w+)\}/g, (_, name) => {
    const gap = String(gaps[name]);
    return document.dir === "rtl" && !gap.includes("\u2068") ? `\u2068${gap}\u2069` : gap;
  });
}

/** @param {number} badge */
export function emoji(badge) {
  return BADGES[badge];
}

/** @param {Place} place */
export function slotMark([badge, slot]) {
  return `${emoji(badge)}${slot + 1}`;
}

/**
 * @param {View} view
 * @param {number | null | undefined} badge
 */
export function seatOf(view, badge) {
  return view.seats.find((seat) => seat.badge === badge);
}

/**
 * @param {View} view
 * @param {number} badge
 */
export function nameOf(view, badge) {
  return seatOf(view, badge)?.name || t("someone");
}

/**
 * A seat's emoji and name, for a sentence. The name is isolated, or one that is written from the right would
 * turn the sentence round.
 * @param {View} view
 * @param {number} badge
 */
export function who(view, badge) {
  return `${emoji(badge)}\u00a0\u2068${nameOf(view, badge)}\u2069`;
}

/** @param {number} number */
export function signed(number) {
  return String(number).replace("-", "−");
}

/** @param {number} number */
export function plus(number) {
  return number < 0 ? signed(number) : `+${number}`;
}

/** @param {number} ms */
export function seconds(ms) {
  const digits = ms < 10 ? 3 : 2;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  // The cards and every other number have Western digits.
  const locale = `${document.documentElement.lang}-u-nu-latn`;
  return t("seconds", { n: (ms / 1000).toLocaleString(locale, options) });
}
