// The list above the box while it starts with the bot's name: first the name, then the bot's results.
import { find, withText } from "./elements.js";

/** @typedef {{ id: string, title: string, description: string }} Result */

const PAUSE_IN_TYPING_MS = 150;

export class InlineResults {
  /** @type {string | null} The bot's username, if it has an inline mode. */
  bot = null;
  #on;
  #input;
  #list;
  #chosen = 0;
  #asking = 0;

  /**
   * @param {HTMLElement} root
   * @param {{ ask: (query: string) => void, choose: (id: string) => void }} on
   */
  constructor(root, on) {
    this.#on = on;
    this.#input = find(root, "input", HTMLInputElement);
    this.#list = find(root, ".results", HTMLElement);
    this.#list.id = `${root.id}-results`;
    this.#input.setAttribute(
      "aria-controls",
      `${this.#input.getAttribute("aria-controls")} ${this.#list.id}`,
    );
    this.#input.addEventListener("input", () => this.#typed());
    this.#input.addEventListener("focus", () => this.#typed());
    this.#input.addEventListener("blur", () => this.#fill([]));
    // The box keeps the focus, or the list would close before the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
    const form = find(root, "form", HTMLFormElement);
    form.addEventListener("keydown", (event) => this.#navigate(event), { capture: true });
    form.addEventListener("submit", () => this.#typed());
  }

  /** @param {string} query */
  type(query) {
    this.#input.value = `@${this.bot} ${query}`;
    this.#input.focus();
    this.#typed();
  }

  /**
   * @param {string} query
   * @param {Result[]} results
   */
  show(query, results) {
    if (query !== this.#query()) return;
    const options = results.map(({ id, title, description }) =>
      option(title, description, () => {
        this.#on.choose(id);
        this.#input.value = "";
        this.#typed();
      }),
    );
    this.#fill(options.length ? options : [withText("p", "No results")]);
  }

  #query() {
    const [, name, query = ""] = /^@(\w+)(?: (.*))?$/.exec(this.#input.value) ?? [];
    return name && name.toLowerCase() === this.bot?.toLowerCase() ? query : null;
  }

  #typed() {
    clearTimeout(this.#asking);
    const query = this.#query();
    const begun = this.#input.value.toLowerCase();
    if (query !== null) {
      this.#fill([withText("p", "Asking the bot…")]);
      this.#asking = window.setTimeout(() => this.#on.ask(query), PAUSE_IN_TYPING_MS);
    } else if (this.bot && begun && `@${this.bot.toLowerCase()}`.startsWith(begun)) {
      this.#fill([option(`@${this.bot}`, "", () => this.type(""))]);
    } else this.#fill([]);
  }

  /** @param {HTMLElement[]} lines */
  #fill(lines) {
    // With nothing to show or take away, the box's state is the command menu's.
    if (!lines.length && this.#list.hidden) return;
    this.#list.replaceChildren(...lines);
    this.#list.hidden = !lines.length;
    this.#input.ariaExpanded = String(lines.length > 0);
    this.#choose(0);
  }

  /** @param {number} index */
  #choose(index) {
    this.#chosen = index;
    const options = this.#list.querySelectorAll("[role=option]");
    for (const [at, one] of options.entries()) {
      one.id = `${this.#list.id}-${at}`;
      one.ariaSelected = String(at === index);
    }
    this.#input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
    options[index]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #navigate(event) {
    if (this.#list.hidden) return;
    const count = this.#list.children.length;
    if (event.key === "Escape") this.#fill([]);
    else if (event.key === "ArrowDown") this.#choose((this.#chosen + 1) % count);
    else if (event.key === "ArrowUp") this.#choose((this.#chosen + count - 1) % count);
    else if (event.key === "Enter") this.#list.children[this.#chosen]?.dispatchEvent(new Event("click"));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/**
 * @param {string} title
 * @param {string} description
 * @param {() => void} act
 */
function option(title, description, act) {
  const element = document.createElement("div");
  element.role = "option";
  element.append(withText("b", title), withText("span", description));
  element.addEventListener("click", act);
  return element;
}
