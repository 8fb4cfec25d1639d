/**
 * Where the cards of one hand lie. The first four make a square, with slots 1 and 2 nearest their owner, and
 * penalty cards go in further rows. A hand always keeps room for the cards that one wrong slap can cost, so
 * that no slot has to move while slaps are open.
 */

/** @import {Box} from "./dom.js" */
/** @import {Spot} from "./layout.js" */

/** A card's height, for a width of 1. */
export const TALL = 1.4;
/** Where height is short, a card gets squarer before it gets narrower, because it must still be hit. */
const [SHORT, SQUAT] = [1.32, 1.1];
const EASY_TO_HIT = 30;
const NARROWEST = 20;
/** The most that a card takes of a narrow seat and of a wide one, so that two hands never look like one. */
const [OF_NARROW, OF_WIDE] = [0.425, 0.36];
/** A row that is only kept in reserve is lower than the others, but never under this many pixels. */
const [RESERVE_ROW, LOWEST_RESERVE_ROW] = [0.62, 25];
/** Wider rows move the penalty cards about, so they have to make the cards this much larger. */
const WORTH_WIDER_ROWS = 1.08;

/** @type {(low: number, value: number, high: number) => number} */
export const clamp = (low, value, high) => Math.max(low, Math.min(value, high));
/** @param {number} w */
const gapFor = (w) => clamp(1, Math.round((w - 10) / 8), 7);

/**
 * How wide the cards of a hand of four can be.
 * @type {(tray: Box, widest: number) => number}
 */
export function widthOfFour(tray, widest) {
  const apart = clamp(tray.w * OF_WIDE, 38, tray.w * OF_NARROW);
  return bestRows(tray, Math.min(widest, apart), 4, 2).w;
}

/**
 * The box of each of `count` slots and of `reserve` more, and the gap between two cards.
 * @type {(spot: Spot, count: number, reserve: number) => {boxes: Box[], gap: number}}
 */
export function slotBoxes({ tray, widest, upward }, count, reserve) {
  const { rows, used, w, h, gap } = bestRows(tray, widest, Math.max(4, count), reserve);
  /** @type {Box[]} */
  const boxes = [];
  rows.forEach((across, row) => {
    const from = row * (h + gap);
    const size = row < used ? { w, h } : cardIn(w + gap, Math.min(h + gap, tray.h - from), w);
    const y = upward ? tray.y + tray.h - from - size.h : tray.y + from;
    // The cards that are there lie in the middle of their row, if that leaves room for those in reserve.
    const there = clamp(2, count - boxes.length, across);
    const needed = clamp(there, count + reserve - boxes.length, across);
    const pitch = size.w + gap;
    const left = tray.x + gap / 2 + Math.min((tray.w - there * pitch) / 2, tray.w - needed * pitch);
    for (let n = 0; n < needed; n++) boxes.push({ x: left + n * pitch, y, w: size.w, h: size.h });
  });
  return { boxes, gap };
}

/**
 * The rows that make the cards largest: how many slots each has, and how many of the rows are in use.
 * @type {(tray: Box, widest: number, count: number, reserve: number) => Rows}
 * @typedef {{rows: number[], used: number, w: number, h: number, gap: number}} Rows
 */
function bestRows(tray, widest, count, reserve) {
  /** @type {(first: number[], across: number) => Rows} */
  const tried = (first, across) => {
    /** @param {number} slots */
    const rowsFor = (slots) => first.length + Math.ceil((slots - 2 * first.length) / across);
    const [used, all] = [rowsFor(count), rowsFor(count + reserve)];
    const besideReserve = Math.min(tray.h / (used + RESERVE_ROW), (tray.h - LOWEST_RESERVE_ROW) / used);
    const high = all > used ? Math.max(besideReserve, tray.h / all) : tray.h / used;
    const rows = Array.from({ length: all }, (_, row) => first[row] ?? across);
    return { rows, used, ...cardIn(tray.w / across, high, widest) };
  };
  const most = Math.max(2, Math.floor(tray.w / NARROWEST));
  const best = Array.from({ length: most - 1 }, (_, n) => tried([2, 2], n + 2)).reduce((best, rows) =>
    rows.w * rows.h > best.w * best.h * WORTH_WIDER_ROWS ** 2 ? rows : best,
  );
  // A hand that is too large even so gives up its square, and fills every row.
  return best.h < NARROWEST ? tried([], most) : best;
}

/**
 * The largest card for a cell, which also holds the gap to the next card.
 * @type {(wide: number, high: number, widest: number) => {w: number, h: number, gap: number}}
 */
function cardIn(wide, high, widest) {
  const gap = Math.min(gapFor(Math.min(wide, high / SHORT, widest)), Math.max(0, wide - NARROWEST));
  const byHeight = Math.max((high - gap) / SHORT, Math.min((high - gap) / SQUAT, EASY_TO_HIT));
  const w = Math.max(NARROWEST, Math.floor(Math.min(wide - gap, byHeight, widest)));
  return { w, h: Math.min(high - gap, w * TALL), gap };
}
