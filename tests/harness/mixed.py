"""A party that a referee can judge, since a witness watches its table live.

Besides chat players it may have live players, computers, house rules, or someone who comes and goes.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from cambio_tg.match.house import CHOICES, NUMBERS, value_of, word_for
from cambio_tg.sandbox import Chat, Telegram, User
from cambio_tg.sandbox.chats import Signal
from cambio_tg.words.marks import BADGES

from . import account, moves
from .account import Json, LiveMove, Sighting
from .house_rules import HouseRules
from .live_players import LivePlayer
from .phones import Hangup, Phone, start_parameter
from .players import PATIENCE, Party, Player, Style
from .reading import ADD_COMPUTER, JOIN, LEAVE, Kind, Screen

_LEAVES, _TAKES = 0.15, 0.2


@dataclass(frozen=True)
class Company:
    """Of the `people`, the last `live` ones play at the live table, or else the last one may wander off."""

    people: int
    live: int = 0
    computers: int = 0
    wanders: bool = False
    house: HouseRules = field(default_factory=HouseRules)


class StubbornPhone(Phone):
    """It is opened again after a refusal, which a failed getChatMember can cause, and tells of each move."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, keep=False)
        self.moved: Signal[LiveMove] = Signal()
        self.form: Json | None = None

    async def move(self, act: str, view: Json | None = None, **fields: Any) -> Json:
        view = view or self.view
        made = LiveMove(
            "" if view["me"] is None else BADGES[view["me"]],
            act,
            (view["match"], view["number"]),
            (view["deal"] or {}).get("race", ""),
            account.slot(*fields["place"]) if fields.get("place") else "",
            time.time(),
        )
        self.moved.emit(made)
        answer = await super().move(act, view, **fields)
        view = self.view
        made.answered, made.ok, made.text = time.time(), answer["ok"], answer["text"]
        made.drawn = account.face((view["deal"] or {}).get("drawn"))
        made.looks = {account.slot(*look["place"]): account.face(look["card"]) for look in view["looks"]}
        return answer

    def abandon(self) -> None:
        """Drops the socket, from outside the task that reads it."""
        self._tasks = [task for task in self._tasks if not task.done() or task.exception()]
        self._tasks.append(asyncio.create_task(self.drop()))

    async def _take(self, frame: Json) -> None:
        if frame["type"] == "refused":
            raise Hangup
        if frame["type"] == "texts":
            self.form = frame["form"]
        await super()._take(frame)


class Witness(StubbornPhone):
    """It misses as little as it can. A worker remembers a refusal, so it comes back as another member."""

    def __init__(self, connect: Any, launches: list[str], start: str) -> None:
        super().__init__(connect, launches[0], start)
        self.saw: Signal[Sighting] = Signal()
        self._launches, self._in_touch_at = cycle(launches), time.time()

    async def _take(self, frame: Json) -> None:
        since, reconnected, now = self.version, not self.online, time.time()
        if frame["type"] == "refused":
            self.launch = next(self._launches)
        await super()._take(frame)
        # Events wait while a discard is covered, so it asks again from the last that it was sent.
        if since is not None and not frame.get("events"):
            self.version = since
        if frame["type"] == "view":
            away = now - self._in_touch_at if since is not None else 0
            self.saw.emit(Sighting(frame["view"], frame["events"], away if reconnected else None))
        if self.online:
            self._in_touch_at = now


class Taker(LivePlayer):
    """Where the rules allow, it sometimes takes the discard."""

    def _choose(self, view: Json) -> tuple[str, Json] | None:
        move = super()._choose(view)
        if move and move[0] == "draw" and "take" in view["may"] and self.random.random() < _TAKES:
            return "take", {}
        return move


class MixedParty(Party):
    """`connect` gives a phone its way to the workers. The phones stay open until `phones_open` is closed."""

    def __init__(
        self,
        tg: Telegram,
        company: Company,
        style: Style,
        connect: Callable[[Callable[[], StubbornPhone]], Any],
        *,
        seed: int,
    ) -> None:
        self.company, self._connect, self._onlookers = (
            company,
            connect,
            [tg.add_user("Witness") for _ in range(4)],
        )
        super().__init__(tg, company.people, style, seed=seed)
        self.house = company.house
        self.witnessed: Signal[Sighting] = Signal()
        self.moved: Signal[LiveMove] = Signal()
        self.witness: Witness | None = None
        self.phones: list[StubbornPhone] = []
        self.phones_open = AsyncExitStack()
        self.laid = asyncio.Event()
        self._start = ""
        self._live_players: list[LivePlayer] = []

    def seat(self, user: User) -> Player:
        return Guest(self, user)

    def make_chat(self, title: str) -> Chat:
        return self.tg.add_group(title, self.members, admins=self.members[:1])

    @property
    def members(self) -> list[User]:
        return [player.user for player in self.players] + self._onlookers

    def stop(self) -> None:
        super().stop()
        self.laid.set()
        for player in self._live_players:
            player.stop()

    async def set_the_rules(self, opener: User) -> None:
        """In the form of the lobby's live table."""
        self._start, house = start_parameter(self.screen.message), self.house.house
        choices = {name: word_for(value_of(house, name)) for name in CHOICES | NUMBERS}
        async with self._phone(StubbornPhone, self._launch(opener)) as phone:
            while not self.stopping:
                await asyncio.sleep(1)
                shown = phone.form and phone.form["fingerprint"]
                if shown and (await phone.move("save_rules", choices=choices, fingerprint=shown))["ok"]:
                    return

    async def call_witness(self) -> None:
        self._start = start_parameter(self.screen.message)
        self.witness = self._phone(Witness, list(map(self._launch, self._onlookers)))
        self.witness.saw.subscribe(self.witnessed.emit)
        await self.phones_open.enter_async_context(self.witness)

    async def play_live(self, user: User) -> None:
        """At the end the page is hidden, so the chat's board has to catch up."""
        phone, seats = (
            self._phone(StubbornPhone, self._launch(user)),
            self.company.people + self.company.computers,
        )
        phone.moved.subscribe(self.moved.emit)
        player = Taker(phone, self.style, seed=self.random.getrandbits(32), seats=seats)
        self._live_players.append(player)
        await self.phones_open.enter_async_context(phone)
        self.phones.append(phone)
        await player.play()
        await phone.show(False)

    def _launch(self, user: User) -> str:
        return self.tg.launch_data(user, start_param=self._start)

    def _phone(self, kind: type[StubbornPhone], launch: str | list[str]) -> Any:
        phone = kind(self._connect(lambda: phone), launch, self._start)
        return phone


class Guest(Player):
    party: MixedParty

    async def play(self) -> None:
        party = self.party
        if self is party.players[0]:
            await self._lay_the_table()
        await party.laid.wait()
        if party.players.index(self) >= party.company.people - party.company.live and not party.stopping:
            await party.play_live(self.user)
        await super().play()

    async def _lay_the_table(self) -> None:
        party = self.party
        while not party.stopping and party.screen is None:
            await self._open()
            await self._until(lambda: party.screen)
        if not party.stopping and party.house != HouseRules():
            await party.set_the_rules(self.user)
        while not party.stopping and len(self.screen.seats) <= party.company.computers:
            seated = len(self.screen.seats)
            await self.tap(ADD_COMPUTER)
            await self._until(lambda seated=seated: len(self.screen.seats) > seated)
        if not party.stopping:
            await party.call_witness()
        party.laid.set()

    async def _until(self, condition: Callable[[], object], within: float = PATIENCE) -> None:
        for _ in range(round(within * 2)):
            if condition() or self.party.stopping:
                return
            await asyncio.sleep(0.5)

    def _at_board(self, board: Screen) -> Awaitable[object] | None:
        wanders = self.party.company.wanders and self is self.party.players[-1]
        if wanders and self._due("wander", board.stamp, again=False) and self.random.random() < _LEAVES:
            return self._wander()
        return super()._at_board(board)

    async def _wander(self) -> None:
        await self._insist(LEAVE, moves.has_left)
        await self._until(lambda: self.screen.kind is Kind.LOBBY, within=self.random.uniform(3, 60))
        await self._insist(JOIN, moves.is_seated)

    async def _insist(self, label: str, worked: Callable[[str], bool]) -> None:
        while not (self.party.stopping or self.screen.ends_match or worked(await self.tap(label) or "")):
            pass
