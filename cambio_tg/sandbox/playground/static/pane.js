// One chat on the screen: its messages, and where it is scrolled to.
import { Composer } from "./composer.js";
import { $, initial } from "./dom.js";
import { ReplyFocus } from "./focus.js";
import { keepingFocus, newestKeyboard } from "./keyboard.js";
import { messageElement, showMessage } from "./message.js";

const NEAR_THE_END = 40;
const LONGEST_PRESS = 1500;

export class Pane {
  #elements = new Map();
  #me = null;
  #following = true;
  #held = null;
  #release = 0;

  constructor(root, on) {
    this.root = root;
    this.on = on;
    root.append($("#pane").content.cloneNode(true));
    this.log = $(".log", root);
    this.scroll = $(".scroll", root);
    this.intro = $(".intro", root);
    this.composer = new Composer(root, {
      ...on,
      up: () => newestKeyboard(this.log)?.lastChild.firstChild.focus(),
    });
    this.focus = new ReplyFocus(this.log, this.composer.input);
    this.log.addEventListener("keydown", ({ key }) => key === "Escape" && this.composer.input.focus());
    this.#followTheEnd();
    this.#holdStillWhilePressed();
  }

  name(title, subtitle) {
    $("header .avatar", this.root).textContent = initial(title);
    $("header h2", this.root).textContent = title;
    $("header p", this.root).textContent = subtitle;
  }

  reset(messages, me) {
    this.#change(() => {
      this.#me = me;
      this.#following = true;
      this.#elements.clear();
      this.log.replaceChildren();
      messages.forEach((message) => this.#append(message));
    });
  }

  sent(message) {
    this.#change(() => {
      this.#append(message);
      if (message.sender.id === this.#me) this.#following = true;
    });
    if (message.sender.bot) this.#change(() => this.focus.arrived(this.#elements.get(message.id)));
  }

  edited(message) {
    this.#change(() => {
      const element = this.#elements.get(message.id);
      if (element) showMessage(element, message, this.on);
    });
  }

  deleted({ id }) {
    this.#change(() => {
      this.#elements.get(id)?.remove();
      this.#elements.delete(id);
    });
  }

  #append(message) {
    const element = messageElement(message, this.#me, this.on);
    this.#elements.set(message.id, element);
    this.log.append(element);
  }

  #change(change) {
    if (this.#held) return void this.#held.push(change);
    keepingFocus(this.log, change, () => this.composer.input.focus());
    for (const element of this.log.children) {
      element.classList.toggle("sequel", element.dataset.sender === element.previousSibling?.dataset.sender);
    }
    this.#settle();
  }

  #settle() {
    if (this.#following) this.scroll.scrollTop = this.scroll.scrollHeight;
    $(".latest", this.root).hidden = this.#following;
  }

  /** The chat grows upwards from its end, so the last keyboard stays put while its text changes. */
  #followTheEnd() {
    const { scroll } = this;
    let top = 0;
    scroll.addEventListener("scroll", () => {
      const atEnd = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < NEAR_THE_END;
      if (atEnd || scroll.scrollTop < top) this.#following = atEnd;
      top = scroll.scrollTop;
      $(".latest", this.root).hidden = this.#following;
    });
    const sizes = new ResizeObserver(() => this.#settle());
    sizes.observe(scroll);
    sizes.observe(this.log);
    $(".latest", this.root).onclick = () => {
      this.#following = true;
      this.#settle();
    };
  }

  /** Between a finger's down and up, changes wait: the tap lands on the button that the person saw. */
  #holdStillWhilePressed() {
    const release = () => {
      const changes = this.#held ?? [];
      this.#held = null;
      changes.forEach((change) => this.#change(change));
    };
    const releaseIn = (delay) => {
      clearTimeout(this.#release);
      this.#release = setTimeout(release, delay);
    };
    this.log.addEventListener("pointerdown", ({ target }) => {
      if (!target.closest(".key, a")) return;
      this.#held ??= [];
      releaseIn(LONGEST_PRESS);
    });
    addEventListener("click", release);
    addEventListener("pointercancel", release);
    // A touch's click comes a moment after the finger lifts, and after a drag none comes.
    addEventListener("pointerup", () => this.#held && releaseIn(100));
  }
}
