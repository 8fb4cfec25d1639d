/** The screen of a deal. */

/** @import {Card, GameEvent, Place, View} from "./protocol.js" */
/** @import {Scene} from "./seat.js" */

import { cardName } from "./cards.js";
import { arrange, element, kept, present, put, write } from "./dom.js";
import { Flights } from "./flights.js";
import { layOut } from "./layout.js";
import { Middle, pileInWords } from "./middle.js";
import { cardAct } from "./offers.js";
import { SeatAtTable } from "./seat.js";
import { Story } from "./story.js";
import { t, who } from "./words.js";

export class Table {
  node = element("div", "table");
  middle = new Middle();
  /** @type {Map<number, SeatAtTable>} */
  seats = new Map();
  layout = layOut(320, 480, 2, true);
  flights = new Flights(this);
  #story = new Story();
  #felt = element("div", "felt placed");
  #veil = element("div", "veil");
  /** For a screen reader: the cards that are face up, each said once as it appears. */
  #faceUp = element("div", "unseen");

  constructor() {
    for (const spoken of [this.#story.node, this.#faceUp]) spoken.setAttribute("aria-live", "polite");
    this.#veil.setAttribute("aria-hidden", "true");
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { view } = scene;
    if (!view.deal) return;
    const dealt = view.seats.filter((seat) => seat.slots);
    const at = dealt.findIndex((seat) => seat.badge === view.me);
    const clockwise = [...dealt.slice(Math.max(at, 0)), ...dealt.slice(0, Math.max(at, 0))];
    const layout = layOut(this.node.clientWidth, this.node.clientHeight, dealt.length, at >= 0);
    this.layout = layout;
    this.node.className = `table ${layout.style}`;
    this.node.classList.toggle("choosing", ["pick", "give"].includes(cardAct(view) ?? ""));
    this.node.classList.toggle("tappable", Boolean(cardAct(view)));

    const [nearest, ...across] = clockwise.map((seat, index) => {
      const drawn = kept(this.seats, seat.badge, () => new SeatAtTable(seat.badge));
      drawn.draw(scene, seat, layout.spots[index]);
      return drawn.node;
    });
    this.middle.draw(view, view.deal, layout);
    put(this.#story.node, layout.story);
    put(this.#felt, layout.felt);
    this.#felt.style.borderRadius = `${layout.felt.corner}px`;
    write(this.#veil, view.wait?.why === "break" ? "☕" : view.paused ? "💤" : "");
    this.node.classList.toggle("resting", this.#veil.hasChildNodes());
    this.#sayCards(scene, pileInWords(view.deal));
    const middle = [this.#story.node, ...this.middle.nodes];
    const above = [this.flights.node, this.#veil, this.#faceUp];
    arrange(this.node, [this.#felt, ...across, ...middle, nearest, ...above]);
    this.#story.draw(view.story ?? []);
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   * @param {Card | null | undefined} oldTop
   */
  play(view, events, oldTop) {
    this.flights.play(view, events, oldTop);
  }

  /** @param {View} view */
  dealOut(view) {
    /** @type {Place[]} */
    const places = view.seats.flatMap(({ badge, slots }) =>
      (slots ?? []).map((_, slot) => /** @type {Place} */ ([badge, slot])),
    );
    this.flights.deal(places.sort((one, other) => one[1] - other[1]));
  }

  /**
   * @param {Scene} scene
   * @param {string} pile
   */
  #sayCards({ view, sights }, pile) {
    const drawn = view.deal?.drawn;
    const lines = present([
      pile,
      drawn && t("in_hand", { card: cardName(drawn) }),
      ...sights.map(({ place, card }) =>
        t("slot", { who: who(view, place[0]), n: place[1] + 1, card: cardName(card) }),
      ),
    ]);
    const said = [...this.#faceUp.children];
    const nodes = [...new Set(lines)].map(
      (line) => said.find((node) => node.textContent === line) ?? element("p", "", line),
    );
    arrange(this.#faceUp, nodes);
  }
}
