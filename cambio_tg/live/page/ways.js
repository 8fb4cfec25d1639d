/** Where a person can go from here: their running tables, a new game, the lesson, a friend, or out. */

/** @import {Way} from "./protocol.js" */

import { element } from "./dom.js";
import { closeSheet } from "./sheet.js";
import { closeApp, invite, openLink } from "./telegram.js";

/** @type {Way[]} */
let known = [];

/** main.js sets `travel`, which goes to another table without leaving the page. */
export const ways = {
  /** @type {(way: Way) => void} */
  travel: () => {},
  /** @param {Way[]} latest */
  learn(latest) {
    if (JSON.stringify(latest) === JSON.stringify(known)) return;
    known = latest;
    for (const list of document.querySelectorAll(".ways")) fill(/** @type {HTMLElement} */ (list));
  },
};

/**
 * A list of the ways of these kinds, which keeps itself up to date while it is on the page.
 * @param {Way["kind"][]} kinds
 */
export function listOfWays(...kinds) {
  const list = element("div", "ways");
  list.dataset.kinds = kinds.join(" ");
  fill(list);
  return list;
}

/** @param {HTMLElement} list */
function fill(list) {
  list.replaceChildren(...known.filter((way) => list.dataset.kinds?.includes(way.kind)).map(button));
}

/** @param {Way} way */
function button(way) {
  const detail = way.detail && element("span", "detail", way.detail);
  const node = element("button", `way ${way.kind}-way`, element("bdi", "name", way.label), detail);
  node.dataset.way = way.kind;
  node.addEventListener("click", () => {
    closeSheet();
    if (way.kind === "close") closeApp();
    else if (way.kind === "friend") invite(way.link ?? "");
    else if (way.link) openLink(way.link);
    else ways.travel(way);
  });
  return node;
}

/**
 * The kinds of way to offer under a finished table, but for those that its own buttons offer already.
 * @param {import("./protocol.js").View} view
 */
export function otherWays(view) {
  /** @type {Way["kind"][]} */
  const kinds = ["computers", "lesson", "friend", "close"];
  const offered = [view.may.includes("play_computers") && "computers", view.invite && "friend"];
  return kinds.filter((kind) => !offered.includes(kind));
}
