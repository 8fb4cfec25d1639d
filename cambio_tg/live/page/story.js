/** What has just happened: the sentences that the server sent, and the verdict of a race. */

/** @import {Verdict, View} from "./protocol.js" */

import { arrange, element, shrinkToFit } from "./dom.js";
import { seconds, t, who } from "./words.js";

/**
 * The page words this itself, since it adds its own player's late slap to the times.
 * @param {View} view
 * @param {Verdict} verdict
 */
export function verdictInWords(view, { winner, times = [] }) {
  const gaps = { who: who(view, winner) };
  if (times.length < 2) return t("race_won", gaps);
  return t("race_won_by", { ...gaps, time: seconds(Math.max(0, times[1][1] - times[0][1])) });
}

/** The latest sentences, one to a line. */
export class Story {
  node = element("p", "story placed");
  #fitted = "";

  /**
   * The oldest go where there is no room for them.
   * A sentence that was there before keeps its element, so a screen reader says only the new ones.
   * @param {string[]} sentences
   */
  draw(sentences) {
    const { node } = this;
    const fitted = JSON.stringify([sentences, node.isConnected, node.style.width, node.style.height]);
    if (fitted === this.#fitted) return;
    this.#fitted = fitted;
    const said = [...node.children];
    const lines = [...new Set(sentences)].map(
      (text) => said.find((line) => line.textContent === text) ?? element("span", "", text),
    );
    arrange(node, lines);
    shrinkToFit(node);
    while (node.children.length > 1 && node.scrollHeight > node.clientHeight + 1) {
      node.firstElementChild?.remove();
      shrinkToFit(node);
    }
  }
}
