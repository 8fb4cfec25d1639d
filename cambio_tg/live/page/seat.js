/** One seat at the table: who it is, and their cards. */

/** @import {Box} from "./dom.js" */
/** @import {Spot} from "./layout.js" */
/** @import {Card, Move, Place, Seat, View} from "./protocol.js" */
/** @import {Sight} from "./sights.js" */

import { cardName, holder, turn } from "./cards.js";
import { arrange, element, mark, present, put, write } from "./dom.js";
import { slotBoxes } from "./hands.js";
import { isTarget, mover } from "./offers.js";
import { Ring } from "./ring.js";
import { emoji, nameOf, signed, slotMark, t, who } from "./words.js";

/** A smaller card grows to this width while it is face up. */
const LEGIBLE = 36;

/**
 * @typedef {object} Scene All that a screen is drawn from.
 * @property {View} view
 * @property {Sight[]} sights
 * @property {Move[]} unanswered
 * @property {{place: Place, card: Card, dimmed?: boolean}[]} [open] Cards that lie face up and stay so.
 */

/**
 * The sign on a seat's avatar, and the key of its meaning.
 * @param {View} view
 * @param {Seat} seat
 * @returns {[string, string] | []}
 */
export function status(view, seat) {
  if (seat.badge === view.deal?.caller) return [seat.badge === view.deal.locked ? "🔒" : "📣", "is_caller"];
  if (seat.left) return ["🚪", "has_left"];
  if (seat.asleep) return ["💤", "is_away"];
  if (seat.level) return ["🤖", "is_computer"];
  if (seat.ready && (view.stage === "count" || view.deal?.phase === "opening")) return ["✓", "is_ready"];
  return [];
}

/**
 * The sign for where a seat's person is.
 * @param {NonNullable<Seat["where"]>} where
 */
export function whereSign(where) {
  const node = element("span", `where where-${where}`, where === "chat" && "💬");
  node.title = t(`where_${where}`);
  mark(node, "role", "img");
  mark(node, "aria-label", node.title);
  return node;
}

export class Avatar {
  ring = new Ring();
  #sign = element("span", "sign");

  /** @param {number} badge */
  constructor(badge) {
    this.#sign.setAttribute("role", "img");
    this.node = element("span", "avatar", element("span", "badge", emoji(badge)), this.ring.node, this.#sign);
    this.node.dataset.seat = String(badge);
  }

  /**
   * @param {View} view
   * @param {Seat} seat
   */
  draw(view, seat) {
    const [sign = "", key] = status(view, seat);
    write(this.#sign, sign);
    this.#sign.hidden = !key;
    this.#sign.classList.toggle("ready", key === "is_ready");
    mark(this.#sign, "aria-label", key && t(key));
    // The viewer knows where they are.
    const where = (seat.badge !== view.me && seat.where) || undefined;
    if (this.node.dataset.where === where) return;
    mark(this.node, "data-where", where);
    this.node.querySelector(".where")?.remove();
    if (where) this.node.append(whereSign(where));
  }
}

export class SeatAtTable {
  /** @type {{node: HTMLButtonElement, ring: Ring}[]} */
  slots = [];
  /** @type {Box[]} */
  boxes = [];
  /** The number of slots that the hand is laid out for. */
  #laidFor = 0;
  #mat = element("div", "mat placed");
  #name = element("bdi", "name");
  #totalLabel = element("span", "total");
  #total = element("b");
  #behind = element("span", "behind");

  /** @param {number} badge */
  constructor(badge) {
    this.avatar = new Avatar(badge);
    const words = element(
      "span",
      "words",
      this.#name,
      element("span", "figures", this.#totalLabel, this.#total, this.#behind),
    );
    this.tag = element("div", "tag placed", element("span", "pill", this.avatar.node, words));
    this.node = element("section", "seat");
  }

  /**
   * @param {Scene} scene
   * @param {Seat} seat
   * @param {Spot} spot
   */
  draw(scene, seat, spot) {
    const { view } = scene;
    const moving = mover(view) === seat.badge;
    const name = nameOf(view, seat.badge);
    this.node.className = present([
      "seat",
      seat.badge === view.me && "mine",
      moving && "moving",
      seat.badge === view.deal?.locked && "locked",
      (seat.asleep || seat.left) && "away",
      spot.narrow && "narrow",
      spot.upward && "upward",
    ]).join(" ");
    mark(this.node, "aria-label", who(view, seat.badge));
    mark(this.node, "aria-current", moving);
    put(this.#mat, spot.box);
    put(this.tag, spot.tag);
    write(this.#name, name);
    const gone = seat.where === "gone" && seat.badge !== view.me;
    const caption = gone
      ? `${t("where_gone")}${view.number > 1 ? " ·" : ""}`
      : view.number > 1
        ? t("total_label")
        : "";
    write(this.#totalLabel, spot.narrow || seat.behind ? "" : caption);
    write(this.#total, view.number > 1 ? signed(seat.total ?? 0) : "");
    write(this.#behind, seat.behind ? `+${seat.behind}` : "");
    mark(this.#behind, "title", seat.behind ? t("behind") : null);
    this.avatar.draw(view, seat);
    this.avatar.ring.run(moving && view.wait?.why === "turn" ? view.wait : null);

    const held = seat.slots ?? [];
    const { boxes, gap } = this.#layHand(spot, held.length, view.deal);
    this.boxes = boxes;
    this.node.style.setProperty("--gap", `${gap}px`);
    while (this.slots.length < held.length) this.#addSlot(seat.badge);
    held.forEach((holds, slot) => {
      this.#drawSlot(scene, [seat.badge, slot], holds);
    });
    arrange(this.node, [this.#mat, this.tag, ...this.slots.slice(0, held.length).map(({ node }) => node)]);
  }

  /**
   * While slaps are open, new cards take the slots in reserve. The hand is laid out anew when they close.
   * @type {(spot: Spot, count: number, deal: View["deal"]) => ReturnType<typeof slotBoxes>}
   */
  #layHand(spot, count, deal) {
    const reserve = deal?.penalty_cards ?? 1;
    if (!deal?.open || !this.#laidFor || count > this.#laidFor + reserve) this.#laidFor = count;
    return slotBoxes(spot, this.#laidFor, reserve);
  }

  /** @param {number} badge */
  #addSlot(badge) {
    const slot = this.slots.length;
    const [node, ring] = [holder("button", "slot placed", String(slot + 1)), new Ring()];
    node.value = `${badge}-${slot}`;
    node.append(element("span", "dial", ring.node), element("span", "trace"));
    this.slots.push({ node, ring });
  }

  /**
   * @param {Scene} scene
   * @param {Place} place
   * @param {boolean} holds
   */
  #drawSlot({ view, sights, unanswered, open }, place, holds) {
    const { node, ring } = this.slots[place[1]];
    const box = this.boxes[place[1]];
    const name = slotMark(place);
    /** @param {Place | null | undefined} other */
    const here = (other) => Boolean(other && slotMark(other) === name);
    const sight = holds ? sights.find((each) => here(each.place)) : undefined;
    const lying = holds ? open?.find((each) => here(each.place)) : undefined;
    const card = (sight ?? lying)?.card;
    const target = holds && isTarget(view, place);
    put(node, box);
    const crowded = sights.some((each) => each.place[0] === place[0] && each.place[1] !== place[1]);
    node.style.setProperty("--zoom", String(Math.min(crowded ? 1.08 : 1.7, Math.max(1.04, LEGIBLE / box.w))));
    node.disabled = !holds;
    mark(node, "data-slot", holds && name);
    turn(node, card);
    node.classList.toggle("dimmed", Boolean(lying?.dimmed));
    ring.run(sight?.miss ? null : sight);
    node.classList.toggle("looked", sight?.miss === false);
    node.classList.toggle("missed", sight?.miss === true);
    node.classList.toggle("target", target);
    node.classList.toggle("awaited", here(view.deal?.gap));
    node.classList.toggle("picked", here(view.deal?.picked) || unanswered.some((move) => here(move.place)));
    const state = card ? cardName(card) : t(holds ? "face_down" : "gap");
    mark(node, "aria-label", t("slot", { who: who(view, place[0]), n: place[1] + 1, card: state }));
  }
}
