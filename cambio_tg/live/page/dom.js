/** Building elements. A string is always put in as text, so a name can never become markup. */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {{x: number, y: number, w: number, h: number}} Box */

const SVG = "http://www.w3.org/2000/svg";
const SMALLEST_FONT = 12;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function element(tag, classes = "", ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...present(children));
  return node;
}

/**
 * A number whose sign stays on its left, also where text runs from the right.
 * @param {string} text
 */
export function figure(text) {
  return Object.assign(element("span", "", text), { dir: "ltr" });
}

/**
 * @template T
 * @param {(T | null | undefined | false | "")[]} items
 */
export function present(items) {
  return /** @type {T[]} */ (items.filter(Boolean));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Element[]} children
 */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * One of the drawings in index.html.
 * @param {string} id
 * @param {string} classes
 */
export function symbol(id, classes) {
  return shape("svg", { class: classes, "aria-hidden": "true" }, shape("use", { href: `#${id}` }));
}

/**
 * Set an attribute, or remove it for null, undefined and false.
 * @param {Element} node
 * @param {string} name
 * @param {string | boolean | null | undefined} value
 */
export function mark(node, name, value) {
  if (value == null || value === false) node.removeAttribute(name);
  else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}

/**
 * Change a text only if it differs, or a screen reader would say it again. Returns whether it did.
 * @param {Element} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent === text) return false;
  node.textContent = text;
  return true;
}

/**
 * Make these the children, without touching those that stay, so that none loses the focus or a finger.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/**
 * The map's value for the key, which is made on first use.
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key
 * @param {() => Value} make
 */
export function kept(map, key, make) {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

/**
 * @param {HTMLElement} node
 * @param {Box} box
 */
export function put(node, { x, y, w, h }) {
  for (const [name, value] of Object.entries({ x, y, w, h }))
    node.style.setProperty(`--${name}`, `${value}px`);
}

/**
 * Make the type smaller until the text fits its box: some languages need half as much room again.
 * @param {HTMLElement} node
 */
export function shrinkToFit(node) {
  node.style.fontSize = "";
  let size = Number.parseFloat(getComputedStyle(node).fontSize);
  const spills = () => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth;
  while (size > SMALLEST_FONT && spills()) node.style.fontSize = `${--size}px`;
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether things may move: the page is seen, by someone who has not asked for less motion. */
export function lively() {
  return !stillness.matches && !document.hidden;
}
