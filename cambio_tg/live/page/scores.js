/** A match's score sheet, and a chat's records with its latest matches. */

import { element, figure, mark } from "./dom.js";
import { emoji, signed, t } from "./words.js";

/**
 * @typedef {object} Sheet
 * @property {{number: number, name: string, review: string}[]} deals
 * @property {{badge: number, name: string, scores: (number | null)[], total: number, won: boolean}[]} rows
 *
 * @typedef {object} Records
 * @property {string} title
 * @property {{place: number, name: string, rating: string, lines: string[], own: boolean}[]} rows
 * @property {string[]} notes
 */

/** @type {(sheet: Sheet, open: (about: string) => void) => HTMLElement} */
export function sheetScreen({ deals, rows }, open) {
  const heads = deals.map(({ number, name, review }) => {
    const button = element("button", "choice", `🔍 ${number}`);
    mark(button, "aria-label", `${t("review")} · ${name}`);
    button.addEventListener("click", () => open(review));
    return element("th", "", button);
  });
  const lines = rows.map(({ badge, name, scores, total, won }) =>
    element(
      "tr",
      won ? "won" : "",
      element("th", "", element("span", "who", emoji(badge), element("bdi", "name", name), won && "🏆")),
      ...scores.map((score) => element("td", "", figure(score === null ? "–" : signed(score)))),
      element("td", "outcome", figure(signed(total))),
    ),
  );
  const head = element("tr", "", element("td"), ...heads, element("th", "outcome", "Σ"));
  return element("div", "reading", element("div", "wide", element("table", "scores", head, ...lines)));
}

/**
 * @param {Record<string, string>} words
 * @param {Records} records
 * @param {{review: string, text: string}[]} history
 * @param {(about: string) => void} open
 */
export function recordsScreen(words, { rows, notes }, history, open) {
  const players = rows.map(({ place, name, rating, lines, own }) =>
    element(
      "li",
      own ? "own" : "",
      element(
        "p",
        "who",
        figure(`${place}.`),
        element("bdi", "name", name),
        element("bdi", "outcome", rating),
      ),
      ...lines.map((line) => element("p", "small", line)),
    ),
  );
  const matches = history.map(({ review, text }) => {
    const button = element("button", "", text);
    button.addEventListener("click", () => open(review));
    return element("li", "", button);
  });
  return element(
    "div",
    "reading",
    element("ol", "rows", ...players),
    ...notes.map((note) => element("p", "small", note)),
    matches.length > 0 && element("h2", "", words.history),
    element("ul", "rows", ...matches),
  );
}
