/** Telegram's side of a Mini App: the launch data, the theme, the safe area, Back, closing and haptics. */

const HEX_COLOUR = /^#[0-9a-f]{6}$/i;
const SIDES = ["top", "right", "bottom", "left"];

const fragment = new URLSearchParams(location.hash.slice(1));
const query = new URLSearchParams(location.search);
const root = document.documentElement;
/** What Telegram's apps add to the window, and what they call in it. @type {Record<string, any>} */
const host = window;
const framed = window.parent !== window;
const [major, minor = 0] = (fragment.get("tgWebAppVersion") ?? "6.0").split(".").map(Number);

export const launch = fragment.get("tgWebAppData") ?? "";
/** Names the table. The first of these is our own, and is there once the page has gone to another table. */
export const start =
  fragment.get("table") ??
  query.get("tgWebAppStartParam") ??
  fragment.get("tgWebAppStartParam") ??
  new URLSearchParams(launch).get("start_param") ??
  query.get("start") ??
  "";

let minimised = false;
let backPressed = () => {};
/** What the app was last told of each switch, so that it is only told of changes. */
const switches = new Map();

/**
 * Android may reload the page unasked, and it must then come back to the table that it was at.
 * @param {string} table A start parameter.
 */
export function rememberTable(table) {
  const others = location.hash.replace(/&table=[^&]*/, "");
  history.replaceState(null, "", `${others}&table=${table}`);
}

export function shown() {
  return !minimised && !document.hidden;
}

/** @param {[number, number]} version */
function knows(version) {
  return major > version[0] || (major === version[0] && minor >= version[1]);
}

/**
 * @param {string} name
 * @param {object} data
 * @param {[number, number]} since The first version of Telegram's apps that knows the event.
 */
function post(name, data = {}, since = [6, 0]) {
  if (!knows(since)) return;
  const message = JSON.stringify({ eventType: name, eventData: data });
  if (host.TelegramWebviewProxy) host.TelegramWebviewProxy.postEvent(name, JSON.stringify(data));
  // Nothing that we post is secret, and the frame's owner may be any of Telegram's web apps or the
  // playground.
  else if (framed) window.parent.postMessage(message, "*");
}

/** @param {unknown} text */
function parsed(text) {
  try {
    return JSON.parse(String(text)) ?? {};
  } catch {
    return {};
  }
}

/** @param {Record<string, string>} theme */
function dress(theme) {
  const known = HEX_COLOUR.test(theme.bg_color) && HEX_COLOUR.test(theme.text_color);
  const dark = known ? brightness(theme.bg_color) < 128 : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "dark" : "light";
  root.style.setProperty("--sheet", known ? theme.bg_color : null);
  root.style.setProperty("--sheet-ink", known ? theme.text_color : null);
  const color = getComputedStyle(root).getPropertyValue("--rim").trim();
  post("web_app_set_background_color", { color }, [6, 1]);
  post("web_app_set_header_color", { color }, [6, 9]);
  post("web_app_set_bottom_bar_color", { color }, [7, 10]);
}

/** @param {string} colour */
function brightness(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue;
}

/**
 * @param {string} area
 * @param {Record<string, number>} insets
 */
function keepClear(area, insets) {
  for (const side of SIDES) root.style.setProperty(`--${area}-${side}`, `${Number(insets[side]) || 0}px`);
}

/** @param {() => void} onShownOrHidden */
export function greet(onShownOrHidden) {
  /** @type {(name: string, data: any) => void} */
  const receiveEvent = (name, data) => {
    if (name === "theme_changed") dress(data?.theme_params ?? {});
    else if (name === "back_button_pressed") backPressed();
    else if (name === "safe_area_changed") keepClear("device", data ?? {});
    else if (name === "content_safe_area_changed") keepClear("content", data ?? {});
    else if (name === "viewport_changed" && data?.is_state_stable && data.height > 0) {
      // Half open, the app's window reaches below the screen.
      root.style.setProperty("--height", data.is_expanded ? null : `${data.height}px`);
    } else if (name === "visibility_changed") {
      minimised = !data?.is_visible;
      onShownOrHidden();
    }
  };
  host.Telegram = { WebView: { receiveEvent } };
  host.TelegramGameProxy = { receiveEvent };
  host.TelegramGameProxy_receiveEvent = receiveEvent;
  addEventListener("message", (event) => {
    if (event.source !== window.parent) return;
    const { eventType, eventData } = parsed(event.data);
    receiveEvent(eventType, eventData);
  });
  document.addEventListener("visibilitychange", onShownOrHidden);

  dress(parsed(fragment.get("tgWebAppThemeParams")));
  if (framed) post("iframe_ready");
  // An app keeps its Back button through a reload.
  showBack(false);
  post("web_app_ready");
  post("web_app_expand");
  post("web_app_request_theme");
  post("web_app_request_viewport");
  // A slap that slides a little must not pull the table down.
  post("web_app_setup_swipe_behavior", { allow_vertical_swipe: false }, [7, 7]);
  post("web_app_request_safe_area", {}, [8, 0]);
  post("web_app_request_content_safe_area", {}, [8, 0]);
}

/** @typedef {"light" | "medium" | "heavy" | "success" | "warning" | "error"} Buzz */

/** @param {Buzz} kind */
export function buzz(kind) {
  const data = ["light", "medium", "heavy"].includes(kind)
    ? { type: "impact", impact_style: kind }
    : { type: "notification", notification_type: kind };
  post("web_app_trigger_haptic_feedback", data, [6, 1]);
}

/** @type {(name: string, field: string, on: boolean, since: [number, number]) => void} */
function setSwitch(name, field, on, since) {
  if (switches.get(name) !== on) post(name, { [field]: on }, since);
  switches.set(name, on);
}

/**
 * Android's Back key only reaches the page while the app shows its Back button.
 * @param {boolean} visible
 */
export function showBack(visible) {
  setSwitch("web_app_setup_back_button", "is_visible", visible, [6, 1]);
}

/** @param {() => void} listener */
export function onBackPressed(listener) {
  backPressed = listener;
}

/** @param {boolean} asks */
export function askBeforeClosing(asks) {
  setSwitch("web_app_setup_closing_behavior", "need_confirmation", asks, [6, 2]);
}

export function closeApp() {
  post("web_app_close");
}

/**
 * Open Telegram's picker of chats, to post an invitation in one. An app that has none follows the link.
 * @param {string} link
 */
export function invite(link) {
  if (!knows([6, 7]) || !fragment.get("tgWebAppBotInline")) return openLink(link);
  post("web_app_switch_inline_query", { query: "", chat_types: ["users", "groups"] });
}

/** @param {string} link A `https://t.me/` address. */
export function openLink(link) {
  const { pathname, search } = new URL(link);
  post("web_app_open_tg_link", { path_full: pathname + search });
}
