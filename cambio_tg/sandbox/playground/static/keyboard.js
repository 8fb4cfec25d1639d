// An inline keyboard. An edit changes its buttons in place, so that none is replaced under a finger.
import { el, legible } from "./dom.js";

const specs = new WeakMap();

export function keyboard(press) {
  const element = el("div", { className: "keyboard", role: "group", ariaLabel: "Buttons" });
  element.addEventListener("click", ({ target }) => {
    const key = target.closest(".key");
    if (key) press(key, specs.get(key));
  });
  element.addEventListener("keydown", (event) => {
    const next = neighbour(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  return element;
}

export function showKeys(element, rows) {
  resize(element, rows.length, () => el("div", { className: "row" }));
  rows.forEach((buttons, index) => {
    const row = element.children[index];
    row.dataset.size = buttons.length;
    resize(row, buttons.length, () => el("button", {}, el("span")));
    buttons.forEach((spec, column) => {
      const key = row.children[column];
      specs.set(key, spec);
      key.className = `key ${spec.style ?? ""} ${spec.callback_data ? "" : "link"}`;
      if (key.textContent !== spec.text) key.firstChild.replaceChildren(...legible(spec.text));
    });
  });
}

function resize(parent, size, make) {
  while (parent.children.length > size) parent.lastChild.remove();
  while (parent.children.length < size) parent.append(make());
}

function neighbour(key, direction) {
  const row = key.parentElement;
  const middle = ([...row.children].indexOf(key) + 0.5) / row.children.length;
  const across = (other) => other?.children[Math.floor(middle * other.children.length)];
  return {
    ArrowLeft: key.previousSibling,
    ArrowRight: key.nextSibling,
    ArrowUp: across(row.previousSibling),
    ArrowDown: across(row.nextSibling),
    Home: row.firstChild,
    End: row.lastChild,
  }[direction];
}

/**
 * Runs `change`, and keeps the focus on the button that had it: in its new place if rows have moved, and in
 * the newest keyboard if its message has gone. Calls `lost` if no button is left to take it.
 */
export function keepingFocus(log, change, lost) {
  const focused = document.activeElement;
  if (!log.contains(focused)) return change();
  const label = focused.textContent;
  const home = focused.closest(".keyboard");
  const place = home ? [...home.querySelectorAll(".key")].indexOf(focused) : 0;
  change();
  if (focused.isConnected && focused.textContent === label) return;
  const board = home?.isConnected && home.firstChild ? home : newestKeyboard(log);
  const keys = [...(board?.querySelectorAll(".key") ?? [])];
  const namesakes = keys.filter((key) => key.textContent === label);
  const heir = namesakes.length === 1 ? namesakes[0] : focused.isConnected ? focused : (keys[place] ?? keys.at(-1));
  if (heir) heir.focus({ preventScroll: true });
  else lost();
}

export const newestKeyboard = (log) => [...log.querySelectorAll(".keyboard:not(:empty)")].at(-1);
