// When a tap is answered by a new message, the focus goes on to that message's main button.

const REPLY_WITHIN_MS = 10_000;

export class ReplyFocus {
  /** @type {{ label: string | null, until: number } | null} */
  #awaited = null;

  /**
   * @param {HTMLElement} log
   * @param {HTMLInputElement} input
   */
  constructor(log, input) {
    log.addEventListener("click", ({ target }) => {
      const key = target instanceof Element && target.closest(".key");
      if (key) this.expect(key.textContent);
    });
    // Someone who has begun to type keeps the box.
    input.addEventListener("input", () => {
      this.#awaited = null;
    });
  }

  /** @param {string | null} label What was tapped. */
  expect(label) {
    this.#awaited = { label, until: performance.now() + REPLY_WITHIN_MS };
  }

  /** @param {HTMLElement | undefined} message */
  arrived(message) {
    const awaited = this.#awaited;
    const keys = [...(message?.querySelectorAll("button") ?? [])];
    if (!awaited || !keys.length || performance.now() > awaited.until) return;
    this.#awaited = null;
    // With the tapped button on it, this is the same keyboard in a new place, and the focus keeps its button.
    if (keys.some((key) => key.textContent === awaited.label)) return;
    const focus = () => {
      const main = keys.find((key) => key.matches(".primary, .success")) ?? keys[0];
      main?.focus({ preventScroll: true });
    };
    const popup = document.querySelector("dialog[open]");
    if (popup) popup.addEventListener("close", focus, { once: true });
    else focus();
  }
}
