"""The playground's group, its people, and the tabs in which they sit."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import assert_never, get_args

import msgspec

from ..chats import Change, Chat, Message
from ..inline_queries import InlineResult
from ..mini_apps import theme
from ..people import MAX_NAME
from ..shapes import User
from ..taps import Tap
from ..telegram import Call, Telegram
from . import actions, views

NAMES = ("Anna", "Ben", "Cili", "Dario", "Elena", "Feri", "Gina", "Hugo", "Irina", "Jon", "Kata", "Luca")
LANGUAGES = {
    "en": "English",
    "hu": "Magyar",
    "it": "Italiano",
    "es": "Español",
    "ru": "Русский",
    "de": "Deutsch",
    "fr": "Français",
    "pt-br": "Português (Brasil)",
    "uk": "Українська",
    "tr": "Türkçe",
    "id": "Indonesia",
    "fa": "فارسی",
}
RECENT_CALLS = 100
PANES: tuple[actions.Pane, ...] = get_args(actions.Pane)


@dataclass(eq=False)
class Tab:
    person: User
    outbox: asyncio.Queue[bytes] = field(default_factory=asyncio.Queue)
    # The latest inline query, and what it offers.
    asked: actions.Ask | None = None
    results: dict[str, InlineResult] = field(default_factory=dict)

    def tell(self, type: str, **news: object) -> None:
        self.outbox.put_nowait(msgspec.json.encode({"type": type, **news}))


class Room:
    def __init__(self, telegram: Telegram, hint: str) -> None:
        self._telegram = telegram
        self._hint = hint
        self._tabs: list[Tab] = []
        self._people: list[User] = []
        # Each has a private chat with the next or the one before, who may not have come yet.
        self._friends: dict[User, User] = {}
        self._unsubscribe = [telegram.call_ended.subscribe(self._show_call)]
        founder = self._make_person()
        self._group = telegram.add_group("Game night", [founder], admins=[founder])
        self._unsubscribe.append(self._group.subscribe(self._show_change))
        telegram.add_bot(self._group, founder)
        self._tasks = {asyncio.create_task(self._watch_budget())}

    def close(self) -> None:
        for unsubscribe in self._unsubscribe:
            unsubscribe()
        for task in self._tasks:
            task.cancel()

    def open(self, wanted: str) -> Tab:
        """A reloaded tab keeps its person. A new one gets someone who sits in no other tab."""
        seated = [tab.person for tab in self._tabs]
        person = next((person for person in self._people if str(person.id) == wanted), None)
        person = person or next((person for person in self._people if person not in seated), None)
        tab = Tab(person or (self._add_person() if len(self._people) < len(NAMES) else self._people[0]))
        self._tabs.append(tab)
        telegram = self._telegram
        tab.tell(
            "welcome",
            bot={
                "name": telegram.bot.name,
                "username": telegram.bot.username,
                "inline": telegram.inline_mode,
            },
            themes={"light": theme(dark=False), "dark": theme(dark=True)},
            group=self._group.title,
            hint=self._hint,
            languages=LANGUAGES,
            calls=[
                views.call(telegram, call) for call in list(telegram.calls)[-RECENT_CALLS:] if call.status
            ],
        )
        self._show_budget()
        self._seat(tab, tab.person)
        return tab

    def leave(self, tab: Tab) -> None:
        self._tabs.remove(tab)

    def act(self, tab: Tab, request: str) -> None:
        try:
            self._apply(tab, actions.decoder.decode(request))
        except (ValueError, msgspec.DecodeError) as error:
            tab.tell("refused", text=str(error))

    def _apply(self, tab: Tab, action: actions.Action) -> None:
        telegram, person = self._telegram, tab.person
        match action:
            case actions.Add():
                self._seat(tab, self._add_person())
            case actions.Become():
                if (other := telegram.users.get(action.person)) is None or other not in self._people:
                    raise ValueError("There is no such person")
                self._seat(tab, other)
            case actions.Rename():
                if not 1 <= len(action.name.strip()) <= MAX_NAME:
                    raise ValueError(f"A name has 1 to {MAX_NAME} characters")
                person.name = telegram.private_chat(person).title = action.name.strip()
                self._show_people()
            case actions.Speak():
                if action.language not in LANGUAGES:
                    raise ValueError(f"The languages are {', '.join(LANGUAGES)}")
                person.language = action.language
                self._show_people()
            case actions.Say():
                telegram.say(person, self._chat(tab, action.pane), action.text)
            case actions.Follow() if "startapp" in telegram.read_link(action.url):
                url = telegram.open_app_link(
                    person, self._chat(tab, action.pane), action.url, dark=action.dark
                )
                tab.tell("launch", pane=action.pane, url=url)
            case actions.Follow():
                message = telegram.follow(person, action.url, self._group)
                tab.tell("go", pane="group" if message.chat is self._group else "dm")
            case actions.Launch():
                self._launch(tab, action)
            case actions.Press():
                self._press(tab, action)
            case actions.Ask():
                tab.asked = action
                self._spawn(self._show_results(tab, action))
            case actions.Choose():
                if action.result not in tab.results:
                    raise ValueError("That result is no longer offered")
                telegram.post_result(person, self._chat(tab, action.pane), tab.results[action.result])
            case _:
                assert_never(action)

    def _launch(self, tab: Tab, launch: actions.Launch) -> None:
        message = self._chat(tab, launch.pane).message(launch.message)
        if not message or launch.label not in message.labels:
            raise ValueError("That button is gone")
        url = self._telegram.open_app(tab.person, message, launch.label, dark=launch.dark)
        tab.tell("launch", pane=launch.pane, url=url)

    def _press(self, tab: Tab, press: actions.Press) -> None:
        telegram, chat = self._telegram, self._chat(tab, press.pane)
        # A message that was deleted while the tap was on its way is inaccessible, as in Telegram.
        message = chat.message(press.message) or Message(press.message, chat, telegram.bot, 0)
        if telegram.is_stale(message, press.data) or not (chat.has_bot or message.inline_id):
            tab.tell("answer", ticket=press.ticket, mine=False, answer=None)  # An app shows nothing.
        else:
            self._spawn(self._show_answer(tab, telegram.tap(tab.person, message, data=press.data), press))

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _chat(self, tab: Tab, pane: actions.Pane) -> Chat:
        if pane == "pair":
            return self._telegram.pair_chat(tab.person, self._friends[tab.person])
        return self._group if pane == "group" else self._telegram.private_chat(tab.person)

    def _make_person(self) -> User:
        telegram, count = self._telegram, len(self._people)
        if count == len(NAMES):
            raise ValueError(f"The playground has room for {len(NAMES)} people")
        if count % 2:
            person = self._friends[self._people[-1]]
        else:
            person, friend = telegram.add_user(NAMES[count]), telegram.add_user(NAMES[count + 1])
            self._friends |= {person: friend, friend: person}
            self._unsubscribe.append(telegram.pair_chat(person, friend).subscribe(self._show_change))
        self._people.append(person)
        self._unsubscribe.append(telegram.private_chat(person).subscribe(self._show_change))
        return person

    def _add_person(self) -> User:
        person = self._make_person()
        self._telegram.join(person, self._group)
        return person

    def _seat(self, tab: Tab, person: User) -> None:
        tab.person, tab.asked, tab.results = person, None, {}
        self._show_people()
        tab.tell("history", **{pane: views.history(self._chat(tab, pane)) for pane in PANES})

    def _show_people(self) -> None:
        people = [{"id": one.id, "name": one.name, "language": one.language} for one in self._people]
        for tab in self._tabs:
            tab.tell("people", people=people, me=tab.person.id, friend=self._friends[tab.person].name)
        self._show_profile()

    def _show_profile(self) -> None:
        for tab in self._tabs:
            tab.tell("profile", **views.profile(self._telegram, tab.person, self._group))

    def _show_change(self, change: Change) -> None:
        chat, shown = change.message.chat, views.message(change.message)
        for tab in self._tabs:
            for pane in PANES:
                if self._chat(tab, pane) is chat:
                    tab.tell(change.kind, pane=pane, message=shown)

    async def _show_results(self, tab: Tab, ask: actions.Ask) -> None:
        try:
            results = await self._telegram.ask_inline(tab.person, self._chat(tab, ask.pane), ask.query)
        except ValueError as error:
            tab.tell("refused", text=str(error))
            return
        if tab.asked is ask:
            tab.results = {result.id: result for result in results}
            listed = [{"id": one.id, "title": one.title, "description": one.description} for one in results]
            tab.tell("results", pane=ask.pane, query=ask.query, results=listed)

    async def _show_answer(self, tab: Tab, tap: Tap, press: actions.Press) -> None:
        answer = await tap.answered()
        # An answer is private, and the tab may be someone else by now.
        mine = tab.person is tap.user
        tab.tell(
            "answer", ticket=press.ticket, mine=mine, answer=answer._asdict() if answer and mine else None
        )

    def _show_call(self, call: Call) -> None:
        for tab in self._tabs:
            tab.tell("call", call=views.call(self._telegram, call))
        if call.method.startswith("setMy"):
            self._show_profile()
        self._show_budget()

    def _show_budget(self) -> None:
        flood = self._telegram.flood
        for tab in self._tabs:
            tab.tell(
                "budget",
                used=flood.used(self._group),
                limit=flood.limits.group_per_minute,
                waits=flood.waits,
                refusals=flood.refusals,
            )

    async def _watch_budget(self) -> None:
        """The budget comes back with time alone."""
        while True:
            await asyncio.sleep(1)
            self._show_budget()
