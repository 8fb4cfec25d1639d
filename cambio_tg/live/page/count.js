/** The count: the hands turn up one by one with their sums, and then slide into the standings. */

/** @import {Count, Deal, Hand, View} from "./protocol.js" */
/** @import {Scene} from "./seat.js" */

import { cardName, holder, turn, worth } from "./cards.js";
import { cue } from "./cues.js";
import { arrange, element, figure, kept, lively, mark, present, write } from "./dom.js";
import { pastButtons } from "./menu.js";
import { Avatar } from "./seat.js";
import { verdictInWords } from "./story.js";
import { listOfWays, otherWays } from "./ways.js";
import { emoji, nameOf, plus, seatOf, signed, t } from "./words.js";

const LONGEST_HAND = 950;
const ALL_HANDS = 4200;
const WIDEST_CARD = 54;
const HEAD_AND_FOOT = 184;
const LAST_LESSON = 280;
const ROOMY_ROW = 70;

export class CountScreen {
  #headline = element("h2", "headline");
  #list = element("ol", "results");
  #verdict = element("p", "last-race");
  #notes = element("ul", "notes");
  /** @type {Map<number, Result>} */
  #results = new Map();
  /** How many hands are up. One more than there are means the standings too. */
  #step;
  #lastRace;
  #timer = 0;
  /** @type {Scene | null} */
  #scene = null;
  node = element("div", "count", this.#headline, this.#verdict, this.#list, this.#notes);

  /**
   * @param {View} view
   * @param {Deal | null | undefined} ended The deal, if it ended before the player's eyes.
   */
  constructor(view, ended) {
    this.#list.after(pastButtons(view, "review", "sheet"));
    if (view.stage !== "count") {
      // An app may raise this page in place of the table that its person has asked for, so those come first.
      this.node.prepend(listOfWays("table"));
      this.node.append(listOfWays(...otherWays(view)));
    }
    this.#lastRace = ended?.race;
    this.#step = ended && lively() ? 0 : Number.POSITIVE_INFINITY;
    this.#headline.setAttribute("aria-live", "polite");
    this.node.addEventListener("click", () => this.#advance(Number.POSITIVE_INFINITY));
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    const { view } = scene;
    const { count } = view;
    if (!count) return;
    // The caller's hand is the one that all wait for.
    const hands = [...count.hands].sort(
      (a, b) => Number(a.badge === count.caller) - Number(b.badge === count.caller),
    );
    const done = this.#step > hands.length;
    const ranked = count.standings.map(({ badge }) => badge);
    const dealt = hands.map(({ badge }) => badge);
    const rows = [...new Set(done ? [...ranked, ...dealt] : [...dealt, ...ranked])].map((badge) => {
      const result = kept(this.#results, badge, () => new Result(badge));
      const at = dealt.indexOf(badge);
      result.draw(view, count, hands[at], at < this.#step, done);
      return result;
    });
    this.node.classList.toggle("done", done);
    const room = this.node.clientHeight - HEAD_AND_FOOT - (view.lesson ? LAST_LESSON : 0);
    const crowded = room / rows.length < ROOMY_ROW;
    this.node.classList.toggle("crowded", crowded);
    for (const row of rows) row.placeRating(crowded);
    const over = view.stage === "over";
    const news = (this.#step >= hands.length ? count.ending : count.suspense) ?? [];
    write(this.#headline, (over && done ? count.winners : news[0]) ?? "");
    const verdict = view.verdict?.race === this.#lastRace ? view.verdict : null;
    write(this.#verdict, verdict ? verdictInWords(view, verdict) : "");
    mark(this.#verdict, "data-winner", verdict && emoji(verdict.winner));
    const notes = [...(view.lesson ? [] : news.slice(over ? 0 : 1)), ...(count.notes ?? [])];
    this.#notes.replaceChildren(...notes.map((note) => element("li", "", note)));
    this.#notes.classList.toggle("taught", Boolean(view.lesson));
    this.#list.style.setProperty("--rows", String(rows.length));
    arrange(
      this.#list,
      rows.map((row) => row.node),
    );
    for (const row of rows) row.fit();

    if (done || this.#timer) return;
    const pause = this.#step ? Math.min(LONGEST_HAND, ALL_HANDS / hands.length) : 500;
    const last = this.#step === hands.length;
    this.#timer = setTimeout(() => this.#advance(this.#step + 1), last ? pause + 700 : pause);
  }

  /** @param {number} step */
  #advance(step) {
    const count = this.#scene?.view.count;
    if (!this.#scene || !count || !this.node.isConnected || this.#step > count.hands.length) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#step = step;
    const before = [...this.#results.values()].map(({ node }) => ({ node, top: node.offsetTop }));
    this.draw(this.#scene);
    if (step <= count.hands.length) return cue("card");
    for (const { node, top } of before) {
      const transform = [`translateY(${top - node.offsetTop}px)`, "none"];
      node.animate({ transform }, { duration: 600, easing: "ease-in-out" });
    }
    if (!count.standings.some((standing) => standing.won)) return;
    cue("fanfare");
    this.node.append(confetti());
  }
}

class Result {
  #place = element("span", "place");
  #name = element("bdi", "name");
  #rating = element("span", "rating");
  #sum = element("span", "sum");
  #cards = element("div", "shown");
  #total = element("span", "running");

  /** @param {number} badge */
  constructor(badge) {
    this.badge = badge;
    this.avatar = new Avatar(badge);
    const line = element("div", "line", this.#name, this.#rating, this.#sum);
    const body = element("div", "body", line, this.#cards);
    this.node = element("li", "result", this.#place, this.avatar.node, body, this.#total);
  }

  /** @type {(view: View, count: Count, hand: Hand | undefined, up: boolean, done: boolean) => void} */
  draw(view, count, hand, up, done) {
    const { badge } = this;
    const seat = seatOf(view, badge);
    const standing = count.standings.find((each) => each.badge === badge);
    const total = (standing?.total ?? 0) - (done ? 0 : (hand?.score ?? 0));
    if (seat) this.avatar.draw(view, seat);
    this.node.className = present([
      "result",
      badge === view.me && "mine",
      !hand && "absent",
      up && "up",
    ]).join(" ");
    this.node.classList.toggle("won", done && Boolean(standing?.won));
    write(this.#place, done && standing ? (standing.won ? "🏆" : String(standing.place ?? "")) : "");
    write(this.#name, `${nameOf(view, badge)}${badge === count.caller ? " 📣" : ""}`);
    this.#total.replaceChildren(element("small", "", t("total_label")), figure(signed(total)));
    const change = done ? standing?.change : null;
    const rating = `${Math.round(standing?.rating ?? 0)}${standing?.provisional ? "?" : ""}`;
    write(
      this.#rating,
      change == null ? "" : `📈 ${rating} ${change < 0 ? "▼" : "▲"}${Math.abs(Math.round(change))}`,
    );
    mark(this.#rating, "title", change != null && t("rating"));
    this.#rating.classList.toggle("fell", (change ?? 0) < 0);
    if (hand) this.#drawHand(hand, up, done);
  }

  /** @type {(hand: Hand, up: boolean, done: boolean) => void} */
  #drawHand({ cards, points, added, score }, up, done) {
    if (!this.#cards.hasChildNodes()) {
      this.#cards.append(...(cards.length ? cards.map(() => holder("div", "counted")) : [t("no_cards")]));
    }
    if (!up) return;
    cards.forEach((card, index) => {
      const node = /** @type {HTMLElement} */ (this.#cards.children[index]);
      node.style.setProperty("--wait", `${done ? 0 : (index * 320) / cards.length}ms`);
      node.dataset.points = worth(card, points[index]);
      mark(node, "role", "img");
      mark(node, "aria-label", cardName(card));
      turn(node, card);
    });
    // What is added depends on every hand, so it waits for the last.
    const extra = added && (done || !cards.length) ? added : 0;
    const held = score - (added ?? 0);
    const working = extra
      ? [signed(held), element("span", extra > 0 ? "added" : "added good", plus(extra))]
      : [];
    this.#sum.replaceChildren(...working, "=", element("b", "", signed(held + extra)));
  }

  /**
   * Under the total where the row is high enough, since beside a long sum it leaves the name no room.
   * @param {boolean} crowded
   */
  placeRating(crowded) {
    if (crowded || !this.#cards.hasChildNodes()) this.#name.after(this.#rating);
    else this.#total.append(this.#rating);
  }

  /**
   * Make the cards as large as the row allows, in two lines if need be, with their points beneath if they
   * fit.
   */
  fit() {
    const { clientWidth, clientHeight, childElementCount: cards, style, classList } = this.#cards;
    if (!cards) return;
    const lines = clientWidth / cards < 22 && clientHeight >= 40 ? 2 : 1;
    const captioned = clientHeight / lines >= 44 && clientWidth / Math.ceil(cards / lines) >= 24;
    const high = (clientHeight - 4 * (lines - 1)) / lines - (captioned ? 15 : 0);
    const across = Math.ceil(cards / lines);
    const gap = captioned ? 4 : 2;
    const w = Math.floor(
      Math.min(WIDEST_CARD, (clientWidth + gap) / across - gap, Math.max(high / 1.4, Math.min(high, 20))),
    );
    classList.toggle("captioned", captioned);
    style.setProperty("--across", String(across));
    style.setProperty("--w", `${w}px`);
    style.setProperty("--h", `${Math.min(high, w * 1.4)}px`);
  }
}

function confetti() {
  const pieces = Array.from({ length: 36 }, () => element("i"));
  const shower = element("div", "confetti", ...pieces);
  const falls = pieces.map((piece) => {
    piece.style.left = `${Math.random() * 100}%`;
    const [drift, spin] = [Math.random() * 120 - 60, Math.random() * 1400];
    const end = `translate(${drift}px, 75vh) rotate3d(1, 2, 1, ${spin}deg)`;
    const timing = { duration: 1600 + Math.random() * 1200, delay: Math.random() * 500, easing: "ease-in" };
    return piece.animate({ transform: ["none", end], opacity: [1, 1, 1, 0] }, timing).finished;
  });
  Promise.allSettled(falls).then(() => shower.remove());
  return shower;
}
