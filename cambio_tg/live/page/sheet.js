/** A sheet that slides over the page, such as the menu. It is not a `<dialog>`, which iOS 15.0 lacks. */

/** @import {Child} from "./dom.js" */

import { closeOnBack } from "./back.js";
import { element, mark } from "./dom.js";
import { t } from "./words.js";

const PAGE = "body > header, body > main, body > footer";
const FOCUSABLE = "button:enabled, input:enabled, select:enabled, summary";

/** Closes the sheet that is open, if there is one. */
export let closeSheet = () => {};

/**
 * Open a sheet, in place of any other. Returns the function that closes it.
 * @param {string} title
 * @param {Child[]} children
 */
export function openSheet(title, ...children) {
  closeSheet();
  const opener = document.activeElement;
  const cross = element("button", "remove", "×");
  mark(cross, "aria-label", t("close"));
  const sheet = element("div", "sheet", element("div", "top", element("h2", "", title), cross), ...children);
  for (const [name, value] of Object.entries({ role: "dialog", "aria-modal": true, "aria-label": title }))
    mark(sheet, name, value);
  const backdrop = element("div", "backdrop", sheet);

  const close = () => {
    if (!backdrop.isConnected) return;
    release();
    backdrop.remove();
    for (const part of document.querySelectorAll(PAGE)) mark(part, "aria-hidden", null);
    if (opener instanceof HTMLElement) opener.focus();
  };
  const release = closeOnBack(close);
  backdrop.addEventListener("click", ({ target }) => (target === backdrop || target === cross) && close());
  sheet.addEventListener("keydown", (event) => keepFocusIn(sheet, event));
  document.body.append(backdrop);
  cross.focus({ preventScroll: true });
  for (const part of document.querySelectorAll(PAGE)) mark(part, "aria-hidden", true);
  closeSheet = close;
  return close;
}

/** @type {(sheet: HTMLElement, event: KeyboardEvent) => void} */
function keepFocusIn(sheet, event) {
  if (event.key !== "Tab") return;
  const stops = /** @type {HTMLElement[]} */ ([...sheet.querySelectorAll(FOCUSABLE)]);
  const shown = stops.filter((stop) => stop.offsetParent);
  if (event.shiftKey) shown.reverse();
  if (document.activeElement !== shown[shown.length - 1]) return;
  event.preventDefault();
  shown[0].focus();
}
