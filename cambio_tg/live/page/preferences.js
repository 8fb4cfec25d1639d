/** A switch that this device remembers, such as the sound. */

export class Preference {
  /**
   * A browser may deny storage to a page in a frame. The choice then lasts as long as the page.
   * @param {string} name
   * @param {boolean} usual
   */
  constructor(name, usual) {
    this.name = name;
    this.value = usual;
    try {
      this.value = (localStorage.getItem(name) ?? String(usual)) === "true";
    } catch {}
  }

  toggle() {
    this.value = !this.value;
    try {
      localStorage.setItem(this.name, String(this.value));
    } catch {}
  }
}
