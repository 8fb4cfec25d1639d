"""Scripted players. They know the rules, and play by reading the chat and tapping its buttons.

    party = Party(tg, size=4, style=Style(pace=2), seed=1)  # Makes the people and their group.
    await party.play(matches=1)                             # Or without end, until `party.stop()`.

All their time is the running loop's, so they play in real and in virtual time. They get over a lost
answer or a stale board as people do: they wait a little, look at the board, and tap again.
"""

import asyncio
import math
import random
from collections import Counter
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass

from cambio_tg.sandbox import Change, Chat, Tap, Telegram, User
from cambio_tg.sandbox.chats import Signal

from . import reading
from .house_rules import HouseRules
from .reading import CALL, DEAL, DISCARD, DRAW, JOIN, LOOK, REMATCH, USE, Kind, Screen, Stamp, points

NAMES = ("Anna", "Ben", "Cili", "Dani", "Eva", "Feri", "Gabi", "Hugo", "Ida", "Jani")
# How long a player believes that a tap worked, while the board does not show it.
PATIENCE = 12
# The bot takes the same button within a second for a bounce, and refuses a card just after a draw.
_BOUNCE, _STEADY = 1.1, 0.6


@dataclass(frozen=True)
class Style:
    pace: float = 2.0  # seconds before each tap
    spread: float = 0.3  # by which share of the pace a pause may differ
    laps: float = 3  # someone calls Cambio after about so many laps
    slaps: float = 1.0  # the chance that a player who knows a match slaps it
    guesses: float = 0.03  # the chance that one who knows none slaps anyway
    misses: float = 0  # the chance that one who knows a match slaps another card
    gifts: bool = True  # they slap the others' cards too, and so come to owe gifts
    gossip: bool = False  # all know what one has seen, which makes most slaps races


@dataclass(slots=True)
class Known:
    card: str
    to: set[str]


class Party:
    """A group and its players. `tapped` tells of every tap, and `shown` of every lobby, board and count."""

    def __init__(
        self, tg: Telegram, size: int = 4, style: Style | None = None, *, seed: int = 0, dms: bool = True
    ) -> None:
        self.tg, self.style, self.random = tg, style or Style(), random.Random(seed)
        self.players = [self.seat(tg.add_user(name)) for name in NAMES[:size]]
        self.chat = self.make_chat(f"Table {seed}")
        self.topic: int | None = None
        self.house = HouseRules()
        self.screen: Screen | None = None
        self.tapped: Signal[Tap] = Signal()
        self.shown: Signal[Screen] = Signal()
        self.done: Counter[str] = Counter()  # taps, turns, powers, slaps, gifts and calls that they tried
        self.counts: dict[tuple[str, int], Screen] = {}
        self.known: dict[str, Known] = {}
        self.emptied: set[str] = set()  # slots whose cards have gone, which the board may show only later
        self.discards: set[str] = set()
        self.stopping = False
        self._dms, self._matches_left = dms, math.inf
        self.chat.subscribe(self._read)

    def seat(self, user: User) -> "Player":
        return Player(self, user)

    def make_chat(self, title: str) -> Chat:
        users = [player.user for player in self.players]
        return self.tg.add_group(title, users, admins=users[:1])

    async def play(self, matches: float = math.inf) -> None:
        self._matches_left = matches
        for player in self.players if self._dms else ():
            self.tg.say(player.user, self.tg.private_chat(player.user), "/start")
        if self.chat.kind != "private" and not self.chat.has_bot:
            self.tg.add_bot(self.chat, by=self.players[0].user)
        async with asyncio.TaskGroup() as group:
            for player in self.players:
                group.create_task(player.play())

    def stop(self) -> None:
        """`play` returns once they have finished the turn that they are in."""
        self.stopping = True
        self._wake()

    def _read(self, change: Change) -> None:
        message = change.message
        if message.topic != self.topic:
            return
        if change.kind == "deleted":
            if self.screen is None or self.screen.message.id != message.id:
                return
            # They were playing on a stray copy of the board.
            standing = (
                each for each in self.chat.messages if each.topic == self.topic and reading.read(each)
            )
            message = max(standing, key=lambda each: each.edited or each.time, default=message)
        if not (screen := reading.read(message)):
            return
        deal = screen.stamp[:2]
        if self.screen is None or self.screen.stamp[:2] != deal:
            if change.kind == "edited" and self.screen and message.id < self.screen.message.id:
                return  # A call came so late that its deal has scrolled away.
            self.known, self.discards = {}, set()
        if self.screen is None or self.screen.stamp != screen.stamp:
            self.emptied = set()
        self.screen = screen
        if screen.kind is Kind.BOARD and screen.stamp.discard:
            self.discards.add(screen.stamp.discard)
        if screen.kind is Kind.COUNT:
            self._matches_left -= screen.ends_match and deal not in self.counts
            self.counts[deal] = screen
            self.stopping |= self._matches_left <= 0
        self.shown.emit(screen)
        self._wake()

    def _wake(self) -> None:
        for player in self.players:
            player.news.set()


class Player:
    def __init__(self, party: Party, user: User) -> None:
        self.party, self.user, self.random = party, user, party.random
        self.news = asyncio.Event()
        self.seat = ""
        self._did: dict[str, tuple[object, float]] = {}
        self._pressed: dict[str, float] = {}
        self._gap: tuple[Stamp, str] | None = None  # the slot of someone else's that they may have won
        self._may_hold: Stamp | None = None

    @property
    def screen(self) -> Screen:
        assert self.party.screen is not None
        return self.party.screen

    async def play(self) -> None:
        while not self.party.stopping:
            self.news.clear()
            await (self._next() or self._watch(PATIENCE))

    def _next(self) -> Awaitable[object] | None:
        party, host = self.party, self is self.party.players[0]
        if party.screen is None:
            return self._open() if host and self._due("open", None) else None
        screen, deal = party.screen, party.screen.stamp[:2]
        self.seat = screen.seats.get(self.user.name, "")
        if screen.kind is Kind.BOARD:
            return self._at_board(screen) if self.seat else None
        if screen.ends_match:
            return self.tap(REMATCH) if host and self._due("rematch", deal) else None
        if not self.seat:
            return self.tap(JOIN) if self._due("join", deal) else None
        deals = screen.kind is Kind.COUNT or (
            host and all(each.user.name in screen.seats for each in party.players)
        )
        return self.tap(DEAL) if deals and self._due("deal", deal) else None

    def _at_board(self, board: Screen) -> Awaitable[object] | None:
        party, stamp = self.party, board.stamp
        if self._due("look", stamp[:2], again=not stamp.discard and board.mover is None):
            return self._look()
        if (
            self._gap
            and self._gap[0] == stamp
            and self._gap[1] not in board.slots
            and self._due("give", stamp)
        ):
            return self.give(self._gap[1])
        if stamp.discard and party.house.rules.slaps != "none" and self._due("slap", stamp, again=False):
            return self.slap(board)
        ripe = len(party.discards) >= party.style.laps * len(board.seats) and board.caller is None
        may_call = ripe and board.mover and self._due("call", stamp, again=False)
        chance = 1 / len(party.players) if party.house.rules.call_at_any_moment else board.mover == self.seat
        if may_call and self.random.random() < chance:
            return self.call()
        if board.mover == self.seat and self._due("turn", stamp):
            return self._turn()
        return None

    def _due(self, what: str, when: object, *, again: bool = True) -> bool:
        """True once for each `when`, and with `again` whenever the player's patience has run out."""
        now, last = asyncio.get_running_loop().time(), self._did.get(what)
        if last and last[0] == when and not (again and now >= last[1] + PATIENCE):
            return False
        self._did[what] = when, now
        return True

    async def _watch(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.news.wait()

    async def _pause(self, least: float = 0) -> None:
        style = self.party.style
        await asyncio.sleep(max(least, style.pace * (1 + style.spread * self.random.uniform(-1, 1))))

    async def tap(self, label: str, least: float = 0) -> str | None:
        """Pauses, taps, and gives the answer: None if none came, and "" if the board has moved on."""
        loop, party, aimed_at = asyncio.get_running_loop(), self.party, self.screen
        await self._pause(max(least, self._pressed.get(label, -math.inf) + _BOUNCE - loop.time()))
        # A card's button belongs to one discard, and any other to the whole deal.
        scope = 3 if reading.SLOT.fullmatch(label) else 2
        stale = self.screen.stamp[:scope] != aimed_at.stamp[:scope]
        screen = aimed_at if stale else self.screen
        if label not in screen.message.labels:
            return ""
        tap = party.tg.tap(self.user, screen.message, label)
        party.done["taps"] += 1
        party.tapped.emit(tap)
        # Telegram may drop a tap on a button that has gone, so nobody waits for its answer.
        answer = None if stale else await tap.answered()
        self._pressed[label] = loop.time()
        return "" if stale else answer and answer.text

    def own_slots(self) -> list[str]:
        return [slot for slot in self.reachable() if slot[0] == self.seat]

    def reachable(self) -> list[str]:
        slots = (slot for slot in self.screen.slots if slot not in self.party.emptied)
        safe = self.screen.caller if self.party.house.rules.caller_is_safe else None
        return [slot for slot in slots if slot[0] == self.seat or slot[0] != safe]

    def knows(self, slot: str) -> str | None:
        known = self.party.known.get(slot)
        return known.card if known and (self.party.style.gossip or self.seat in known.to) else None

    def matches(self, card: str) -> list[str]:
        """The slots in which this player knows a card of the same value."""
        return [
            s for s in self.reachable() if (known := self.knows(s)) and self.party.house.match(known, card)
        ]

    def _learn(self, cards: dict[str, str]) -> None:
        for slot, card in cards.items():
            known = self.party.known.get(slot)
            self.party.known[slot] = Known(card, {self.seat} | (known.to if known else set()))

    def _exchange(self, one: str, other: str) -> None:
        known = self.party.known
        moved = {other: known.pop(one, None), one: known.pop(other, None)}
        known |= {slot: card for slot, card in moved.items() if card}

    def _worst(self) -> str:
        return max(self.own_slots(), key=lambda s: points(card) if (card := self.knows(s)) else 7, default="")

    async def _open(self) -> None:
        await self._pause(_BOUNCE)
        self.party.tg.say(self.user, self.party.chat, "/cambio", self.party.topic)

    async def _look(self) -> None:
        self._learn(reading.looks(await self.tap(LOOK) or ""))

    async def call(self) -> None:
        self.party.done["calls"] += 1
        await self.tap(CALL)
        await self.tap(CALL)

    async def slap(self, board: Screen) -> None:
        style, matches = self.party.style, self.matches(board.pile or "Joker")
        own = [slot for slot in matches if slot[0] == self.seat]
        aims = own or (matches if style.gifts and self.party.house.rules.slaps == "any" else [])
        if self.random.random() >= (style.slaps if aims else style.guesses):
            return
        if aims and style.misses and self.random.random() < style.misses:
            others = [slot for slot in self.reachable() if slot not in matches]
            aims = [slot for slot in others if self.knows(slot)] or others
        slot = self.random.choice(aims or board.slots)
        self.party.done["slaps"] += 1
        await self.after_slap(board.stamp, slot, await self.tap(slot))

    async def after_slap(self, stamp: Stamp, slot: str, answer: str | None) -> None:
        won = bool(answer and answer.startswith(reading.WON))
        if slot[0] != self.seat and (won or answer is None):
            # While the board shows a gap there, they offer a card. If they lost the race, that is harmless.
            self._gap = stamp, slot
        if answer and answer.startswith(reading.WRONG) and (card := reading.CARD.search(answer)):
            self.party.known[slot] = Known(card[0], set(self.screen.seats.values()))
        elif won and self.screen.stamp == stamp:
            self.party.known.pop(slot, None)
            if slot[0] == self.seat:
                self.party.emptied.add(slot)
            elif self._due("give", stamp):
                await self.give(slot)

    async def give(self, gap: str) -> None:
        self.party.done["gifts"] += 1
        slot, stamp = self._worst(), self.screen.stamp
        answer = await self.tap(slot)
        if answer and not answer.startswith(reading.SLOW) and self.screen.stamp == stamp:
            self._exchange(slot, gap)
            self.party.emptied.add(slot)

    async def _turn(self) -> None:
        stamp = self.screen.stamp
        if card := await self.draw():
            self.party.done["turns"] += 1
            await self.play_card(card)
            self._did["turn"] = stamp, asyncio.get_running_loop().time()
        else:
            self._did.pop("turn", None)

    async def draw(self) -> str | None:
        """The card in hand. After a refusal it is None, as soon as another try is worth making."""
        stamp = self.screen.stamp
        answer = await self.tap(DRAW)
        card = reading.held(answer or "")
        self._learn(reading.looks(answer or ""))
        if card or answer is None:
            self._may_hold = stamp
        if card is None and self._may_hold == stamp:
            # An answer was lost, or the card was not played. A look shows it again.
            card = reading.held(await self.tap(LOOK) or "")
        if card is None:
            await self.wait_to_draw(reading.countdown(answer or "") or 0)
        return card

    async def wait_to_draw(self, seconds: float) -> None:
        await self._watch(seconds - self.party.style.pace)

    async def play_card(self, card: str) -> None:
        steps, worst = self.party.house.power(card), self._worst()
        if steps and self.random.random() < 0.8:
            await self._use(steps)
        elif not (known := self.knows(worst)) or points(card) < points(known):
            await self.swap(card, worst)
        else:
            await self.tap(DISCARD)

    async def swap(self, card: str, slot: str) -> None:
        self.party.known[slot] = Known(card, {self.seat})
        await self.tap(slot, _STEADY)

    async def _use(self, steps: tuple[str, ...]) -> None:
        self.party.done["powers"] += 1
        stamp, seen = self.screen.stamp, []
        await self.tap(USE, _STEADY)
        for step in steps:
            if self.screen.stamp != stamp:
                return
            own, slots = self.own_slots(), self.reachable()
            others = [slot for slot in slots if slot not in own]
            if not step.startswith("swap"):
                slots = [s for s in {"own": own, "other": others, "any": slots}[step] if s not in seen]
                if slots:
                    seen.append(self.random.choice([s for s in slots if not self.knows(s)] or slots))
                    if not await self._pick(seen[-1]):
                        return
                continue
            if step == "swap_own":
                slots = [self.random.choice(side) for side in (own, others) if side]
            elif step == "swap_seen":
                slots = seen
            if len(slots) > 1:
                one, other = self.random.sample(slots, 2)
                self._exchange(one, other)
                if await self._pick(one):
                    await self._pick(other)

    async def _pick(self, slot: str) -> bool:
        """False if a call has just locked that card. The power is then given up."""
        answer = await self.tap(slot) or ""
        self._learn(reading.looks(answer))
        if locked := answer.startswith(reading.LOCKED):
            await self.tap(DISCARD)
        return not locked
