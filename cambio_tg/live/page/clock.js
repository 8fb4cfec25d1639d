/** The server's clock, as near as the page can tell. It is never ahead, so nothing is offered too early. */

let offset = 0;
let settled = false;

/** Call this for each new socket, because it may lead to a worker whose clock differs. */
export function forgetClock() {
  settled = false;
}

/** @param {number} serverNow */
export function setClock(serverNow) {
  const sample = serverNow - performance.now();
  // The frame that was delayed least gives the largest offset.
  offset = settled ? Math.max(offset, sample) : sample;
  settled = true;
}

export function now() {
  return performance.now() + offset;
}
