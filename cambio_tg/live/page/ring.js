/** A ring that runs down to a deadline on the server's clock. */

import { now } from "./clock.js";
import { shape } from "./dom.js";

const MOST_STEPS = 240;
const SHORTEST_STEP = 33;

export class Ring {
  #line = shape("rect", { width: "100%", height: "100%", pathLength: "1" });
  #span = "";

  /** @param {string} corner The radius of the corners: half makes a circle. */
  constructor(corner = "50%") {
    this.#line.setAttribute("rx", corner);
    this.node = shape("svg", { class: "ring", "aria-hidden": "true" }, this.#line);
  }

  /** @param {{since: number, until?: number | null} | null | undefined} wait */
  run(wait) {
    const span = wait?.until ? `${wait.since}-${wait.until}` : "";
    if (span === this.#span) return;
    this.#span = span;
    for (const animation of this.#line.getAnimations()) animation.cancel();
    if (!wait?.until) return;
    const duration = Math.max(1, wait.until - wait.since);
    // In steps, so that a long wait does not keep a phone painting.
    const easing = `steps(${Math.ceil(Math.min(MOST_STEPS, duration / SHORTEST_STEP))})`;
    const frames = { strokeDashoffset: [0, 1], visibility: ["visible", "visible"] };
    this.#line.animate(frames, { duration, easing, delay: wait.since - now(), fill: "backwards" });
  }
}
