/** The sheet behind the menu's button: the rules in force, the keys, and the moves that are seldom needed. */

/** @import {Act, View} from "./protocol.js" */

import { rankName } from "./cards.js";
import { button, label } from "./controls.js";
import { element } from "./dom.js";
import { KEYS } from "./keyboard.js";
import { powerInWords } from "./prompt.js";
import { closeSheet, openSheet } from "./sheet.js";
import { t } from "./words.js";

/** @type {Act[]} */
const SELDOM = ["break", "leave"];

/** @param {View} view */
export function openMenu(view) {
  const { rules } = view;
  const moves = SELDOM.filter((act) => view.may.includes(act)).map((act) => {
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
  /** @param {string} rank */
  const named = (rank) => (rank === "K" ? t("black_king", { king: rankName(rank) }) : rankName(rank));
  const court = ["J", "Q", "K"].map(named).join(", ");
  const parts = [
    moves.length > 0 && element("div", "extras", ...moves),
    ...[
      "primer_aim",
      "primer_turn",
      `help_slap_${rules.slap_match}`,
      "help_gift",
      "help_miss",
      "help_call",
    ].map((key) => element("p", "", t(key))),
    element("h3", "", t("points")),
    list("", [
      [t("red_king", { king: rankName("K") }), "−1"],
      [t("joker"), "0"],
      [`${rankName("A")} – 10`, "1 – 10"],
      [court, String(rules.court_points)],
    ]),
    element("h3", "", t("powers")),
    list(
      "",
      Object.entries(rules.powers).map(([rank, steps]) => [
        named(rank),
        steps.map((step) => powerInWords([step])).join(" → "),
      ]),
    ),
    rules.notes?.length ? element("p", "house", `⚙️ ${rules.notes.join(" · ")}`) : null,
    element("h3", "keys", t("keys")),
    list("keys", [
      ["1 – 9, 0", t("key_own")],
      ["← ↑ ↓ →", t("key_arrows")],
      ...Object.entries(KEYS).map(([key, acts]) => [key.toUpperCase(), acts.map((act) => t(act)).join(", ")]),
    ]),
  ];
  openSheet(t("how_to_play"), ...parts);
}
