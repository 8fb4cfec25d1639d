// Joins the page to the server: what it is told goes to the screen, and what the person does goes back.
import { dismiss, popup, toast } from "./answers.js";
import { $, avatar, el } from "./dom.js";
import { InlineResults } from "./inline.js";
import { isDark, MiniApp } from "./mini-app.js";
import { Pane } from "./pane.js";
import { showBudget, showCall, showCalls } from "./panel.js";
import { chatsFor, pickChat } from "./picker.js";

const tabs = [...$("#tabs").children];
const presses = new Map();
const inline = {};
let socket, bot, groupTitle, me, friendName, themes, miniApp;
let lastTicket = 0;

function send(type, fields = {}) {
  const open = socket.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify({ type, ...fields }));
  return open;
}

function openLink(url, pane) {
  const { protocol, hostname, pathname } = new URL(url);
  if (hostname === "t.me" && pathname.toLowerCase() === `/${bot.username.toLowerCase()}`) {
    send("follow", { url, pane, dark: isDark() });
  } else if (hostname === "t.me" && pathname.startsWith("/c/")) show("group");
  else if (protocol.startsWith("http")) open(url, "_blank", "noopener");
}

/** Types an inline query: in `pane`, or if there are `chats` to pick from, in the one that is picked. */
async function switchInline(pane, query, chats) {
  const titles = { pair: friendName, group: groupTitle, dm: bot.name };
  const picked = chats.length ? await pickChat(chats.map((name) => [name, titles[name]])) : pane;
  if (!picked) return;
  miniApp?.close();
  show(picked);
  if (picked === "dm") showStarted(true);
  inline[picked].type(query);
}

function makePane(pane) {
  const root = $(`#${pane}`);
  const say = (text) => send("say", { pane, text });
  const made = new Pane(root, {
    say,
    link: (url) => openLink(url, pane),
    command: (text) => say(pane === "dm" || text.includes("@") ? text : `${text}@${bot.username}`),
    press(message, key, { url, callback_data: data, ...spec }) {
      if (url) return openLink(url, pane);
      if (spec.web_app) return send("launch", { pane, message, label: spec.text, dark: isDark() });
      if (!data) return switchInline(pane, ...chatsFor(spec));
      if (!send("press", { pane, message, data, ticket: ++lastTicket })) return;
      presses.set(lastTicket, { root, key });
      key.ariaBusy = "true";
      root.classList.add("tapped");
    },
  });
  inline[pane] = new InlineResults(root, {
    ask: (query) => send("ask", { pane, query }),
    choose: (result) => send("choose", { pane, result }),
  });
  return made;
}

const panes = { group: makePane("group"), dm: makePane("dm"), pair: makePane("pair") };

/** At a phone's width one thing is shown at a time. A wider page has the group or the friend on its left. */
function show(name) {
  document.body.dataset.shown = name;
  if (name === "group" || name === "pair") document.body.dataset.left = name;
  sessionStorage.setItem("shown", name);
  for (const tab of tabs) {
    tab.ariaCurrent = String(tab.dataset.show === name);
    if (tab.dataset.show === name) tab.classList.remove("unread");
  }
}

function markUnread(pane) {
  $(`[data-show=${pane}]`).classList.toggle("unread", document.body.dataset.shown !== pane);
}

function showStarted(started) {
  const start = $("#dm .start");
  const hadFocus = document.activeElement === start;
  start.hidden = started;
  panes.dm.composer.form.hidden = !started;
  if (hadFocus && started && start.dataset.byKey) panes.dm.composer.input.focus();
}

function showPeople(people) {
  const list = $("#people");
  while (list.children.length > people.length) list.lastChild.remove();
  people.forEach((person, index) => {
    const chip = list.children[index] ?? list.appendChild(el("button", { className: "chip person" }));
    chip.replaceChildren(avatar(person), el("bdi", {}, person.name));
    chip.ariaLabel = chip.title = person.name;
    chip.ariaPressed = String(person === me);
    chip.onclick = () => person === me || send("become", { person: person.id });
  });
  $("[aria-pressed=true]", list).scrollIntoView({ inline: "nearest", block: "nearest" });
}

const news = {
  welcome({ hint, languages, calls, ...names }) {
    ({ bot, group: groupTitle, themes } = names);
    const onclick = () => send("say", { pane: "group", text: hint });
    panes.group.intro.replaceChildren(
      el("button", { className: "hint", onclick }, "Send ", el("b", {}, hint), " to begin"),
    );
    panes.group.composer.input.placeholder = `Message, or ${hint}`;
    panes.dm.composer.input.placeholder = "Message";
    panes.pair.composer.input.placeholder = bot.inline ? `Message, or @${bot.username}` : "Message";
    for (const results of Object.values(inline)) results.bot = bot.inline ? bot.username : null;
    const typeName = { className: "hint", hidden: !bot.inline, onclick: () => inline.pair.type("") };
    panes.pair.intro.replaceChildren(el("button", typeName, "Type ", el("b", {}, `@${bot.username}`), " to begin"));
    $("#language").replaceChildren(...Object.entries(languages).map(([code, name]) => new Option(name, code)));
    showCalls(calls);
  },
  people({ people, me: id, friend }) {
    me = people.find((person) => person.id === id);
    sessionStorage.setItem("person", id);
    document.title = `${me.name} · ${bot.name} playground`;
    document.body.dataset.language = $("#language").value = me.language;
    panes.group.name(groupTitle, `${people.length + 1} members`);
    panes.dm.name(bot.name, `bot · private chat with ${me.name}`);
    friendName = friend;
    panes.pair.name(friend, `private chat with ${me.name}, without the bot`);
    $("#group .other").textContent = `Chat with ${friend}`;
    $("#pair .other").textContent = "Back to the group";
    showPeople(people);
  },
  profile({ description, menus }) {
    panes.group.composer.commands = menus.group;
    panes.dm.composer.commands = menus.dm;
    const about = description || "Press Start to let the bot write to you.";
    panes.dm.intro.replaceChildren(
      el("div", { className: "about" }, el("b", {}, "What can this bot do?"), el("p", {}, about)),
    );
  },
  history({ group, dm, pair }) {
    dismiss();
    miniApp?.close();
    panes.pair.reset(pair, me.id);
    panes.group.reset(group, me.id);
    panes.dm.reset(dm, me.id);
    $("[data-show=dm]").classList.remove("unread");
    showStarted(dm.length > 0);
  },
  sent({ pane, message }) {
    panes[pane].sent(message);
    markUnread(pane);
    if (pane === "dm") showStarted(true);
  },
  edited({ pane, message }) {
    panes[pane].edited(message);
    markUnread(pane);
  },
  deleted: ({ pane, message }) => panes[pane].deleted(message),
  answer({ ticket, mine, answer }) {
    const { root, key } = presses.get(ticket);
    presses.delete(ticket);
    key.ariaBusy = null;
    if (!mine) return;
    if (!answer) toast(root, "The bot did not answer.");
    else if (answer.text && answer.alert) popup(root, bot.name, answer.text);
    else if (answer.text) toast(root, answer.text);
    else if (answer.url) send("follow", { url: answer.url });
  },
  go({ pane }) {
    miniApp?.minimise();
    show(pane);
    panes[pane].focus.expect(null);
  },
  launch({ pane, url }) {
    if (miniApp?.raise()) return show(miniApp.pane);
    miniApp = new MiniApp(panes[pane].root, url, bot.name, themes, {
      link: (link) => openLink(link, pane),
      switchInline: (query, chats) => switchInline(pane, query, chats),
    });
  },
  results: ({ pane, query, results }) => inline[pane].show(query, results),
  refused: ({ text }) => toast($("main"), text),
  call: ({ call }) => showCall(call),
  budget: showBudget,
};

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket?person=${sessionStorage.getItem("person") ?? ""}`);
  socket.onopen = () => ($("#offline").hidden = true);
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    news[event.type](event);
  };
  socket.onclose = () => {
    $("#offline").hidden = false;
    setTimeout(connect, 1000);
  };
}

for (const tab of tabs) tab.onclick = () => show(tab.dataset.show);
$("#group .other").onclick = () => show("pair");
$("#pair .other").onclick = () => show("group");
$("#add").onclick = () => send("add");
$("#language").onchange = ({ target }) => send("speak", { language: target.value });
$("#dm .start").onclick = ({ target, detail }) => {
  // Only someone at a keyboard wants the focus next: on a phone it would raise the keys.
  target.dataset.byKey = detail ? "" : "yes";
  send("say", { pane: "dm", text: "/start" });
};
$("#panel-toggle").onclick = ({ currentTarget }) => {
  currentTarget.ariaExpanded = String(document.body.classList.toggle("with-panel"));
};
$("#rename").onclick = () => {
  $("#name").value = me.name;
  $("#naming").showModal();
  $("#name").select();
};
$("#naming [type=button]").onclick = () => $("#naming").close();
$("#naming form").onsubmit = () => void send("rename", { name: $("#name").value });

show(sessionStorage.getItem("shown") ?? "group");
connect();
if (matchMedia("(pointer: fine)").matches) panes.group.composer.input.focus();
