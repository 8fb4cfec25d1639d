// A message's text and entities as DOM. Offsets count UTF-16 units, as JavaScript's strings do.
import { el, legible } from "./dom.js";
import { foldedQuote } from "./quote.js";

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
};
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

/** `on` has `command(text)` and `link(url)`, for what can be clicked. */
export function richText(text, entities, on) {
  // Of two entities with one span, a block must be the outer one.
  const block = ({ type }) => Number(/blockquote$|^pre$/.test(type));
  const waiting = [...entities].sort((a, b) => a.offset - b.offset || b.length - a.length || block(b) - block(a));

  function between(start, end) {
    const nodes = [];
    let at = start;
    while (waiting.length && waiting[0].offset < end) {
      const entity = waiting.shift();
      const from = Math.max(at, entity.offset);
      const to = Math.min(end, entity.offset + entity.length);
      const element = wrapper(entity, text.slice(from, to), on);
      if (!element.hasChildNodes()) element.append(...between(from, to));
      nodes.push(...legible(text.slice(at, from)), element);
      // A block ends its own line.
      at = element.matches("blockquote, pre") && to < end && text[to] === "\n" ? to + 1 : to;
    }
    return [...nodes, ...legible(text.slice(at, end))];
  }

  return between(0, text.length);
}

function wrapper(entity, content, on) {
  switch (entity.type) {
    case "bot_command":
      return anchor("#", () => on.command(content));
    case "url":
    case "text_link": {
      const url = entity.url ?? (content.includes("://") ? content : `https://${content}`);
      return anchor(url, () => on.link(url));
    }
    case "mention":
    case "text_mention":
      return el("span", { className: "mention" });
    case "spoiler":
      return el("span", { className: "spoiler", tabIndex: 0 });
    case "date_time":
      return moment(entity);
    case "expandable_blockquote":
      return foldedQuote();
    default:
      return el(TAGS[entity.type] ?? "span");
  }
}

function anchor(href, act) {
  const onclick = (event) => {
    event.preventDefault();
    act();
  };
  return el("a", { href, onclick });
}

function moment({ unix_time: unix, date_time_format: format }) {
  // A countdown is not news for a screen reader.
  const time = el("time", { dateTime: new Date(unix * 1000).toISOString(), ariaLive: "off" });
  time.dataset.format = format;
  if (format) showTime(time);
  return time;
}

function showTime(time) {
  const { format } = time.dataset;
  const date = new Date(time.dateTime);
  const { language } = document.body.dataset;
  if (format === "r") {
    const seconds = Math.round((date - Date.now()) / 1000);
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS.at(-1);
    time.textContent = new Intl.RelativeTimeFormat(language).format(Math.trunc(seconds / size), unit);
    return;
  }
  time.textContent = date.toLocaleString(language, {
    ...(/w/.test(format) && { weekday: "long" }),
    ...(/d/i.test(format) && { day: "numeric", month: /D/.test(format) ? "long" : "numeric", year: "numeric" }),
    ...(/t/i.test(format) && { hour: "numeric", minute: "numeric" }),
    ...(/T/.test(format) && { second: "numeric" }),
  });
}

setInterval(() => document.querySelectorAll('time[data-format="r"]').forEach(showTime), 1000);
