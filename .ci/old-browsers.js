/**
 * Lists what the live table's page uses that its oldest browsers lack, by MDN's browser-compat-data, and
 * fails if there is anything. Usage: node .ci/old-browsers.js <the page's folder>
 *
 * It reads names and knows no types. So a member counts as missing when no interface has a member of that
 * name in those browsers. A member that is followed by `?.` is optional, and may be missing.
 */

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { parse as parseScript } from "acorn";
import { fullAncestor } from "acorn-walk";
import { parse as parseStyles, walk } from "css-tree";

const { api, css, html, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

const OLDEST = { safari_ios: 15.0, webview_android: 90 };
/** A browser that lacks one of these skips it, and the page still works. */
const ORNAMENTS = new Set([
  "focus-visible", // Safari then draws its own ring.
  "forced-colors", // iOS has no such mode.
  "forced-color-adjust",
  "cursor", // A phone has none.
  "accent-color",
  "overscroll-behavior",
  "text-wrap",
  "text-size-adjust", // These two also stand there with their prefix.
  "user-select",
  "-webkit-text-size-adjust",
  "-webkit-user-select",
  "-webkit-tap-highlight-color",
]);

/** Whether a feature of the data is missing from one of the oldest browsers. An unknown name is not. */
function lacking(feature) {
  const support = feature?.__compat?.support;
  const has = ([browser, version]) =>
    [support[browser]].flat().some(({ version_added: from, version_removed: until, ...how }) => {
      const plain = !how.flags && !how.prefix && !how.alternative_name;
      return plain && number(from) <= version && !(number(until) <= version);
    });
  return Boolean(support) && !Object.entries(OLDEST).every(has);
}

const number = (version) => Number.parseFloat(String(version).replace("≤", ""));

const owners = { ...api, ...javascript.builtins };
/** By a member's name, its entry in every interface that has one. */
const members = new Map();
for (const [name, feature] of Object.values(owners).flatMap(Object.entries)) {
  const plain = name.replace(/_static$/, "");
  members.set(plain, [...(members.get(plain) ?? []), feature]);
}

/** `source` is all of the page's scripts, where its own fields and methods are declared. */
function* scriptFaults(text, name, source) {
  // guard.js has to run in the browsers that cannot read the rest.
  const options = name === "guard.js" ? { ecmaVersion: 5 } : { ecmaVersion: 2022, sourceType: "module" };
  const found = [];
  const declared = (word) => new RegExp(`(const|let|function|class) ${word}\\b`).test(source);
  const method = (word) => new RegExp(`^ +(get )?${word}\\(.*{$|[ .]${word} = `, "m").test(source);
  const field = (word) => new RegExp(`[ {,[.]${word}(\\??:|\\]| = )|@property .*} ${word}\\b`).test(source);

  fullAncestor(parseScript(text, options), (node, _, ancestors) => {
    const parent = ancestors[ancestors.length - 2];
    if (node.type === "StaticBlock") found.push("a static block");
    if (node.operator === "in" && node.left.type === "PrivateIdentifier") found.push("#field in");
    if (node.regex && /\(\?<[=!]/.test(node.regex.pattern)) found.push("a lookbehind");
    if (node.type === "Identifier" && !declared(node.name) && !field(node.name)) {
      if (lacking(owners[node.name] ?? api.Window[node.name])) found.push(node.name);
    }
    const tag = node.type === "CallExpression" && node.callee.name === "element" && node.arguments[0].value;
    if (tag && lacking(html.elements[tag])) found.push(`<${tag}>`);
    if (node.type !== "MemberExpression" || node.computed || node.property.type !== "Identifier") return;
    if (parent.optional && (parent.object === node || parent.callee === node)) return;
    const word = node.property.name;
    const exact = owners[node.object.name]?.[`${word}_static`] ?? owners[node.object.name]?.[word];
    const ours = method(word) || (parent.callee !== node && field(word));
    if (exact ? lacking(exact) : !ours && members.get(word)?.every(lacking)) found.push(`.${word}`);
  });
  yield* found;
}

/** By its name, each function of CSS. Some stand a level deeper in the data, such as `color-mix`. */
const functions = Object.assign({}, ...Object.values(css.types), css.types);

function* styleFaults(text) {
  const found = [];
  const check = (name, feature) => lacking(feature) && !ORNAMENTS.has(name) && found.push(name);
  walk(parseStyles(text, { parseCustomProperty: true }), function (node) {
    const property = this.declaration?.property;
    if (ORNAMENTS.has(property)) return;
    if (node.type === "Declaration") check(node.property, css.properties[node.property]);
    if (node.type === "Identifier") check(`${property}: ${node.name}`, css.properties[property]?.[node.name]);
    if (node.type === "Function") check(`${node.name}()`, functions[node.name]);
    if (node.type.startsWith("Pseudo")) check(node.name, css.selectors[node.name]);
    if (node.type === "Atrule") check(`@${node.name}`, css["at-rules"][node.name]);
    if (node.type === "Feature") check(node.name, css["at-rules"].media[node.name]);
    if (node.type === "FeatureRange") found.push("a range in a media query");
    if (node.type === "Dimension" && /^([dsl]v|cq|r?lh$)/.test(node.unit)) found.push(node.unit);
    // The parser keeps as raw text what it cannot read, and a nested rule is among that.
    if (node.type === "NestingSelector" || (node.type === "Raw" && node.value.includes("{")))
      found.push("nesting");
  });
  yield* found;
}

function* markupFaults(text) {
  for (const [, tag] of text.matchAll(/<([a-z]+)/g)) if (lacking(html.elements[tag])) yield `<${tag}>`;
  for (const [, name] of text.matchAll(/ ([a-z]+)(?==|>)/g))
    if (lacking(html.global_attributes[name])) yield name;
}

const folder = process.argv[2];
const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
const scripts = files.flatMap(([name, text]) => (extname(name) === ".js" ? [text] : [])).join("\n");
const checks = { ".js": scriptFaults, ".css": styleFaults, ".html": markupFaults };
for (const [name, text] of files) {
  for (const fault of new Set(checks[extname(name)]?.(text, name, scripts))) {
    console.error(`${name}: ${fault} is not in both iOS 15.0 and WebView 90`);
    process.exitCode = 1;
  }
}
