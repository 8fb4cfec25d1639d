/** The sheet behind the menu's button: the moves that are seldom needed, two switches, the rules and the keys. */

/** @import {View} from "./protocol.js" */

import { button, label, seldom } from "./controls.js";
import { muted } from "./cues.js";
import { element, mark } from "./dom.js";
import { KEYS } from "./keyboard.js";
import { drawReactions, reactionsOn } from "./reactions.js";
import { whereSign } from "./seat.js";
import { closeSheet, openSheet } from "./sheet.js";
import { connection } from "./socket.js";
import { listOfWays } from "./ways.js";
import { rules, t } from "./words.js";

const PLACES = /** @type {const} */ (["table", "chat", "gone"]);

/** @param {View} view */
export function openMenu(view) {
  const { notes, sections } = rules();
  const moves = seldom(view).map((act) => {
    const node = button(act);
    label(node, t(act));
    node.addEventListener("click", () => closeSheet());
    return node;
  });
  /** @type {(classes: string, rows: string[][]) => HTMLElement} */
  const list = (classes, rows) =>
    element(
      "dl",
      classes,
      ...rows.flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]),
    );
  connection.tell({ type: "ways" });
  const parts = [
    moves.length > 0 && element("div", "extras", ...moves),
    pastButtons(view, "review", "sheet", "records"),
    toggle(
      t("sound"),
      () => !muted.value,
      () => muted.toggle(),
    ),
    toggle(
      t("reactions"),
      () => reactionsOn.value,
      () => {
        reactionsOn.toggle();
        drawReactions();
      },
    ),
    element(
      "ul",
      "legend",
      ...PLACES.map((where) => element("li", "", whereSign(where), t(`where_${where}`))),
    ),
    // The person's other tables arrive a moment later, so no button may be below them.
    listOfWays("table"),
    notes.length > 0 && element("p", "house", `⚙️ ${notes.join(" · ")}`),
    ...sections.flatMap(([heading, lines]) => [
      element("h3", "", heading),
      ...lines.map((line) => element("p", "", line)),
    ]),
    element("h3", "keys", t("keys")),
    list("keys", [
      ["1 – 9, 0", t("key_own")],
      ["← ↑ ↓ →", t("key_arrows")],
      ...Object.entries(KEYS).map(([key, acts]) => [key.toUpperCase(), acts.map((act) => t(act)).join(", ")]),
    ]),
  ];
  openSheet(t("menu"), ...parts);
}

/**
 * The ways to look back that this table has. main.js hears their taps.
 * @type {(view: View, ...kinds: ("review" | "sheet" | "records")[]) => HTMLElement}
 */
export function pastButtons({ past }, ...kinds) {
  const buttons = kinds.map((kind) => {
    const node = element("button", "action", t(kind));
    mark(node, "data-past", past?.[kind]);
    node.addEventListener("click", () => closeSheet());
    return past?.[kind] && node;
  });
  return element("div", "extras looking-back", ...buttons);
}

/** @type {(text: string, isOn: () => boolean, flip: () => void) => HTMLElement} */
function toggle(text, isOn, flip) {
  const node = element("button", "switch", text);
  mark(node, "role", "switch");
  mark(node, "aria-checked", String(isOn()));
  node.addEventListener("click", () => {
    flip();
    mark(node, "aria-checked", String(isOn()));
  });
  return node;
}
