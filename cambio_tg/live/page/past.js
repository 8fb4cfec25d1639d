/**
 * Looking back: a review, a score sheet, or the chat's records. They take the whole page until Back, and are
 * only loaded when first asked for.
 */

/** @import {PastDeal} from "./review.js" */
/** @import {Records, Sheet} from "./scores.js" */
/** @import {Stage} from "./stage.js" */

import { closeOnBack } from "./back.js";
import { element, mark, write } from "./dom.js";
import { Review } from "./review.js";
import { recordsScreen, sheetScreen } from "./scores.js";
import { launch } from "./telegram.js";
import { learnIfNew, t } from "./words.js";

/**
 * @typedef {object} Past The server's answer.
 * @property {string} language
 * @property {Record<string, string>} texts
 * @property {Record<string, string>} words
 * @property {string} [refusal]
 * @property {Sheet} [sheet]
 * @property {PastDeal} [deal]
 * @property {Records} [records]
 * @property {{review: string, text: string}[]} [history]
 *
 * @typedef {{title: string, node: HTMLElement, tool?: HTMLElement, draw?: () => void, stop?: () => void}} Page
 */

const TRY_AGAIN = 2000;

const styles = Object.assign(element("link"), {
  rel: "stylesheet",
  href: new URL("past.css", import.meta.url).href,
});
const styled = new Promise((resolve) => {
  styles.onload = styles.onerror = resolve;
  document.head.append(styles);
});

/** @type {Room | null} */
let room = null;

/**
 * @param {Stage} stage
 * @param {string} about The start parameter of a review or of a table.
 */
export function lookBack(stage, about) {
  room ??= new Room(stage);
  room.open(about);
}

/** The pages that are open, one on top of another. */
class Room {
  /** @type {Page[]} */
  #pages = [];
  #title = element("h1");
  #back = element("button", "tool way-back", "‹");
  #top = element("div", "top");
  #node = element("div", "past");
  #asked = 0;
  #release = closeOnBack(() => this.#goBack());

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#back.addEventListener("click", () => this.#goBack());
    mark(this.#back, "data-action", "back");
    // The table's own listeners are on the document, and a tap here must never become a move there.
    for (const type of ["click", "pointerdown"])
      this.#node.addEventListener(type, (event) => event.stopPropagation());
    new ResizeObserver(() => this.#pages[this.#pages.length - 1]?.draw?.()).observe(this.#node);
    stage.stepAside(() => this.#close());
    document.body.append(this.#node);
    this.#draw();
  }

  /** @param {string} about */
  async open(about) {
    const asked = ++this.#asked;
    const [past] = await Promise.all([ask(about), styled]);
    if (asked !== this.#asked) return;
    if (past) {
      learnIfNew(past);
      mark(this.#back, "aria-label", past.words?.back);
      this.#push(this.#pageFor(past));
    } else {
      write(this.#title, t("connecting") || "…");
      setTimeout(() => asked === this.#asked && this.open(about), TRY_AGAIN);
    }
  }

  /** @type {(past: Past) => Page} */
  #pageFor({ words, refusal, sheet, deal, records, history }) {
    const open = (/** @type {string} */ about) => this.open(about);
    if (records) return { title: records.title, node: recordsScreen(words, records, history ?? [], open) };
    if (!sheet || refusal) return { title: "", node: element("p", "refusal", refusal) };
    const scores = { title: t("sheet"), node: sheetScreen(sheet, open) };
    if (!deal) return scores;
    const review = new Review(words, deal);
    const tool = element("button", "choice", t("sheet"));
    tool.addEventListener("click", () => this.#push(scores));
    return {
      title: `🔍 ${deal.name}`,
      node: review.node,
      tool,
      draw: () => review.draw(),
      stop: () => review.pause(),
    };
  }

  /** @param {Page} page */
  #push(page) {
    this.#pages[this.#pages.length - 1]?.stop?.();
    // Going from deal to sheet to deal must not leave a long way back.
    const same = this.#pages.findIndex((each) => each.title === page.title);
    this.#pages = [...this.#pages.slice(0, same < 0 ? undefined : same), page];
    this.#draw();
  }

  #goBack() {
    this.#asked++;
    this.#pages.pop()?.stop?.();
    if (this.#pages.length) this.#draw();
    else this.#close();
  }

  #draw() {
    const page = this.#pages[this.#pages.length - 1];
    write(this.#title, page?.title ?? "");
    this.#top.replaceChildren(this.#back, this.#title, page?.tool ?? "");
    this.#node.replaceChildren(this.#top, page?.node ?? "");
    page?.draw?.();
    this.#back.focus({ preventScroll: true });
  }

  #close() {
    this.#asked++;
    this.#pages.pop()?.stop?.();
    this.#release();
    this.#node.remove();
    room = null;
    this.stage.stepAside(null);
  }
}

/**
 * Gives null if the server cannot answer just now.
 * @type {(about: string) => Promise<Past | null>}
 */
async function ask(about) {
  const body = JSON.stringify({ launch, about });
  try {
    const response = await fetch(`${location.pathname}/past`, { method: "POST", body });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}
