/** Which screen is shown. A screen that is replaced is thrown away, so none of its cards stays in memory. */

/** @import {GameEvent, Move, MoveFrame, View} from "./protocol.js" */

import { keepAwake } from "./awake.js";
import { now } from "./clock.js";
import { Controls } from "./controls.js";
import { CountScreen } from "./count.js";
import { cue } from "./cues.js";
import { byId, lively, write } from "./dom.js";
import { Lobby, Notice } from "./lobby.js";
import { mayNow, racing } from "./offers.js";
import { drawReactions } from "./reactions.js";
import { closeSheet } from "./sheet.js";
import { emptied, Sights } from "./sights.js";
import { Table } from "./table.js";
import { askBeforeClosing } from "./telegram.js";
import { seatOf, slotMark, t } from "./words.js";

/** How long the table stays after the move that ended the deal. */
const LAST_MOVE = 1300;

/** @param {View} view */
function screenName({ stage, match, number }) {
  return `${stage === "over" ? "count" : stage} ${match} ${number}`;
}

export class Stage {
  /** @type {View | null} */
  view = null;
  controls = new Controls(() => this.draw());
  /** @type {Table | Lobby | CountScreen | Notice} */
  #screen = new Notice();
  #sights = new Sights();
  /** The count, while the deal's last move is still being shown. @type {View | null} */
  #next = null;
  /** The next match, while this player is still reading the last one's count. @type {View | null} */
  #rematch = null;
  /** The match that this player has asked to go on from. */
  #doneWith = "";
  /** @type {MoveFrame | null} */
  #lateSlap = null;
  /** Closes what has taken the page in place of the table. @type {(() => void) | null} */
  #comeBack = null;
  #needed = false;
  #redraw = 0;
  #mayDraw = false;
  /** The latest race, and when its card was first painted. @type {{race: string, at: number} | null} */
  #shown = null;

  /** @param {() => Move[]} unanswered */
  constructor(unanswered) {
    this.unanswered = unanswered;
    this.#mount(this.#screen);
    new ResizeObserver(() => this.draw()).observe(byId("screen"));
  }

  /** Milliseconds since the frame that showed the top discard. */
  get reaction() {
    return Math.max(0, Math.round(performance.now() - (this.#shown?.at ?? 0)));
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   */
  show(view, events) {
    const before = this.view;
    const count = this.#next ?? before;
    if (count && this.#keepsCount(count, view)) {
      this.#rematch = view;
      count.prompt = t("rematch_waits");
      this.draw();
    } else if (this.#next && view.count) {
      this.#next = view;
    } else if (
      before?.deal &&
      view.count &&
      before.number === view.number &&
      events.some(movesCards) &&
      lively()
    ) {
      this.#present(afterLastMove(before, view, events), events);
      this.#next = view;
      setTimeout(() => this.#next && this.#present(this.#next, []), LAST_MOVE);
    } else {
      this.#rematch = null;
      this.#present(view, events);
    }
  }

  /**
   * Someone else's rematch leaves the last count on this screen, until this player goes on or is dealt in.
   * @type {(count: View, view: View) => boolean}
   */
  #keepsCount(count, view) {
    const dealtIn = view.seats.some((seat) => seat.badge === view.me && seat.slots);
    const reading = count.may.includes("rematch") && count.match !== this.#doneWith;
    return reading && view.match !== count.match && !dealtIn;
  }

  /** The player asks for a rematch. If one is waiting already, this shows it and returns its view. */
  goOn() {
    const rematch = this.#rematch;
    this.#doneWith = this.view?.match ?? "";
    if (rematch) this.show(rematch, []);
    return rematch;
  }

  /**
   * A slap that came after the verdict is not in it, but its player may still see by how much they lost.
   * @param {MoveFrame} slap
   */
  cameLate(slap) {
    this.#lateSlap = slap;
  }

  /**
   * Leave the page to something else, and call `comeBack` when the player is next needed. Null ends that.
   * @param {(() => void) | null} comeBack
   */
  stepAside(comeBack) {
    this.#comeBack = comeBack;
    document.body.classList.toggle("aside", Boolean(comeBack));
    this.#mount(this.#screen);
    this.draw();
  }

  /** @param {string} sentence */
  refuse(sentence) {
    if (this.view) closeSheet();
    this.view = this.#next = this.#rematch = null;
    this.#sights.clear();
    // A refusal that is tried again comes every few seconds, and the screen must not flicker.
    const notice = this.#screen instanceof Notice && this.#screen.refusal ? this.#screen : new Notice();
    if (notice !== this.#screen) this.#mount(notice);
    notice.say(sentence);
    this.draw();
  }

  draw() {
    clearTimeout(this.#redraw);
    const { view } = this;
    const sights = this.#sights.current;
    byId("more").hidden = !view;
    drawReactions(view);
    const playing = ["deal", "count"].includes(view?.stage ?? "") && !view?.paused;
    keepAwake(playing);
    askBeforeClosing(playing && Boolean(view?.deal && seatOf(view, view.me)?.slots));
    write(byId("heading"), view?.heading ?? "");
    const called = Boolean(view?.past?.needed) && !this.#needed;
    this.#needed = Boolean(view?.past?.needed);
    if (called && this.#comeBack) return this.#comeBack();
    if (!view || this.#comeBack) return this.controls.draw(null);
    view.looks = view.looks?.filter((look) => look.until > now());
    if (this.#lateSlap) addOwnTime(view, this.#lateSlap);
    const scene = { view, sights, unanswered: this.unanswered() };
    this.controls.draw(scene);
    this.#screen.draw(scene);

    if (mayNow(view, "draw") && !this.#mayDraw) cue("turn");
    this.#mayDraw = mayNow(view, "draw");
    const changes = [view.held?.draw ?? 0, ...sights.map((sight) => sight.until)].filter((at) => at > now());
    if (changes.length) this.#redraw = setTimeout(() => this.draw(), Math.min(...changes) - now() + 1);
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   */
  #present(view, events) {
    const before = this.view;
    const anew = !before || screenName(before) !== screenName(view);
    this.view = view;
    this.#next = null;
    if (anew) {
      this.#sights.clear();
      this.#mount(screenFor(view, before));
    }
    this.#sights.update(view.looks ?? [], anew ? [] : events);
    this.draw();
    const table = this.#screen;
    if (!(table instanceof Table) || this.#comeBack) return;
    if (!anew) table.play(view, events, before.deal?.top);
    else if (before && view.deal?.phase === "opening") table.dealOut(view);

    const race = view.deal?.race ?? "";
    if (!view.deal?.top || race === this.#shown?.race) return;
    const shown = { race, at: performance.now() };
    this.#shown = shown;
    requestAnimationFrame(() => {
      shown.at = performance.now();
    });
    if (!racing(view)) return;
    cue("race");
    table.flights.ripple();
  }

  /** @param {Table | Lobby | CountScreen | Notice} screen */
  #mount(screen) {
    this.#screen = screen;
    this.#shown = null;
    this.controls.question = null;
    byId("screen").replaceChildren(this.#comeBack ? "" : screen.node);
  }
}

/**
 * @param {View} view
 * @param {View | null} before
 */
function screenFor(view, before) {
  if (view.stage === "lobby") return new Lobby();
  if (view.stage === "deal") return new Table();
  return view.count ? new CountScreen(view, before?.deal) : new Notice(view);
}

/** @type {(view: View, slap: MoveFrame) => void} */
function addOwnTime({ me, verdict }, { race, reaction = 0 }) {
  const times = verdict?.race === race ? verdict.times : undefined;
  if (me == null || !times?.every(([badge, ms]) => badge !== me && ms < reaction)) return;
  if (times.length) times.push([me, reaction]);
}

/** @param {GameEvent} event */
function movesCards(event) {
  return emptied(event).length > 0 || event.kind === "discarded";
}

/**
 * The table as the deal's last events left it. The server sends no such view, since it goes straight to the
 * count.
 * @type {(before: View, count: View, events: GameEvent[]) => View}
 */
function afterLastMove(before, count, events) {
  const stopped = { may: [], tap: null, prompt: "", looks: [], wait: null };
  /** @type {View} */
  const view = JSON.parse(
    JSON.stringify({ ...before, ...stopped, story: count.story, verdict: count.verdict }),
  );
  if (!view.deal) return view;
  /** @type {Map<string, boolean>} */
  const holds = new Map();
  for (const event of events) {
    if (event.kind === "slapped") holds.set(slotMark(event.place), false);
    if (event.kind === "gave")
      holds.set(slotMark([event.seat, event.slot]), false).set(slotMark(event.to), true);
    if (event.kind === "slapped" || event.kind === "discarded") view.deal.top = event.card;
  }
  for (const seat of view.seats) {
    seat.slots = seat.slots?.map((held, slot) => holds.get(slotMark([seat.badge, slot])) ?? held);
  }
  Object.assign(view.deal, {
    phase: "last",
    turn: null,
    giver: null,
    gap: null,
    drawn: null,
    top_points: null,
    drawn_points: null,
    open: false,
  });
  return view;
}
