// A Mini App in a frame over its chat, and Telegram's side of the messages that the two exchange.
import { find } from "./elements.js";
import { chatsOfTypes } from "./picker.js";

/**
 * @typedef {object} Requests What a Mini App can ask of the messenger around it.
 * @property {(url: string) => void} link
 * @property {(query: string, chats: string[]) => void} switchInline
 */

const NO_INSETS = { top: 0, bottom: 0, left: 0, right: 0 };
const BUZZ_MS = 120;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export const isDark = () => darkScheme.matches;

export class MiniApp {
  #element;
  #frame;
  #origin;
  #themes;
  #on;
  #visible = true;
  #asksBeforeClosing = false;
  #opener = document.activeElement;
  #closed = new AbortController();
  #sizes = new ResizeObserver(() => this.#resized());

  /**
   * @param {HTMLElement} pane
   * @param {string} url
   * @param {string} title
   * @param {Record<"light" | "dark", Record<string, string>>} themes
   * @param {Requests} on
   */
  constructor(pane, url, title, themes, on) {
    const { content } = find(document, "#mini-app", HTMLTemplateElement);
    this.#element = find(document.importNode(content, true), ".mini-app", HTMLElement);
    this.#frame = find(this.#element, "iframe", HTMLIFrameElement);
    this.#origin = new URL(url).origin;
    this.#themes = themes;
    this.#on = on;
    this.pane = pane.id;
    find(this.#element, "h2", HTMLElement).textContent = title;
    this.#button("close").onclick = () => (this.#asksBeforeClosing ? this.#ask(true) : this.close());
    this.#button("close-anyway").onclick = () => this.close();
    this.#button("stay").onclick = () => this.#ask(false);
    this.#button("back-key").onclick = () => this.#pressBackKey();
    this.#button("minimise").onclick = () => this.minimise();
    this.#button("restore").onclick = () => this.#restore();
    this.#button("back").onclick = () => this.#tell("back_button_pressed");

    const { signal } = this.#closed;
    window.addEventListener("message", (event) => this.#receive(event), { signal });
    document.addEventListener("visibilitychange", () => this.#resized(), { signal });
    darkScheme.addEventListener("change", () => this.#tellTheme(), { signal });
    this.#frame.addEventListener("load", () => this.#loaded());
    this.#frame.src = url;
    pane.append(this.#element);
    this.#frame.focus();
  }

  /** As in the apps, the page is not told. */
  close() {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#sizes.disconnect();
    this.#element.remove();
    if (this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }

  /** The page goes on running, out of sight. */
  minimise() {
    this.#element.classList.add("minimised");
    this.#button("restore").focus();
  }

  /**
   * Like Telegram Web, the playground keeps one page for the bot, and shows it again whatever was tapped.
   * Returns false if the page has been closed.
   */
  raise() {
    if (this.#closed.signal.aborted) return false;
    this.#restore();
    return true;
  }

  /** On Android the key only reaches a page that shows the Back button. Any other page is minimised. */
  #pressBackKey() {
    if (this.#button("back").hidden) this.minimise();
    else this.#tell("back_button_pressed");
  }

  /** @param {boolean} asking */
  #ask(asking) {
    find(this.#element, ".question", HTMLElement).hidden = !asking;
    this.#button(asking ? "stay" : "close").focus();
  }

  #restore() {
    this.#element.classList.remove("minimised");
    this.#frame.focus();
  }

  /** @param {string} name */
  #button(name) {
    return find(this.#element, `.${name}`, HTMLButtonElement);
  }

  #loaded() {
    this.#element.classList.add("ready");
    this.#sizes.observe(this.#frame);
  }

  #resized() {
    const visible = this.#frame.clientHeight > 0 && !document.hidden;
    if (visible !== this.#visible) this.#tell("visibility_changed", { is_visible: visible });
    this.#visible = visible;
    if (visible) this.#tellViewport();
  }

  #tellViewport() {
    const { clientWidth: width, clientHeight: height } = this.#frame;
    this.#tell("viewport_changed", { width, height, is_expanded: true, is_state_stable: true });
  }

  #tellTheme() {
    this.#tell("theme_changed", { theme_params: this.#themes[isDark() ? "dark" : "light"] });
  }

  /**
   * @param {string} eventType
   * @param {object} [eventData]
   */
  #tell(eventType, eventData) {
    this.#frame.contentWindow?.postMessage(JSON.stringify({ eventType, eventData }), this.#origin);
  }

  /** @param {MessageEvent} event */
  #receive({ source, origin, data }) {
    if (source !== this.#frame.contentWindow || origin !== this.#origin) return;
    let request;
    try {
      request = JSON.parse(data);
    } catch {
      return; // Telegram, too, passes over what is not JSON in a string.
    }
    this.#obey(request?.eventType, request?.eventData ?? {});
  }

  /**
   * @param {unknown} type
   * @param {Record<string, unknown>} data
   */
  #obey(type, data) {
    switch (type) {
      case "web_app_ready":
        return this.#loaded();
      case "web_app_expand":
      case "web_app_request_viewport":
        return this.#tellViewport();
      case "web_app_request_theme":
        return this.#tellTheme();
      case "web_app_request_safe_area":
        return this.#tell("safe_area_changed", NO_INSETS);
      case "web_app_request_content_safe_area":
        return this.#tell("content_safe_area_changed", NO_INSETS);
      case "web_app_request_fullscreen":
        return this.#tell("fullscreen_failed", { error: "UNSUPPORTED" });
      case "web_app_setup_back_button":
        this.#button("back").hidden = !data.is_visible;
        return;
      case "web_app_setup_closing_behavior":
        this.#asksBeforeClosing = Boolean(data.need_confirmation);
        return;
      case "web_app_trigger_haptic_feedback":
        return this.#buzz(String(data.impact_style ?? data.notification_type ?? data.type));
      case "web_app_close":
        return this.close();
      case "web_app_open_tg_link":
        return this.#on.link(`https://t.me/${String(data.path_full).replace(/^\//, "")}`);
      case "web_app_switch_inline_query": {
        const types = Array.isArray(data.chat_types) ? data.chat_types : [];
        return this.#on.switchInline(String(data.query ?? ""), chatsOfTypes(types));
      }
    }
  }

  /**
   * A laptop cannot buzz, so the title does.
   * @param {string} style
   */
  #buzz(style) {
    this.#element.dataset.haptic = style;
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    find(this.#element, "h2", HTMLElement).animate({ translate: ["0", "3px", "-3px", "0"] }, BUZZ_MS);
  }
}
