/** The sheet behind the menu's button: the rules in force, the keys, and the moves that are seldom needed. */

/** @import {View} from "./protocol.js" */

import { button, label, seldom } from "./controls.js";
import { element } from "./dom.js";
import { KEYS } from "./keyboard.js";
import { closeSheet, openSheet } from "./sheet.js";
import { rules, t } from "./words.js";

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
  const parts = [
    moves.length > 0 && element("div", "extras", ...moves),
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
  openSheet(t("how_to_play"), ...parts);
}
