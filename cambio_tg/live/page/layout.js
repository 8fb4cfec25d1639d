/**
 * Where the seats and the piles lie. That depends only on the screen and on the number of seats, so nothing
 * here moves during a deal. hands.js lays each seat's cards into the room that it is given here.
 *
 * The table is the same in every language. Play goes clockwise, also where text runs from the right.
 */

/** @import {Box} from "./dom.js" */

import { clamp, TALL, widthOfFour } from "./hands.js";

/**
 * @typedef {object} Spot A seat's part of the table.
 * @property {Box} box All of it.
 * @property {Box} tag The avatar and the name, at the table's edge.
 * @property {Box} tray The room for the cards.
 * @property {number} widest No card of this seat is wider.
 * @property {boolean} upward The owner sits below the cards, so further rows go above.
 * @property {boolean} narrow The name does not fit beside the avatar.
 *
 * @typedef {{story: Box, hand: Box, stock: Box, pile: Box, verdict: Box}} Centre
 *
 * @typedef {Centre & {
 *   style: "round" | "grid",
 *   spots: Spot[],
 *   felt: Box & {corner: number},
 * }} Layout `spots` begins with the viewer's, at the bottom, and goes clockwise.
 */

const MOST_ROUND_THE_TABLE = 6;
const WIDEST_CARD = 80;
/** How much larger than the others' cards the viewer's may be. */
const OWN_CARDS = 1.25;
const NARROW = 92;
const STORY = 30;
const VERDICT = 26;
/** A screen lower than this has no room for the piles between two rows of seats. */
const LOW = 440;

/**
 * @param {number} width
 * @param {number} height
 * @param {number} seats
 * @param {boolean} seated Whether the first seat is the viewer's own.
 * @returns {Layout}
 */
export function layOut(width, height, seats, seated) {
  const round = seats <= MOST_ROUND_THE_TABLE;
  const sideways = height < LOW && width > 1.3 * height;
  const rail = round ? clamp(10, width * 0.03, 34) : 3;
  const room = { x: rail, y: round ? 0 : 3, w: width - 2 * rail, h: height - (round ? 0 : 6) };
  const { spots, centre } = (sideways ? besideThePiles : aroundThePiles)(room, seats, round && seated);

  // Everyone else's cards are of one size, and the viewer's are a little larger if there is room.
  const usual = Math.min(...spots.map(({ tray }) => widthOfFour(tray, WIDEST_CARD)));
  spots.forEach((spot, index) => {
    spot.widest = Math.min(WIDEST_CARD, index === 0 && seated ? usual * OWN_CARDS : usual);
  });
  // The names sit on the rail. The table is as round as it can be with the corner seats' cards still on it.
  const edge = round ? spots[0].tag.h / 2 - 4 : 0;
  const inCorners = spots.filter(({ box }) => box.y < 1 || box.y + box.h > height - 1);
  const clear = Math.min(
    ...inCorners.map(({ box, widest }) => width / 2 - Math.abs(box.x + box.w / 2 - width / 2) - widest),
  );
  const corner = round ? Math.min(width * 0.42, height / 2 - edge, 10 + 1.6 * clear) : 14;
  const felt = { x: 2, y: edge, w: width - 4, h: height - 2 * edge, corner };
  return { style: round ? "round" : "grid", spots, felt, ...centre };
}

/**
 * A row of seats above the piles and a row below. Where there is room, one more seat is on either side.
 * @type {(room: Box, seats: number, larger: boolean) => {spots: Spot[], centre: Centre}}
 */
function aroundThePiles(room, seats, larger) {
  const wide = room.w > 1.2 * room.h;
  const atSides = seats === 4 || seats === 5 || (wide && (seats === 3 || seats === 6));
  const below = atSides || seats < 4 ? 1 : Math.floor(seats / 2);
  const above = seats - below - (atSides ? 2 : 0);
  const side = atSides ? clamp(74, room.w * (wide ? 0.2 : 0.26), 220) : 0;
  const between = room.w - 2 * side;
  const compact = between < 280;

  const tight = compact || (seats > MOST_ROUND_THE_TABLE && room.h < LOW);
  const card = Math.min(room.h * (tight ? 0.14 : 0.16), 124, ((between - 38) / (compact ? 2.3 : 4.6)) * TALL);
  const middle = STORY + card + (compact ? VERDICT + 13 : 16);
  const share = larger && below === 1 ? 0.47 : 0.5;
  const top = { ...room, h: (room.h - middle) * share };
  const band = { x: room.x + side, y: top.y + top.h, w: between, h: middle };
  const bottom = { ...room, y: band.y + middle, h: room.h - top.h - middle };
  const centre = (compact ? pilesOverVerdict : pilesInARow)(band, card);

  const upper = row(wide ? { ...top, x: band.x, w: between } : top, above, false);
  const lower = row({ ...bottom, x: band.x, w: between }, below, true).reverse();
  const high = Math.max(top.h, 0.4 * room.h);
  // On a phone the story needs the whole width, so the seats at the sides begin under it.
  const y = wide ? band.y + middle / 2 - 0.42 * high : band.y + STORY;
  if (!wide) centre.story = { ...centre.story, x: room.x + 6, w: room.w - 12 };
  const [left, right] = [room.x, room.x + room.w - side].map((x) =>
    atSides ? [spotIn({ x, y, w: side, h: high }, false)] : [],
  );
  const own = Math.floor(below / 2);
  return { spots: [...lower.slice(own), ...left, ...upper, ...right, ...lower.slice(0, own)], centre };
}

/**
 * For a phone that is held sideways: the piles in a column, with half of the seats on either side.
 * @type {(room: Box, seats: number) => {spots: Spot[], centre: Centre}}
 */
function besideThePiles(room, seats) {
  const column = clamp(140, room.w * (seats > 8 ? 0.24 : 0.3), 200);
  const [w, h] = [(room.w - column) / 2, room.h / 2];
  /** @type {(x: number, count: number, own: boolean) => Spot[][]} The upper seats, and the lower ones. */
  const half = (x, count, own) => {
    const lower = own ? Math.ceil(count / 2) : Math.floor(count / 2);
    const high = count === 1 ? room.h * 0.9 : h;
    return [
      row({ x, y: room.y, w, h: high }, count - lower, false),
      row({ x, y: room.y + room.h - high, w, h: high }, lower, true).reverse(),
    ];
  };
  const [upperLeft, lowerLeft] = half(room.x, Math.floor(seats / 2) || 1, true);
  const [upperRight, lowerRight] = half(room.x + w + column, Math.ceil(seats / 2), false);
  return {
    spots: [...lowerLeft, ...upperLeft, ...upperRight, ...lowerRight],
    centre: pilesInAColumn({ x: room.x + w, y: room.y + 18, w: column, h: room.h - 52 }),
  };
}

/**
 * Seats side by side, from the left.
 * @type {(band: Box, seats: number, upward: boolean) => Spot[]}
 */
function row(band, seats, upward) {
  const w = Math.min(band.w / seats, 300);
  const left = band.x + (band.w - seats * w) / 2;
  return Array.from({ length: seats }, (_, n) => spotIn({ ...band, x: left + n * w, w }, upward));
}

/** @type {(box: Box, upward: boolean) => Spot} */
function spotIn(box, upward) {
  const narrow = box.w < NARROW;
  const high = narrow ? 38 : clamp(30, Math.min(box.h * 0.16, box.w * 0.3), 40);
  const tag = { x: box.x + 1, y: upward ? box.y + box.h - high : box.y, w: box.w - 2, h: high };
  const margin = clamp(0.5, (box.w - 64) / 6, 4);
  const tray = {
    x: box.x + margin,
    y: upward ? box.y : box.y + high + 2,
    w: box.w - 2 * margin,
    h: box.h - high - 2,
  };
  return { box, tag, tray, widest: WIDEST_CARD, upward, narrow };
}

/**
 * The card in hand, the stock, the pile and the verdict in one row, under the story. Cards are `h` high.
 * @type {(band: Box, h: number) => Centre}
 */
function pilesInARow(band, h) {
  const w = h / TALL;
  const gap = clamp(8, w / 6, 14);
  const [x, y] = [band.x + band.w / 2, band.y + STORY + 8];
  const side = Math.min(band.w / 2 - w - 2 * gap, 130);
  return {
    story: { ...band, h: STORY },
    hand: { x: x - w - 2 * gap - (side + w) / 2, y, w, h },
    stock: { x: x - gap - w, y, w, h },
    pile: { x: x + gap, y, w, h },
    verdict: { x: x + w + 2 * gap, y, w: side, h },
  };
}

/**
 * For a narrow middle. The card in hand is held over the stock, which nobody needs meanwhile.
 * @type {typeof pilesInARow}
 */
function pilesOverVerdict(band, h) {
  const w = h / TALL;
  const [x, y] = [band.x + band.w / 2, band.y + STORY + 7];
  return {
    story: { ...band, y: band.y - 2, h: STORY },
    hand: { x: x - 1.22 * w - 7, y: y + 2, w, h },
    stock: { x: x - w - 7, y, w, h },
    pile: { x: x + 7, y, w, h },
    verdict: { ...band, y: y + h + 7, h: VERDICT },
  };
}

/** @type {(column: Box) => Centre} */
function pilesInAColumn(column) {
  const story = 2 * STORY;
  const h = Math.min((column.h - story - 32) / 2, ((column.w - 34) / 2) * TALL);
  const w = h / TALL;
  const [x, y] = [column.x + column.w / 2, column.y + (column.h + story - 2 * h - 12) / 2];
  return {
    story: { x: column.x + 4, y: y - story - 8, w: column.w - 8, h: story },
    stock: { x: x - w - 8, y, w, h },
    pile: { x: x + 8, y, w, h },
    hand: { x: x - w - 8, y: y + h + 18, w, h },
    verdict: { x, y: y + h + 18, w: column.w / 2, h },
  };
}
