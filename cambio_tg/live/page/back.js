/** Telegram's Back button and the Escape key. Both close whatever was opened last. */

import { onBackPressed, showBack } from "./telegram.js";

/** @type {(() => void)[]} */
const closers = [];

/**
 * Let Back call `close`. Whoever closes the thing, by Back or in another way, calls the returned function.
 * @param {() => void} close
 */
export function closeOnBack(close) {
  closers.push(close);
  showBack(true);
  return () => {
    if (closers.includes(close)) closers.splice(closers.indexOf(close), 1);
    showBack(closers.length > 0);
  };
}

const goBack = () => closers[closers.length - 1]?.();

onBackPressed(goBack);
document.addEventListener("keydown", ({ key }) => key === "Escape" && goBack());
