// One message: a bubble and its keyboard, or a notice in the middle of the chat.
import { $, avatar, clock, el, tint } from "./dom.js";
import { keyboard, showKeys } from "./keyboard.js";
import { richText } from "./text.js";

const shownText = new WeakMap();

/** `on` has `press(id, key, spec)`, `command(text)` and `link(url)`. */
export function messageElement(message, me, on) {
  const { sender } = message;
  if (!message.text) return el("p", { className: "notice", hidden: !message.notice }, message.notice ?? "");
  const side = sender.id === me ? "mine" : "theirs";
  const bubble = el(
    "div",
    { className: "bubble" },
    el(
      "div",
      { className: "byline" },
      el("bdi", { className: "sender" }, sender.name),
      message.via ? el("span", { className: "via" }, `via @${message.via}`) : "",
    ),
    el("span", { className: "text", dir: "auto" }),
    el("span", { className: "stamp", ariaHidden: "true" }, clock(message.time)),
  );
  const keys = keyboard((key, spec) => on.press(message.id, key, spec));
  const body = el("div", { className: "body" }, bubble, keys);
  const element = el("article", { className: `message ${side} ${tint(sender)}` }, avatar(sender), body);
  element.dataset.sender = sender.id;
  showMessage(element, message, on);
  return element;
}

export function showMessage(element, message, on) {
  const text = JSON.stringify([message.text, message.entities]);
  if (shownText.get(element) !== text) {
    shownText.set(element, text);
    $(".text", element).replaceChildren(...richText(message.text, message.entities, on));
  }
  element.classList.toggle("wide", message.keyboard.length > 0);
  showKeys($(".keyboard", element), message.keyboard);
}
