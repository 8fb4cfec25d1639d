/** The foot of the page: what to do, how long there is, and the buttons for it. */

/** @import {Act, View} from "./protocol.js" */
/** @import {Scene} from "./seat.js" */

import { now } from "./clock.js";
import { arrange, byId, element, kept, mark, present, shrinkToFit, write } from "./dom.js";
import { givesWay, heldBack, mover } from "./offers.js";
import { Ring } from "./ring.js";
import { MISS_SHOWN } from "./sights.js";
import { t } from "./words.js";

/** @typedef {string} Action An act, or one of the page's own: `invite`, `cancel` and `help`. */

/** @type {Action[]} */
const IN_A_DEAL = ["join", "look", "skip", "pass", "draw", "use", "discard"];
/** @type {Action[]} */
const ELSEWHERE = ["add_computer", "join", "deal", "rematch", "new_table", "play_computers"];
/** @type {Action[]} */
const QUIET = ["skip", "pass", "discard", "add_computer", "put_down", "call", "invite", "cancel", "help"];
/** These have a place in the bar, or are made on a card, on the pile or on a computer's seat. */
const PLACED = [
  ...[...IN_A_DEAL, ...ELSEWHERE, "resume", "wake", "put_down", "call"],
  ...["swap", "pick", "give", "slap", "take", "set_level", "remove_computer"],
];
const URGENT = 10_000;
/** A thumb that was on its way to Rematch must not hit what a new lobby has put in its place. */
const SETTLING = 800;

/**
 * The offers that go into the menu: all that have no other place.
 * @param {View} view
 */
export function seldom(view) {
  return view.may.filter((act) => !PLACED.includes(act));
}

/**
 * A button whose label may begin with a sign, which goes above the word where there is no room beside it.
 * @param {Action} action
 */
export function button(action) {
  const node = element("button", "action", element("span", "icon"), element("span", "label"));
  node.dataset.action = action;
  node.firstElementChild?.setAttribute("aria-hidden", "true");
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {string} text
 */
export function label(node, text) {
  const [, icon = "", words] = /^(?:([^\p{L}\p{N}\s]+) )?(.*)$/su.exec(text) ?? [];
  write(node.children[0], icon);
  write(node.children[1], words);
}

export class Controls {
  /** The move that waits for a yes. @type {Act | null} */
  question = null;
  /** @type {Map<Action, HTMLElement>} */
  #buttons = new Map();
  #sides = [element("div", "side"), element("div", "centre"), element("div", "side")];
  #ring = new Ring();
  #seconds = element("span");
  #tick = 0;
  #toastEnds = 0;
  #fitted = "";
  #match = "";
  #settling = 0;
  /** @type {() => void} */
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
    byId("timer").append(this.#ring.node, this.#seconds);
    byId("bar").append(...this.#sides);
  }

  /** @param {Scene | null} scene */
  draw(scene) {
    const view = scene?.view;
    if (view) this.#noteMatch(view);
    if (this.question && !view?.asks?.[this.question]) this.question = null;
    if (this.question) byId("toast").replaceChildren();
    const text = (this.question ? view?.asks?.[this.question] : view?.prompt) ?? "";
    const groups = view ? this.#offered(view) : [[], [], []];
    // A button's sign stays on the line of its word.
    write(byId("prompt"), text.replace(/(?<sign>\p{Extended_Pictographic}\uFE0F?) /gu, "$<sign>\u00a0"));
    document.body.classList.toggle("lesson", Boolean(view?.lesson && view.deal));
    document.body.classList.toggle("my-move", Boolean(view && view.me != null && mover(view) === view.me));
    byId("bar").classList.toggle("flanked", Boolean(view?.deal) && !this.question);
    const focused = byId("bar").contains(document.activeElement);
    groups.forEach((actions, index) => {
      arrange(this.#sides[index], scene ? actions.map((action) => this.#button(scene, action)) : []);
    });
    // When the button that was pressed goes, the keyboard and a screen reader go on from where it was.
    if (focused && document.activeElement === document.body) byId("bar").focus();
    this.#count(view?.wait);

    const fitted = `${text} ${groups.join("/")} ${innerWidth} ${innerHeight} ${view?.wait?.until}`;
    if (fitted === this.#fitted) return;
    this.#fitted = fitted;
    for (const node of [byId("prompt"), ...byId("bar").querySelectorAll("button")]) shrinkToFit(node);
  }

  /**
   * A sentence in the prompt's place, where it covers no card. It may name a wrong slap's card, so it ends
   * with it. It never covers a question.
   * @param {string} text
   */
  toast(text) {
    if (this.question) return;
    const toast = byId("toast");
    toast.textContent = text;
    shrinkToFit(toast);
    clearTimeout(this.#toastEnds);
    this.#toastEnds = setTimeout(() => toast.replaceChildren(), MISS_SHOWN);
  }

  /**
   * Whether the button has only just taken another's place, so that a tap on it was not meant for it.
   * @param {Action} action
   */
  unsettled(action) {
    return Boolean(this.#settling) && action !== "join";
  }

  /** @param {View} view */
  #noteMatch({ match, stage }) {
    if (this.#match && match !== this.#match && stage === "lobby") {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => {
        this.#settling = 0;
        this.#redraw();
      }, SETTLING);
    }
    this.#match = match;
  }

  /**
   * The buttons on the left, in the centre and on the right. The sides keep their room, so the centre stays
   * put.
   * @param {View} view
   * @returns {Action[][]}
   */
  #offered(view) {
    /** @param {Action[]} actions */
    const allowed = (actions) => actions.filter((action) => view.may.includes(action));
    // The yes is not where the button that asked was, so a double tap answers nothing.
    if (this.question) return [[], [this.question, "cancel"], []];
    const [first] = allowed(["resume", "wake"]);
    if (!view.deal) {
      const invite = view.stage === "over" && view.invite && "invite";
      return [[], first ? allowed([first, "new_table"]) : present([invite, ...allowed(ELSEWHERE)]), []];
    }
    const moves = allowed(IN_A_DEAL).filter((action) => action !== "pass" || !view.may.includes("skip"));
    // A new game ends this one, so it is never where the thumb expects a move.
    const left = allowed([!first && view.looks?.length ? "put_down" : "new_table"]);
    const [centre, right] = first ? [[first], []] : [moves, allowed(["call"])];
    if (left.length !== right.length) (left.length ? right : left).push("help");
    return [left, centre, right];
  }

  /**
   * @param {Scene} scene
   * @param {Action} action
   */
  #button({ view, unanswered }, action) {
    const node = kept(this.#buttons, action, () => button(action));
    const asked = action === this.question || action === view.lesson?.act;
    const quiet = QUIET.includes(action) || (action === "new_table" && givesWay(view));
    label(node, t(action));
    node.classList.toggle("primary", asked || !quiet);
    node.classList.toggle("hinted", action === view.lesson?.act);
    node.classList.toggle(
      "sent",
      unanswered.some((move) => move.act === action),
    );
    mark(node, "aria-disabled", heldBack(view, action) || this.unsettled(action));
    return node;
  }

  /** @param {View["wait"]} wait */
  #count(wait) {
    clearTimeout(this.#tick);
    const left = (wait?.until ?? 0) - now();
    const running = Boolean(wait?.until) && left > 0;
    byId("timer").hidden = !running;
    this.#ring.run(running ? wait : null);
    if (!running) return;
    byId("timer").classList.toggle("urgent", wait?.why === "turn" && left < URGENT);
    byId("timer").classList.toggle("long", left > 99_000);
    write(this.#seconds, timeLeft(Math.ceil(left / 1000)));
    this.#tick = setTimeout(() => this.#count(wait), (left % 1000) + 5);
  }
}

/** @param {number} seconds */
function timeLeft(seconds) {
  if (seconds < 100) return String(seconds);
  if (seconds < 6000) return t("minutes", { n: Math.ceil(seconds / 60) });
  return t("hours", { n: Math.ceil(seconds / 3600) });
}
