// The list of chats that a button or a Mini App opens, to start an inline query in one of them.
import { find, withText } from "./elements.js";

/** @typedef {"pair" | "group" | "dm"} PaneName */

/** @type {{ pane: PaneName, type: string, flag: string, kind: string }[]} */
const CHATS = [
  { pane: "pair", type: "users", flag: "allow_user_chats", kind: "Friend" },
  { pane: "group", type: "groups", flag: "allow_group_chats", kind: "Group" },
  { pane: "dm", type: "bots", flag: "allow_bot_chats", kind: "Bot" },
];

/**
 * A button's query, and the chats that it offers: none if it stays in its own.
 * @param {{
 *   switch_inline_query?: string,
 *   switch_inline_query_current_chat?: string,
 *   switch_inline_query_chosen_chat?: { query?: string, [flag: string]: unknown },
 * }} button
 * @returns {[string, PaneName[]]}
 */
export function chatsFor(button) {
  const chosen = button.switch_inline_query_chosen_chat;
  if (chosen) return [chosen.query ?? "", CHATS.filter(({ flag }) => chosen[flag]).map(({ pane }) => pane)];
  if (button.switch_inline_query === undefined) return [button.switch_inline_query_current_chat ?? "", []];
  return [button.switch_inline_query, CHATS.map(({ pane }) => pane)];
}

/** @param {unknown[]} types A Mini App's `chat_types`. */
export const chatsOfTypes = (types) =>
  CHATS.filter(({ type }) => types.includes(type)).map(({ pane }) => pane);

/**
 * @param {[PaneName, string][]} chats Each with its title.
 * @returns {Promise<string>} The pane that was picked, or "" for none.
 */
export function pickChat(chats) {
  const dialog = find(document, "#picker", HTMLDialogElement);
  const buttons = chats.map(([name, title]) => {
    const button = withText("button", title);
    button.value = name;
    button.append(withText("small", CHATS.find(({ pane }) => pane === name)?.kind ?? ""));
    return button;
  });
  find(dialog, ".chats", HTMLElement).replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}
