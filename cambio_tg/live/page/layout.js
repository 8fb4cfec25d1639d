/**
 * Where everything lies on the table. It depends on the screen and the number of seats, never on the cards:
 * each seat has room for penalty cards from the start, so that no slot moves. Only a hand that outgrows its
 * room shrinks.
 */

/** @import {Box} from "./dom.js" */

/**
 * @typedef {object} Spot A seat's part of the table.
 * @property {Box} box
 * @property {Box} tag The avatar and the name.
 * @property {Box} tray The room for the cards.
 * @property {number} w The size of a card.
 * @property {number} h
 * @property {boolean} [beside] The name is beside the cards.
 * @property {boolean} [upward] Further rows go above the first, towards the middle of the table.
 *
 * @typedef {object} Layout
 * @property {"blocks" | "rows"} style
 * @property {Spot[]} others Clockwise from the player's left.
 * @property {Spot} mine
 * @property {Box & {corner: number}} [felt] The table's top, on whose edge the names sit.
 * @property {Box} story
 * @property {Box} hand
 * @property {Box} stock
 * @property {Box} pile
 * @property {Box} verdict
 */

const TALL = 1.4;
/** Where height is short a card is nearly square, since it must still be hit. */
const SQUAT = 1.08;
const EDGE = 8;
const TAG = 32;
const NAME_LINE = 26;
const SMALLEST_IN_BLOCKS = 33;

/** @type {(low: number, value: number, high: number) => number} */
const clamp = (low, value, high) => Math.max(low, Math.min(value, high));
/** @param {number} w */
const gapFor = (w) => clamp(2, Math.round(w / 9), 8);

/**
 * @param {number} width
 * @param {number} height
 * @param {number} others How many seats there are besides the player's own.
 * @param {boolean} seated
 * @returns {Layout}
 */
export function layOut(width, height, others, seated) {
  return inBlocks(width, height, others, seated) ?? inRows(width, height, others, seated);
}

/**
 * Seats round the table, each with room for two rows of four. Null if the cards would be too small.
 * @type {(...size: Parameters<typeof layOut>) => Layout | null}
 */
function inBlocks(width, height, others, seated) {
  const pile = clamp(62, Math.min(height * 0.16, width * 0.255), 128);
  const story = 30;
  const middle = story + pile + 22;
  /** @param {number} w */
  const blockHeight = (w) => TAG + 2 * (w * TALL + gapFor(w));
  for (let own = Math.min(84, Math.floor((width - 2 * EDGE) / 4.5)); own >= SMALLEST_IN_BLOCKS; own--) {
    const mineHeight = seated ? blockHeight(own) : TAG;
    const area = height - middle - mineHeight;
    const grids = [1, 2, 3, 4, 5].slice(0, others).map((columns) => {
      const rows = Math.ceil(others / columns);
      const byHeight = (area / rows - TAG - 2) / (2 * TALL + 0.24);
      return { columns, rows, w: Math.floor(Math.min((width / columns - 22) / 4.45, byHeight, own)) };
    });
    const { columns, rows, w } = grids.reduce((best, grid) => (grid.w >= best.w ? grid : best));
    if (w < Math.max(SMALLEST_IN_BLOCKS, seated ? own * (others === 1 ? 0.9 : 0.57) : 0)) continue;
    const pitch = area / rows;
    const above = Math.min((pitch - blockHeight(w)) / 2, 40);
    const wide = Math.min(width - 6, Math.max(620, columns * 6 * w + 240));
    const spread = Math.min(width, wide + 6);
    const spots = cells(others, columns).map(([across, row]) =>
      block((width - spread) / 2 + across * spread, row * pitch + above, w, false),
    );
    const left = (width - wide) / 2;
    // As round as it can be with the top row's cards still on it.
    const clear = Math.min(...spots.filter(({ box }) => box.y === above).map(({ box }) => box.x - left));
    const corner = Math.min(wide * 0.17, 96, 22 + 1.6 * clear);
    return {
      style: "blocks",
      felt: { x: left, y: above + TAG / 2, w: wide, h: height - above - TAG, corner },
      others: spots,
      mine: block(width / 2, height - mineHeight, own, true),
      ...centre(width, area, story, pile),
    };
  }
  return null;
}

/**
 * Each seat's middle, as a share of the width, and its row. Two columns are filled up the left and down the
 * right.
 * @param {number} seats
 * @param {number} columns
 * @returns {[number, number][]}
 */
function cells(seats, columns) {
  const rows = Math.ceil(seats / columns);
  return Array.from({ length: seats }, (_, n) => {
    if (columns === 2) {
      const side = Math.sign(n - (seats - 1) / 2);
      return [0.5 + side / 4, rows - 1 - Math.min(n, seats - 1 - n)];
    }
    const row = Math.floor(n / columns);
    const inRow = Math.min(columns, seats - row * columns);
    return [0.5 + ((n % columns) - (inRow - 1) / 2) / columns, row];
  });
}

/** @type {(middle: number, y: number, w: number, upward: boolean) => Spot} */
function block(middle, y, w, upward) {
  const h = w * TALL;
  const [wide, high] = [4 * (w + gapFor(w)), 2 * (h + gapFor(w))];
  const x = middle - wide / 2;
  return {
    box: { x, y, w: wide, h: high + TAG },
    tag: { x, y: upward ? y + high : y, w: wide, h: TAG },
    tray: { x, y: upward ? y : y + TAG, w: wide, h: high },
    w,
    h,
    upward,
  };
}

/**
 * A row a seat, each with room for six cards or more.
 * @type {typeof layOut}
 */
function inRows(width, height, others, seated) {
  const roomy = height / (others + 4) > 48;
  const pile = clamp(48, Math.min(height * (roomy ? 0.145 : 0.12), width * 0.255), 112);
  const story = roomy ? 30 : 20;
  const ownWidth = Math.min(width - 2 * EDGE, 440);
  const widest = Math.min(clamp(30, height * (roomy ? 0.1 : 0.08), 62), (ownWidth - 8) / 6.7);
  const ownHeight = NAME_LINE + widest * TALL + gapFor(widest) + 5;
  const mine = underName(
    { x: (width - ownWidth) / 2, y: height - ownHeight, w: ownWidth, h: ownHeight },
    widest,
  );
  const area = height - (seated ? ownHeight : 0) - story - pile - (roomy ? 20 : 12);
  const columns = clamp(1, Math.floor(width / 270), Math.min(3, others));
  const rows = Math.ceil(others / columns);
  const w = (width - EDGE) / columns - EDGE;
  const pitch = Math.min(area / rows, ownHeight + 6);
  const h = pitch - clamp(1, pitch / 5 - 5, 6);
  const spots = Array.from({ length: others }, (_, n) => {
    const x = EDGE + Math.floor(n / rows) * (w + EDGE);
    const box = { x, y: (area - rows * pitch) / 2 + (n % rows) * pitch, w, h };
    const [under, beside] = [underName(box, widest), besideName(box, widest)];
    return under.w * under.h > beside.w * beside.h && under.h > 30 ? under : beside;
  });
  return { style: "rows", others: spots, mine, ...centre(width, area, story, pile) };
}

/** @type {(box: Box, widest: number) => Spot} */
function underName(box, widest) {
  const tray = { x: box.x + 4, y: box.y + NAME_LINE, w: box.w - 8, h: box.h - NAME_LINE - 3 };
  return { box, tag: { ...box, h: NAME_LINE }, tray, ...cardSize(tray.w / 6, tray.h, widest) };
}

/** @type {(box: Box, widest: number) => Spot} */
function besideName(box, widest) {
  const tag = { ...box, w: clamp(82, box.w * 0.28, 120) };
  const inset = clamp(0, box.h / 8 - 4, 4);
  const tray = { x: box.x + tag.w, y: box.y + inset, w: box.w - tag.w - 3, h: box.h - 2 * inset };
  return { box, tag, tray, beside: true, ...cardSize(tray.w / 6, tray.h, widest) };
}

/**
 * The largest card for a cell, which also holds the gap to the next.
 * @type {(wide: number, high: number, widest: number) => {w: number, h: number}}
 */
function cardSize(wide, high, widest) {
  const gap = gapFor(Math.min(wide, high / SQUAT, widest));
  const w = Math.floor(
    Math.min(wide - gap, Math.max((high - gap) / TALL, Math.min((high - gap) / SQUAT, 30)), widest),
  );
  return { w, h: Math.min(high - gap, w * TALL) };
}

/**
 * The story's line from `y` down, and under it the piles, which are `h` high.
 * @param {number} width
 * @param {number} y
 * @param {number} story
 * @param {number} h
 */
function centre(width, y, story, h) {
  const w = h / TALL;
  const gap = clamp(9, w / 6, 14);
  const top = y + story + (story < 30 ? 5 : 8);
  const side = Math.min(width / 2 - w - 2.2 * gap - EDGE, 130);
  return {
    story: { x: EDGE, y, w: width - 2 * EDGE, h: story },
    hand: { x: width / 2 - w - 2 * gap - (side + w) / 2, y: top, w, h },
    stock: { x: width / 2 - gap - w, y: top, w, h },
    pile: { x: width / 2 + gap, y: top, w, h },
    verdict: { x: width / 2 + w + 2.2 * gap, y: top, w: side, h },
  };
}

/**
 * The box of each of a hand's slots, and the gap between them.
 * @param {Spot} spot
 * @param {number} count
 * @returns {{boxes: Box[], gap: number}}
 */
export function slotBoxes(spot, count) {
  const { tray } = spot;
  const { w, h, across, rows } = gridFor(spot, count);
  const gap = Math.min(gapFor(w), tray.w / across - w);
  const spare = (tray.h - rows * (h + gap) + gap) / 2;
  const boxes = Array.from({ length: count }, (_, slot) => {
    const down = spare + Math.floor(slot / across) * (h + gap);
    const x = tray.x + gap / 2 + (slot % across) * (w + gap);
    return { x, y: spot.upward ? tray.y + tray.h - down - h : tray.y + down, w, h };
  });
  return { boxes, gap };
}

/** @type {(spot: Spot, count: number) => {w: number, h: number, across: number, rows: number}} */
function gridFor({ tray, w, h }, count) {
  /** @type {(room: number, each: number) => number} */
  const fitting = (room, each) => Math.max(1, Math.floor(room / (each + gapFor(w)) + 0.1));
  const usual = { w, h, across: fitting(tray.w, w), rows: fitting(tray.h, h) };
  if (count <= usual.across * usual.rows) return usual;
  // With room for one more, so that the hand does not shrink at every penalty.
  const room = count + (count % 2);
  const grids = [1, 2, 3, 4].map((rows) => {
    const across = Math.ceil(room / rows);
    return { ...cardSize(tray.w / across, tray.h / rows, w), across, rows };
  });
  return grids.reduce((best, grid) => (grid.w > best.w ? grid : best));
}
