/** The screen before a match, and the one for a table that cannot be played at. */

/** @import {Level, Seat, View} from "./protocol.js" */
/** @import {Scene} from "./seat.js" */

import { logo } from "./cards.js";
import { button, label } from "./controls.js";
import { arrange, element, figure, kept, mark, present, shrinkToFit, write } from "./dom.js";
import { Avatar } from "./seat.js";
import { listOfWays, otherWays } from "./ways.js";
import { emoji, nameOf, rules, signed, t, who } from "./words.js";

/** @type {Level[]} */
const LEVELS = ["easy", "medium", "hard"];

export class Lobby {
  #logo = logo();
  #seats = element("ul", "players");
  #primer = element("ul", "primer");
  #house = element("p", "house");
  #extras = element("div", "extras");
  #buttons = { houseRules: button("rules"), invite: button("invite"), leave: button("leave") };
  #vacant = element("li", "player vacant");
  /** @type {Map<number, Player>} */
  #players = new Map();
  node = element("div", "lobby", this.#logo, this.#seats, this.#primer, this.#house, this.#extras);

  /** @param {Scene} scene */
  draw({ view }) {
    const players = view.seats.map((seat) =>
      kept(this.#players, seat.badge, () => new Player(seat.badge)).draw(view, seat),
    );
    write(this.#vacant, t("vacant"));
    arrange(this.#seats, present([...players, players.length < 2 && this.#vacant]));
    const { primer, notes } = rules();
    this.#primer.replaceChildren(
      ...primer.map((line) => {
        const space = line.indexOf(" ");
        return element("li", "", element("span", "", line.slice(0, space)), line.slice(space + 1));
      }),
    );
    write(this.#house, notes.length ? `⚙️ ${notes.join(" · ")}` : "");
    const { houseRules, invite, leave } = this.#buttons;
    label(houseRules, `⚙️ ${t("rules")}`);
    label(invite, t("invite"));
    label(leave, t("leave"));
    arrange(
      this.#extras,
      present([houseRules, view.invite ? invite : null, view.may.includes("leave") && leave]),
    );
    for (const node of this.node.querySelectorAll("button")) shrinkToFit(node);

    // These give way to the players.
    const spare = [this.#primer, this.#logo];
    for (const node of spare) node.hidden = true;
    for (const node of spare) {
      node.hidden = false;
      node.hidden = this.node.scrollHeight > this.node.clientHeight;
    }
  }
}

class Player {
  #name = element("bdi", "name");
  #level = element("button", "level");
  #remove = element("button", "remove", "×");
  #node = element("li", "player", element("span", "words", this.#name, this.#level), this.#remove);

  /** @param {number} badge */
  constructor(badge) {
    this.avatar = new Avatar(badge);
    this.#node.prepend(this.avatar.node);
  }

  /**
   * @param {View} view
   * @param {Seat} seat
   */
  draw(view, seat) {
    const { badge, level } = seat;
    this.avatar.draw(view, seat);
    write(this.#name, nameOf(view, badge));
    this.#node.classList.toggle("mine", badge === view.me);
    this.#level.hidden = !level;
    this.#remove.hidden = !level || !view.may.includes("remove_computer");
    if (level) {
      const next = LEVELS[(LEVELS.indexOf(level) + 1) % LEVELS.length];
      write(this.#level, `🤖 ${t(level)}`);
      this.#level.disabled = !view.may.includes("set_level");
      Object.assign(this.#level.dataset, { action: "set_level", badge, level: next });
      Object.assign(this.#remove.dataset, { action: "remove_computer", badge });
      mark(this.#level, "title", t("set_level", { who: emoji(badge), level: t(next) }));
      mark(this.#remove, "aria-label", t("remove_computer", { who: emoji(badge) }));
    }
    return this.#node;
  }
}

/**
 * The game's name, a sentence and the ways on: while the page connects, when it is refused, and at a closed
 * table.
 */
export class Notice {
  #text = element("p");
  #totals = element("ul", "totals");
  node = element("div", "notice", logo(), this.#text, this.#totals);

  /** @param {View} [closed] */
  constructor(closed) {
    this.refusal = !closed;
    this.#text.setAttribute("role", "alert");
    const others = closed
      ? otherWays(closed)
      : /** @type {const} */ (["computers", "lesson", "friend", "close"]);
    this.node.append(listOfWays("table", ...others));
  }

  /** @param {string} text */
  say(text) {
    write(this.#text, text);
  }

  /** @param {Scene} scene */
  draw({ view }) {
    this.say(view.notice ?? "");
    const seats = view.seats.some((seat) => seat.total) ? [...view.seats] : [];
    seats.sort((one, other) => (one.total ?? 0) - (other.total ?? 0));
    /** @param {Seat} seat */
    const line = (seat) =>
      element("li", "", element("span", "name", who(view, seat.badge)), figure(signed(seat.total ?? 0)));
    this.#totals.replaceChildren(...seats.map(line));
  }
}
