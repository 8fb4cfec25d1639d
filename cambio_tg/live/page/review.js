/** A past deal on the table with every card face up, and the controls that move through it. */

/** @import {Card, Place, View} from "./protocol.js" */

import { element, mark, write } from "./dom.js";
import { Table } from "./table.js";
import { emoji, slotMark, t } from "./words.js";

/**
 * @typedef {{cards: (Card | null)[], seen: number[][], behind: number, points: number}} Hand
 *   `seen` lists, for each slot, the seats that had seen its card.
 *
 * @typedef {object} Step
 * @property {string} line
 * @property {Record<number, Hand>} hands Those that this step changed, by badge.
 * @property {number} at Milliseconds from the deal's start.
 * @property {number | null} actor
 * @property {number | null} holder Who holds the drawn card.
 * @property {Card | null} drawn
 * @property {Card | null} top
 * @property {number} pile
 * @property {number} stock
 * @property {number | null} caller
 * @property {Place[]} looked
 * @property {Place[]} changed
 *
 * @typedef {object} PastDeal
 * @property {string} name
 * @property {number | null} me
 * @property {{badge: number, name: string}[]} seats
 * @property {Step[]} steps
 * @property {{step: number, kind: string, text: string}[]} moments
 */

/** How long a move stays while the review plays by itself. */
const PACE = 1500;

export class Review {
  #table = new Table();
  #line = element("p", "told");
  #slider = element("input", "slider");
  #at = 0;
  /** The seat whose knowledge is shown. @type {number | null} */
  #seenBy = null;
  /** What is said in place of the step's own line. */
  #said = "";
  #playing = 0;

  /**
   * @param {Record<string, string>} words
   * @param {PastDeal} deal
   */
  constructor(words, deal) {
    this.words = words;
    this.deal = deal;
    const last = deal.steps.length - 1;
    /** @type {(action: string, sign: string, act: () => void) => HTMLButtonElement} */
    const control = (action, sign, act) => {
      const button = tappable("step", sign, words[action], act);
      mark(button, "data-action", action);
      return button;
    };
    this.play = control("play", "▶", () => (this.#playing ? this.pause() : this.#playOn()));
    const controls = [
      control("first", "|‹", () => this.#goTo(0)),
      control("previous", "‹", () => this.#goTo(this.#at - 1)),
      this.play,
      control("next", "›", () => this.#goTo(this.#at + 1)),
      control("last", "›|", () => this.#goTo(last)),
    ];
    this.moments = deal.moments.map(({ step, kind, text }) =>
      tappable("choice", kind, text, () => this.#goTo(step, text)),
    );
    this.viewers = [null, ...deal.seats].map((seat) =>
      tappable("choice", seat ? emoji(seat.badge) : words.everyone, seat?.name || t("someone"), () => {
        this.#seenBy = seat?.badge ?? null;
        this.draw();
      }),
    );
    mark(this.viewers[0], "aria-label", null);
    Object.assign(this.#slider, { type: "range", min: 0, max: last, dir: "ltr" });
    mark(this.#slider, "aria-label", words.move);
    this.#slider.addEventListener("input", () => this.#goTo(this.#slider.valueAsNumber));
    mark(this.#line, "role", "status");
    this.#table.node.addEventListener("click", ({ target }) => this.#trace(/** @type {Element} */ (target)));
    const panel = element(
      "div",
      "panel",
      this.#line,
      this.#slider,
      element("div", "steps", ...controls),
      this.moments.length > 0 &&
        element("div", "choices", element("span", "", words.moments), ...this.moments),
      element("div", "choices", element("span", "", words.seen_by), ...this.viewers),
    );
    this.node = element("div", "review", element("div", "cloth", this.#table.node), panel);
    this.node.addEventListener("keydown", ({ key, target }) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (move && target !== this.#slider) this.#goTo(this.#at + move);
    });
  }

  draw() {
    const { steps, seats, moments } = this.deal;
    const step = steps[this.#at];
    /** @type {Record<number, Hand>} */
    const hands = Object.assign({}, ...steps.slice(0, this.#at + 1).map((each) => each.hands));
    const open = seats.flatMap(({ badge }) =>
      hands[badge].cards.flatMap((card, slot) => {
        const dimmed = this.#seenBy !== null && !hands[badge].seen[slot].includes(this.#seenBy);
        return card ? [{ place: /** @type {Place} */ ([badge, slot]), card, dimmed }] : [];
      }),
    );
    this.#table.draw({ view: viewOf(this.deal, step, hands), sights: [], unanswered: [], open });
    const touched = [...step.looked, ...step.changed].map(slotMark);
    for (const [badge, seat] of this.#table.seats) {
      seat.slots.forEach(({ node }, slot) => {
        node.classList.toggle("touched", touched.includes(slotMark([badge, slot])));
      });
    }
    this.#table.middle.hand.classList.toggle("dimmed", ![null, step.holder].includes(this.#seenBy));

    const line = this.#at ? `${this.#at}. ${step.line}` : `${step.line}\n${this.words.trace}`;
    // As emoji, the black suits cannot be seen in the dark theme. As letters they take the text's colour.
    write(this.#line, (this.#said || line).replace(/([♠♣])\uFE0F/g, "$1\uFE0E"));
    this.#slider.value = String(this.#at);
    write(this.play, this.#playing ? "❚❚" : "▶");
    mark(this.play, "aria-label", this.words[this.#playing ? "pause" : "play"]);
    moments.forEach(({ text }, n) => {
      mark(this.moments[n], "aria-pressed", String(text === this.#said));
    });
    this.viewers.forEach((button, n) => {
      mark(button, "aria-pressed", String((seats[n - 1]?.badge ?? null) === this.#seenBy));
    });
  }

  pause() {
    this.#goTo(this.#at, this.#said);
  }

  /** @type {(step: number, said?: string, playOn?: boolean) => void} */
  #goTo(step, said = "", playOn = false) {
    const last = this.deal.steps.length - 1;
    clearTimeout(this.#playing);
    this.#at = Math.max(0, Math.min(step, last));
    this.#said = said;
    this.#playing = playOn && this.#at < last ? setTimeout(() => this.#playOn(), PACE) : 0;
    this.draw();
  }

  #playOn() {
    this.#goTo((this.#at + 1) % this.deal.steps.length, "", true);
  }

  /**
   * Go back to the move that put the tapped card into its slot. From there, go on to the slot's next move.
   * @param {Element} tapped
   */
  #trace(tapped) {
    const slot = tapped.closest("[data-slot]")?.getAttribute("data-slot");
    if (!slot) return;
    const changes = this.deal.steps.flatMap(({ changed }, n) =>
      changed.map(slotMark).includes(slot) ? [n] : [],
    );
    const [came = 0] = changes.filter((n) => n <= this.#at).slice(-1);
    this.#goTo(came === this.#at ? (changes.find((n) => n > came) ?? came) : came);
  }
}

/** @type {(classes: string, text: string, label: string, act: () => void) => HTMLButtonElement} */
function tappable(classes, text, label, act) {
  const button = element("button", classes, text);
  mark(button, "aria-label", label);
  button.addEventListener("click", act);
  return button;
}

/**
 * A step as the table's drawing knows it, with each hand's points in the place of its total.
 * @type {(deal: PastDeal, step: Step, hands: Record<number, Hand>) => View}
 */
function viewOf({ me, seats }, { actor, drawn, top, pile, stock, caller }, hands) {
  const shown = seats.map((seat) => {
    const { cards, behind, points } = hands[seat.badge];
    return { ...seat, slots: cards.map(Boolean), behind, total: points };
  });
  const deal = { phase: drawn ? "hold" : "draw", turn: actor, drawn, top, pile, stock, caller };
  return /** @type {View} */ (
    /** @type {unknown} */ ({ stage: "deal", number: 2, me, seats: shown, may: [], deal })
  );
}
