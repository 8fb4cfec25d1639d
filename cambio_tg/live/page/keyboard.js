/** Playing by keyboard. A key only presses what is on the screen, so it can do nothing that a tap cannot. */

/** @import {Act} from "./protocol.js" */

/** @type {Record<string, Act[]>} */
export const KEYS = {
  l: ["look", "put_down"],
  d: ["draw"],
  u: ["use"],
  x: ["discard"],
  p: ["pass", "skip"],
  c: ["call"],
};

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[aria-modal]")) return;
  if (event.key in ARROWS) {
    event.preventDefault();
    return moveFocus(...ARROWS[event.key]);
  }
  if (event.repeat) return;
  // By its place on the keyboard where the key has a letter of another alphabet, or a digit only with shift.
  const key = (
    /^[a-z\d]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")
  ).toLowerCase();
  const actions = key === "escape" ? ["cancel"] : (KEYS[key] ?? []);
  const target = /^\d$/.test(key)
    ? all(".seat.mine .slot")[(Number(key) + 9) % 10]
    : actions.flatMap((action) => all(`#bar [data-action="${action}"]`))[0];
  target?.click();
}

/**
 * To the nearest card in that direction, or from anywhere else to the player's first card.
 * @param {number} right
 * @param {number} down
 */
function moveFocus(right, down) {
  const cards = all("[data-slot]");
  const current = cards.find((card) => card === document.activeElement);
  if (!current) return (all(".mine [data-slot]")[0] ?? cards[0])?.focus();
  const from = current.getBoundingClientRect();
  const ahead = cards.flatMap((card) => {
    const { x, y } = card.getBoundingClientRect();
    const [dx, dy] = [x - from.x, y - from.y];
    const along = dx * right + dy * down;
    return along > 4 ? [{ card, distance: along + (right ? 4 * Math.abs(dy) : Math.abs(dx) / 2) }] : [];
  });
  ahead.sort((one, other) => one.distance - other.distance)[0]?.card.focus();
}
