/** The lobby's form of house rules. It is built from the server's description, and the server judges it. */

/** @import {MoveFrame, ServerFrame, View} from "./protocol.js" */
/** @import {Connection} from "./socket.js" */

import { element, mark, write } from "./dom.js";
import { openSheet } from "./sheet.js";
import { signed } from "./words.js";

/**
 * @typedef {Record<string, string>} Values A word for each setting.
 *
 * @typedef {object} Control With neither `range` nor `options`, it is a switch between `yes` and `no`.
 * @property {string} field
 * @property {string} name
 * @property {string} label
 * @property {[number, number]} [range]
 * @property {[string, string][]} [options] Each word, with its label.
 * @property {[string, string[]]} [moot_when] It means nothing while that setting has one of those words.
 *
 * @typedef {object} Form
 * @property {string} fingerprint Names the settings in `values`. A save is refused once they have changed.
 * @property {string} title
 * @property {string} note
 * @property {string} save
 * @property {string} start_from
 * @property {[string, string] | null} for_chat The choice that saves for the whole chat, and its label.
 * @property {Values} values
 * @property {[string, string, Values, string][]} presets The word, label, values and gist of each.
 * @property {{title: string, controls: Control[]}[]} sections The rules of a deal.
 * @property {Control[]} table The match's length, its clocks and the language.
 * @property {string} about_languages
 */

const LONGEST_WORD = 32;

export class RulesForm {
  /** @type {Form | null} */
  #form = null;
  /** @type {View | null} */
  #view = null;
  /** @type {Draft | null} */
  #draft = null;

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
    document.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest('[data-action="rules"]')) this.#open();
    });
  }

  /**
   * Returns whether the frame was the answer to a save, and has been shown.
   * @param {ServerFrame} frame
   * @param {MoveFrame} [answered]
   */
  hear(frame, answered) {
    if (frame.type === "texts") this.#form = frame.form ?? null;
    if (frame.type === "view") this.#view = frame.view;
    const draft = this.#draft;
    if (!draft?.isOpen) return false;
    if (!this.#form || frame.type === "refused") draft.close();
    if (frame.type !== "answer" || answered?.act !== "save_rules" || !this.#form) return false;
    if (frame.ok) draft.close();
    // Someone else was quicker. This person's changes go on top of theirs, to be seen before they are saved.
    else if (draft.form.fingerprint !== this.#form.fingerprint) this.#open(draft.edits, frame.text);
    else draft.refuse(frame.text);
    return true;
  }

  /** @param {Values} edits */
  #open(edits = {}, problem = "") {
    const form = this.#form;
    if (!form) return;
    this.#draft = new Draft(form, edits, (choices) => {
      const saving = this.connection.unanswered.some((move) => move.act === "save_rules");
      const move = { act: "save_rules", choices, fingerprint: form.fingerprint };
      if (this.#view && !saving) this.connection.move(move, this.#view);
    });
    this.#draft.refuse(problem);
  }
}

/** The open form, with what has been changed in it and not yet saved. */
class Draft {
  #problem = element("p", "problem");
  #gist = element("p", "gist");
  #forChat = Object.assign(element("input"), { type: "checkbox" });
  /** @type {Row[]} */
  #rows = [];
  /** @type {{node: HTMLDetailsElement, changes: HTMLElement, rows: Row[]}[]} */
  #sections;

  /**
   * @param {Form} form
   * @param {Values} edits
   * @param {(choices: Values) => void} onSave
   */
  constructor(form, edits, onSave) {
    this.form = form;
    this.values = { ...form.values, ...edits };
    this.#sections = form.sections.map(({ title, controls }) => {
      const rows = controls.map((control) => this.#row(control));
      const changes = element("small");
      const summary = element("summary", "", element("span", "", title, changes));
      const body = element("div", "rows", ...rows.map((row) => row.node));
      return { node: element("details", "", summary, body), changes, rows };
    });
    const save = element("button", "save", form.save);
    save.dataset.action = "save_rules";
    mark(this.#problem, "role", "alert");
    this.node = element(
      "form",
      "rules-form",
      form.note && element("p", "note", form.note),
      this.#presets(),
      this.#gist,
      element("div", "", ...this.#sections.map((section) => section.node)),
      element("div", "rows", ...form.table.map((control) => this.#row(control).node)),
      element("p", "gist", form.about_languages),
      form.for_chat && element("label", "row", element("span", "", form.for_chat[1]), this.#forChat),
      element("div", "foot", this.#problem, save),
    );
    this.node.noValidate = true;
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      onSave(this.#choices());
    });
    this.#draw();
    this.close = openSheet(form.title, this.node);
  }

  get isOpen() {
    return this.node.isConnected;
  }

  get edits() {
    return Object.fromEntries(
      Object.entries(this.values).filter(([field, word]) => word !== this.form.values[field]),
    );
  }

  /** @param {string} text */
  refuse(text) {
    write(this.#problem, text);
    const wrong = text && this.#rows.find((row) => !row.node.hidden && !row.input.validity.valid);
    if (!wrong) return;
    wrong.node.closest("details")?.setAttribute("open", "");
    wrong.node.scrollIntoView({ block: "center" });
  }

  #presets() {
    const chips = this.form.presets.map(([word, label, values]) => {
      const radio = Object.assign(element("input"), { type: "radio", name: "preset", value: word });
      radio.checked = word === this.values.preset;
      // A click and not a change, so that tapping the preset in use goes back to its rules.
      radio.addEventListener("click", () => {
        const kept = this.form.table.filter(({ field }) => this.values[field] !== this.#usual[field]);
        const chosen = Object.fromEntries(kept.map(({ field }) => [field, this.values[field]]));
        Object.assign(this.values, values, chosen, { preset: word });
        this.#draw();
      });
      return element("label", "", radio, element("span", "", label));
    });
    return element("fieldset", "presets", element("legend", "", this.form.start_from), ...chips);
  }

  get #preset() {
    return this.form.presets.find(([word]) => word === this.values.preset);
  }

  /** The values of the preset in use. */
  get #usual() {
    return this.#preset?.[2] ?? {};
  }

  /** @param {Control} control */
  #row(control) {
    const row = new Row(control, (word) => {
      this.values[control.field] = word;
      this.#draw();
    });
    this.#rows.push(row);
    return row;
  }

  #draw() {
    write(this.#problem, "");
    for (const row of this.#rows) row.draw(this.values);
    for (const { node, changes, rows } of this.#sections) {
      const shown = rows.filter((row) => !row.node.hidden);
      const changed = shown.filter(({ control: { field } }) => this.values[field] !== this.#usual[field]);
      node.hidden = shown.length === 0;
      for (const row of rows) row.node.classList.toggle("changed", changed.includes(row));
      write(changes, changed.map((row) => row.inWords).join(" · "));
    }
    const asPreset = this.#sections.every(({ changes }) => !changes.textContent);
    // The preset's summary may be untrue of changed rules. It keeps its room, so that no control moves.
    write(this.#gist, this.#preset?.[3] ?? "");
    this.#gist.style.visibility = asPreset ? "" : "hidden";
  }

  /** All that the form shows, so that what is saved is exactly what was seen. */
  #choices() {
    const shown = this.#rows.filter((row) => !row.node.hidden).map((row) => row.control.field);
    const choices = Object.fromEntries(["preset", ...shown].map((field) => [field, this.values[field]]));
    if (this.form.for_chat && this.#forChat.checked) choices[this.form.for_chat[0]] = "";
    return choices;
  }
}

/** One setting. */
class Row {
  /**
   * @param {Control} control
   * @param {(word: string) => void} onChange
   */
  constructor(control, onChange) {
    const { name, label, range, options } = control;
    const input = options ? element("select") : element("input");
    if (input instanceof HTMLSelectElement) {
      for (const [word, text] of options ?? []) input.add(new Option(text, word));
    } else if (range) {
      Object.assign(input, { type: "number", min: range[0], max: range[1], required: true, dir: "ltr" });
      // A phone's numeric pad has no minus sign.
      if (range[0] >= 0) input.inputMode = "numeric";
      input.addEventListener("focus", () => input.select());
    } else {
      input.type = "checkbox";
    }
    input.name = name;
    this.control = control;
    this.input = input;
    this.node = element("label", "row", element("span", "", element("bdi", "", label)), input);
    for (const type of ["input", "change"]) input.addEventListener(type, () => onChange(this.#word));
  }

  /** @returns {HTMLInputElement | null} */
  get #switch() {
    return this.input instanceof HTMLInputElement && this.input.type === "checkbox" ? this.input : null;
  }

  get #word() {
    if (this.#switch) return this.#switch.checked ? "yes" : "no";
    return this.input.value.slice(0, LONGEST_WORD);
  }

  get inWords() {
    const { label, options } = this.control;
    if (this.#switch) return `${label} ${this.#switch.checked ? "✓" : "✗"}`;
    const word = this.#word;
    return `${label}: ${options?.find(([each]) => each === word)?.[1] ?? `\u2066${signed(Number(word))}\u2069`}`;
  }

  /** @param {Values} values */
  draw(values) {
    const { field, moot_when: moot } = this.control;
    this.node.hidden = Boolean(moot?.[1].includes(values[moot[0]]));
    if (this.#switch) this.#switch.checked = values[field] === "yes";
    // Setting it again would wipe out a number that is half typed, such as a lone minus sign.
    else if (this.#word !== values[field]) this.input.value = values[field];
  }
}
