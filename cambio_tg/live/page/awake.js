/** Keeping the screen on, so that a phone does not go dark while its player waits for the others. */

let wanted = false;
let refused = false;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;

/**
 * A browser may have no such lock (iOS before 16.4), or may refuse it. The screen then sleeps as usual.
 * @param {boolean} on
 */
export function keepAwake(on) {
  wanted = on;
  if (on && !document.hidden) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => {
      refused = true;
      return undefined;
    });
  } else {
    lock?.then((held) => held?.release());
    lock = undefined;
  }
}

// A browser ends the lock when the page is hidden.
document.addEventListener("visibilitychange", () => keepAwake(wanted));
// One that refused the lock may grant it during a tap.
document.addEventListener("click", () => {
  if (!refused) return;
  [refused, lock] = [false, undefined];
  keepAwake(wanted);
});
