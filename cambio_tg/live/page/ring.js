/** A ring that runs down to a deadline on the server's clock. */

import { now } from "./clock.js";
import { mark, shape } from "./dom.js";

const STEPS = 120;
const SHORTEST_STEP = 40;

/** A timer moves the ring in steps. A CSS animation would make the phone repaint all through a match. */
export class Ring {
  #line = shape("rect", { width: "100%", height: "100%", pathLength: "1", visibility: "hidden" });
  #timer = 0;

  /** @param {string} corner The radius of the corners: half makes a circle. */
  constructor(corner = "50%") {
    this.#line.setAttribute("rx", corner);
    this.node = shape("svg", { class: "ring", "aria-hidden": "true" }, this.#line);
  }

  /** @param {{since: number, until?: number | null} | null | undefined} wait */
  run(wait) {
    clearTimeout(this.#timer);
    const { since = 0, until } = wait ?? {};
    const running = until && until > now();
    mark(this.#line, "visibility", running ? null : "hidden");
    if (!running) return;
    mark(this.#line, "stroke-dashoffset", Math.max(0, (now() - since) / (until - since)).toFixed(3));
    // All rings of one wait step together, and so cost one frame.
    const step = Math.max(SHORTEST_STEP, (until - since) / STEPS);
    this.#timer = setTimeout(
      () => this.node.isConnected && this.run({ since, until }),
      ((until - now()) % step) + 1,
    );
  }
}
