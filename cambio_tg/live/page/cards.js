/** A card on the screen. One that lies face down has no face at all, so there is nothing to find under it. */

/** @import {Card} from "./protocol.js" */

import { element, mark, symbol } from "./dom.js";
import { signed, t } from "./words.js";

const JOKER = "Joker";
/** @type {Record<string, string>} */
const SUITS = { s: "♠️", h: "♥️", d: "♦️", c: "♣️" };
const COURT = ["J", "Q", "K"];

/** @param {Card} card */
const rankOf = (card) => card.slice(0, -1);
/** @param {Card} card */
const suitOf = (card) => card.slice(-1);
/** @param {Card} card */
const isRed = (card) => "hd".includes(suitOf(card));

/** @param {string} rank */
function rankName(rank) {
  return Number(rank) ? rank : t(`rank_${rank}`);
}

/**
 * The card in the player's language.
 * @param {Card} card
 */
export function cardName(card) {
  return card === JOKER ? t("joker") : rankName(rankOf(card)) + SUITS[suitOf(card)];
}

/**
 * The card in `data-card`, which is the same in every language.
 * @param {Card} card
 */
export function cardMark(card) {
  return card === JOKER ? card : rankOf(card) + SUITS[suitOf(card)];
}

/**
 * What a card is worth, or nothing if its face says so already.
 * @type {(card: Card | null | undefined, points: number | null | undefined) => string}
 */
export function worth(card, points) {
  return card && points != null && Number(rankOf(card)) !== points ? signed(points) : "";
}

/**
 * An element that holds one card, face down.
 * @template {"div" | "button"} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {string} back What is written on the back.
 */
export function holder(tag, classes, back = "") {
  const card = element(
    "span",
    "card",
    element("span", "back", element("span", "seal", back)),
    element("span", "face"),
  );
  card.setAttribute("aria-hidden", "true");
  return element(tag, `holder ${classes}`, card);
}

/** @param {HTMLElement} node A holder. */
export function cardIn(node) {
  return /** @type {HTMLElement} */ (node.querySelector(".card"));
}

/**
 * Turn a holder's card up, or without a card down. Its face is wiped before it starts to turn.
 * @param {HTMLElement} node
 * @param {Card | null | undefined} card
 */
export function turn(node, card) {
  const wanted = card ? cardMark(card) : undefined;
  if (node.dataset.card === wanted) return;
  mark(node, "data-card", wanted);
  cardIn(node).classList.toggle("up", Boolean(card));
  const face = /** @type {HTMLElement} */ (node.querySelector(".face"));
  face.className = "face";
  face.replaceChildren();
  if (card === JOKER) {
    face.classList.add("joker");
    face.append(symbol("joker", "hat"));
  } else if (card) {
    const rank = rankOf(card);
    face.classList.toggle("red", isRed(card));
    face.append(element("span", "rank", rankName(rank)), symbol(`suit-${suitOf(card)}`, "suit"));
    if (COURT.includes(rank)) {
      face.classList.add("court");
      face.append(symbol(`court-${rank}`, "crown"));
    }
  }
}

/** The game's name, as a fan of cards. */
export function logo() {
  const letters = [..."CAMBIO"].map((letter, index) => {
    const card = element("span", "letter", letter, symbol(`suit-${"shcd"[index % 4]}`, "suit"));
    card.style.setProperty("--n", String(index));
    return card;
  });
  const fan = element("div", "logo", ...letters);
  fan.setAttribute("aria-hidden", "true");
  return fan;
}
