/** The row of reactions in the header, and a reaction as it shows on its sender's avatar. */

/** @import {View} from "./protocol.js" */

import { cue } from "./cues.js";
import { byId, element, lively, mark } from "./dom.js";
import { Preference } from "./preferences.js";
import { connection } from "./socket.js";
import { t } from "./words.js";

/** A worker drops a seat's reactions that come closer together than 1.5 s. */
const PAUSE = 2000;
const SHOWN_FOR = 2600;

export const reactionsOn = new Preference("reactions", true);

const row = byId("reactions");
/** Whether there is a seat for a reaction to show at, and another person to see it. */
let inCompany = false;

/** @param {string[]} signs */
export function offerReactions(signs) {
  mark(row, "aria-label", t("reactions"));
  const buttons = signs.map((sign) => {
    const node = element("button", "", sign);
    node.dataset.reaction = sign;
    node.addEventListener("click", () => node.hasAttribute("aria-disabled") || react(sign));
    return node;
  });
  row.replaceChildren(...buttons);
}

/** @param {View | null} [view] Without it, the latest view still holds. */
export function drawReactions(view) {
  if (view !== undefined) {
    const others = view?.seats.some((seat) => !seat.level && seat.badge !== view.me);
    inCompany = Boolean(others && view?.me != null && (view.deal || view.count || view.stage === "lobby"));
  }
  row.hidden = !(reactionsOn.value && inCompany);
}

/** @param {string} sign */
function react(sign) {
  connection.tell({ type: "react", sign });
  cue("tap");
  // Unlike `disabled`, this leaves the keyboard's focus where it is.
  for (const node of row.children) mark(node, "aria-disabled", true);
  setTimeout(() => {
    for (const node of row.children) mark(node, "aria-disabled", null);
  }, PAUSE);
}

/**
 * The sign takes the avatar's place for a moment, so it can cover no card and no control.
 * @type {(badge: number, sign: string, name: string) => void}
 */
export function showReaction(badge, sign, name) {
  const avatar = document.querySelector(`.avatar[data-seat="${badge}"]`);
  if (!avatar || !reactionsOn.value) return;
  const bubble = element("span", "reaction", sign);
  avatar.querySelector(".reaction")?.remove();
  avatar.append(bubble);
  byId("heard").textContent = `${name} ${sign}`;
  setTimeout(() => bubble.remove(), SHOWN_FOR);
  cue("reaction");
  if (!lively()) return;
  const wobble = [-14, 12, -10, 8].map((angle) => `rotate(${angle}deg)`);
  bubble.animate({ transform: ["scale(.2)", ...wobble, "none"] }, { duration: 1100, easing: "ease-out" });
}
