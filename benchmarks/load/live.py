"""Tables where everyone is live: many on real workers, and one in virtual time for its pace."""

import asyncio
import math
import random
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import msgspec

from cambio_tg.live.files import read_page
from cambio_tg.live.reactions import SIGNS
from cambio_tg.live.texts import page_texts
from cambio_tg.sandbox import Telegram
from cambio_tg.words import LANGUAGES, words
from tests.harness import virtual_time
from tests.harness.live_club import live_club
from tests.harness.live_players import LivePlayer
from tests.harness.pace import LATENCY, QUICK
from tests.harness.phones import Phone, over_websocket, start_parameter
from tests.harness.players import NAMES, Style
from tests.harness.reading import JOIN

from .figures import LivePace, Load, PageSize
from .gauges import tell
from .play import SEATS, hosted, note_trouble, staggered

Frame = dict[str, Any]

# The moves that always show at once, and the event that shows each. A right slap waits for its rivals.
_SHOWN_BY = {"draw": "drew", "swap": "swapped", "discard": "discarded", "give": "gave"}
_LOST_AFTER = 10


@dataclass
class _Awaited:
    id: str
    sent: float
    phones: set[Phone] = field(default_factory=set)


class FrameWatch:
    """Times a move from when its phone sends it until the last of the other phones has its event."""

    def __init__(self) -> None:
        self.running, self.taps, self.reactions = False, 0, 0
        self.waits: list[float] = []
        self._awaited: dict[tuple[int, int, str], _Awaited] = {}  # by table, seat and kind of event

    def follow(self, table: int, phones: list[Phone]) -> None:
        for phone in phones:
            phone.sent.subscribe(partial(self._sent, table, phone, {*phones} - {phone}))
            phone.received.subscribe(partial(self._received, table, phone))

    def collect(self) -> None:
        lost = [key for key, each in self._awaited.items() if each.sent < time.monotonic() - _LOST_AFTER]
        for key in lost:
            del self._awaited[key]
            self.waits.append(math.inf)

    async def stop(self) -> None:
        self.running = False
        while self._awaited:
            await asyncio.sleep(0.1)
            self.collect()

    def enter(self, load: Load) -> None:
        load.answers = self.waits

    def _sent(self, table: int, phone: Phone, others: set[Phone], frame: Frame) -> None:
        if self.running and frame["type"] == "move":
            self.taps += 1
            if kind := _SHOWN_BY.get(frame["act"]):
                awaited = _Awaited(frame["id"], time.monotonic(), set(others))
                self._awaited.setdefault((table, phone.view["me"], kind), awaited)

    def _received(self, table: int, phone: Phone, frame: Frame) -> None:
        self.reactions += self.running and frame["type"] == "reaction"
        if frame["type"] == "answer" and not frame["ok"]:
            self._awaited = {key: each for key, each in self._awaited.items() if each.id != frame["id"]}
        for event in frame.get("events", ()):
            key = table, event["seat"], event["kind"]
            if awaited := self._awaited.get(key):
                awaited.phones.discard(phone)
                if not awaited.phones:
                    self.waits.append(time.monotonic() - self._awaited.pop(key).sent)


class LiveParty:
    """Four people who open a lobby in their group, and then play only at the live table.

    At each discard the next seat sends a reaction, which makes one a turn.
    """

    def __init__(
        self, tg: Telegram, connect: Callable[[int], Any], style: Style, seed: int, watch: FrameWatch
    ) -> None:
        self.players: list[LivePlayer] = []
        self._tg, self._connect, self._style, self._seed, self._watch = tg, connect, style, seed, watch

    async def play(self) -> None:
        tg, users = self._tg, [self._tg.add_user(name) for name in NAMES[:SEATS]]
        chat = tg.add_group(f"Table {self._seed}", users)
        for user in users:
            tg.say(user, tg.private_chat(user), "/start")
        tg.add_bot(chat, by=users[0])
        tg.say(users[0], chat, "/cambio")
        start = start_parameter(await chat.wait_for(lambda message: JOIN in message.labels))
        phones = [
            Phone(self._connect(seat), tg.launch_data(user, start_param=start), start, keep=False)
            for seat, user in enumerate(users)
        ]
        self._watch.follow(self._seed, phones)
        # The first deal is cut short at random, so that tables are soon spread over every stage of a deal.
        brief = replace(self._style, laps=random.Random(self._seed).uniform(0, self._style.laps))
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            for seat, phone in enumerate(phones):
                await stack.enter_async_context(phone)
                self.players.append(LivePlayer(phone, brief, seed=self._seed * SEATS + seat, seats=SEATS))
                group.create_task(self.players[-1].play())
                group.create_task(_react_to_the_seat_before(phone))
            await phones[0].until(lambda view: view["count"], within=None)
            for player in self.players:
                player.style = self._style

    @property
    def turns(self) -> int:
        return sum(player.done["draw"] for player in self.players)


async def _react_to_the_seat_before(phone: Phone) -> None:
    discards: asyncio.Queue[Frame] = asyncio.Queue()

    def note(frame: Frame) -> None:
        for event in frame.get("events", ()):
            if event["kind"] == "discarded" and (event["seat"] + 1) % SEATS == phone.view["me"]:
                discards.put_nowait(event)

    phone.received.subscribe(note)
    while await discards.get():
        await phone.send({"type": "react", "sign": SIGNS[0]})


async def measure_live(tables: int, workers: int, pace: float, warm_up: float, seconds: float) -> Load:
    """With several workers, each table has seats on all of them."""
    tell(f"{tables} live tables at a pace of {pace:g} s, workers: {workers}. Warming up for {warm_up:.0f} s")
    load, watch = Load(tables, pace), FrameWatch()
    async with hosted(workers) as (rig, _, gauges):

        def connect(seat: int) -> Any:
            return over_websocket(lambda: rig.workers[seat % workers].url)

        parties = [LiveParty(rig.tg, connect, Style(pace=pace), seed, watch) for seed in range(tables)]
        async with staggered([party.play for party in parties], warm_up):
            await gauges.measure(load, seconds, watch)
            tell(f"The phones were shown {watch.reactions} reactions")
            phones = [player.phone for party in parties for player in party.players]
            counts = {
                "sockets were lost": sum(len(phone.hangups) for phone in phones),
                "runs showed no reaction": int(not watch.reactions),
                "tables never played": sum(not party.turns for party in parties),
            }
            note_trouble(load, rig, counts)
    return load


async def live_pace(minutes: float) -> LivePace:
    """Every call to Telegram counts, from the first turn on: the counts' and the rematches' too."""
    async with live_club() as here:
        tg = here.tg
        tg.faults.latency = LATENCY
        party = LiveParty(tg, partial(here.connect, delay=LATENCY), QUICK, 1, FrameWatch())
        async with staggered([party.play], warm_up=30):
            turns, calls = party.turns, tg.totals.total()
            await asyncio.sleep(minutes * 60)
            return LivePace((party.turns - turns) / minutes, (tg.totals.total() - calls) / minutes)


async def page_size() -> PageSize:
    """The files of a first opening, and the longest language's texts, which come over the socket."""
    page = read_page()
    named = [file for name, file in page.others.items() if f'/{name}"'.encode() in page.html.plain]
    served = [len(file.gzipped) for file in (page.html, *named)]
    texts = max(len(msgspec.json.encode(page_texts(words(language)))) for language in LANGUAGES)
    return PageSize(sum(served), texts)


def measure_live_pace(minutes: float) -> LivePace:
    tell(f"Four quick live players, for {minutes:g} min of virtual time")
    return virtual_time.run(live_pace(minutes))
