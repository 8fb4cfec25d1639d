/** The middle of the table: the card in hand, the stock, the pile, and the verdict of the race. */

/** @import {Layout} from "./layout.js" */
/** @import {Deal, Verdict, View} from "./protocol.js" */

import { cardMark, cardName, holder, turn, worth } from "./cards.js";
import { element, mark, put, write } from "./dom.js";
import { mayNow, racing } from "./offers.js";
import { Ring } from "./ring.js";
import { verdictInWords } from "./story.js";
import { emoji, seconds, t } from "./words.js";

/** The number of cards in the stock only matters once a reshuffle is near. */
const RUNNING_LOW = 6;

export class Middle {
  hand = holder("div", "hand placed");
  stock = holder("button", "stock placed");
  pile = holder("button", "pile placed");
  verdict = element("div", "verdict placed");
  #ring = new Ring("14%");
  #holder = element("span", "whose");
  #handPoints = element("span", "chip");
  #pilePoints = element("span", "chip");
  #left = element("span", "chip");

  constructor() {
    this.hand.append(this.#holder, this.#handPoints);
    this.stock.append(this.#left);
    this.pile.append(this.#ring.node, this.#pilePoints);
    for (const picture of [this.hand, this.verdict]) picture.setAttribute("role", "img");
    this.nodes = [this.stock, this.pile, this.hand, this.verdict];
  }

  /**
   * @param {View} view
   * @param {Deal} deal
   * @param {Layout} layout
   */
  draw(view, deal, layout) {
    for (const part of /** @type {const} */ (["hand", "stock", "pile", "verdict"]))
      put(this[part], layout[part]);

    this.hand.hidden = deal.phase !== "hold" && deal.phase !== "power";
    this.hand.classList.toggle("in-use", deal.phase === "power");
    turn(this.hand, deal.drawn);
    mark(this.hand, "data-drawn", deal.drawn && cardMark(deal.drawn));
    mark(this.hand, "aria-label", t("in_hand", { card: deal.drawn ? cardName(deal.drawn) : t("face_down") }));
    write(this.#holder, deal.drawn || deal.turn == null ? "" : emoji(deal.turn));
    write(this.#handPoints, chip(deal.drawn, deal.drawn_points));

    this.stock.classList.toggle("empty", !deal.stock);
    this.stock.classList.toggle("target", mayNow(view, "draw"));
    mark(this.stock, "aria-label", t("stock", { n: deal.stock }));
    mark(this.stock, "aria-disabled", !mayNow(view, "draw"));
    write(this.#left, deal.stock < RUNNING_LOW ? String(deal.stock) : "");

    turn(this.pile, deal.top);
    this.pile.classList.toggle("empty", !deal.pile);
    this.pile.classList.toggle("deep", deal.pile > 1);
    this.pile.classList.toggle("racing", racing(view));
    this.pile.classList.toggle("target", mayNow(view, "take"));
    mark(this.pile, "data-pile", deal.top && cardMark(deal.top));
    mark(this.pile, "data-action", view.may.includes("take") && "take");
    mark(this.pile, "aria-label", pileInWords(deal));
    write(this.#pilePoints, chip(deal.top, deal.top_points));
    this.#ring.run(racing(view) && view.wait?.why === "slaps" ? view.wait : null);

    this.#drawVerdict(view, view.verdict?.race === deal.race ? view.verdict : null);
  }

  /**
   * @param {View} view
   * @param {Verdict | null | undefined} verdict
   */
  #drawVerdict(view, verdict) {
    const node = this.verdict;
    node.hidden = !verdict;
    mark(node, "data-winner", verdict && emoji(verdict.winner));
    mark(node, "aria-label", verdict && verdictInWords(view, verdict));
    if (!verdict) return node.replaceChildren();
    const [first, ...rivals] = verdict.times ?? [];
    /** @type {(classes: string, badge: number, text: string) => HTMLElement} */
    const line = (classes, badge, text) => element("span", classes, element("span", "", emoji(badge)), text);
    node.replaceChildren(
      line("winner", verdict.winner, first ? seconds(first[1]) : "⚡"),
      ...rivals
        .slice(0, 2)
        .map(([badge, ms]) => line("rival", badge, `+${seconds(Math.max(0, ms - first[1]))}`)),
    );
  }
}

/** @type {typeof worth} */
const chip = (card, points) => worth(card, points) && `= ${worth(card, points)}`;

/** @param {Deal} deal */
export function pileInWords(deal) {
  return t("pile", { card: deal.top ? cardName(deal.top) : t(deal.pile ? "face_down" : "gap") });
}
