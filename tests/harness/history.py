"""The history of a run: all that passed between the bot and Telegram or a phone, by table and by deal.

It holds what the bot said, also where Telegram then lost it. It holds nothing from Redis.
"""

import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import partial

import msgspec

from cambio_tg.sandbox import Call, Change, Tap, Telegram

from . import reading
from .account import Account, LiveMove, Sighting
from .mixed import MixedParty
from .moves import Move, acknowledged_by
from .reading import Kind, Screen

Span = tuple[float, float]

_HUNG = 7.9
_PAUSED = 5
_GROUP_CALLS, _WINDOW = 20, 61
# The bot must count a call that a dying worker had in hand, though Telegram may never have seen it.
_UNSEEN_CALLS = (1, 2)


@dataclass(slots=True)
class Press:
    """A tap. `held_back` says that the bot took it without an answer, as it does a slap in a race."""

    update: int
    seat: str
    label: str
    discard: str
    sent: float | None = None
    tries: list[tuple[float, float, int]] = field(default_factory=list)  # each delivery's span and status
    taken: float | None = None
    held_back: bool = False
    answers: list[str] = field(default_factory=list)
    answered: float | None = None

    @property
    def answer(self) -> str:
        return self.answers[0] if self.answers else ""

    @property
    def move(self) -> Move | None:
        return self.meaning(self.answer)

    def meaning(self, answer: str) -> Move | None:
        """The move that the answer acknowledges, or None for a refusal."""
        return acknowledged_by(answer, self.label, self.held_back)

    def hear(self, answer: str, at: float) -> None:
        self.answered = min(at, self.answered or at)
        if answer not in self.answers:
            self.answers.append(answer)


@dataclass
class DealHistory:
    """`discards` has the first board that showed each, and when. The first of them is the deal itself."""

    presses: list[Press] = field(default_factory=list)
    discards: dict[str, tuple[Screen, float]] = field(default_factory=dict)
    count: Screen | None = None
    counted: float | None = None
    asleep: float | None = None  # when a board first showed that someone had run out of time
    account: Account | None = None  # what the witness saw
    live_moves: list[LiveMove] = field(default_factory=list)

    def timeline(self) -> list[tuple[float, str]]:
        events = [
            (at, f"the board shows {board.pile}, {board.mover} to move")
            for board, at in self.discards.values()
        ]
        for press in (press for press in self.presses if press.sent):
            took = f"{press.taken - press.sent:.1f} s" if press.taken else "never"
            events.append(
                (press.sent, f"{press.update} {press.seat} [{press.label}] ({took}) {press.answers}")
            )
        for move in self.live_moves:
            took = f"{move.answered - move.sent:.1f} s" if move.answered else "never"
            events.append(
                (move.sent, f"live {move.seat} {move.act} {move.slot} ({took}) {move.ok} {move.text}")
            )
        for event in self.account.events if self.account else ():
            slots = "" if event.kind == "shown" else " ".join(event.slots)
            events.append((event.at, f"    witnessed: {event.seat} {event.kind} {slots} {event.card or ''}"))
        marks = (self.counted, "the count"), (self.asleep, "💤")
        return sorted(events + [(at, mark) for at, mark in marks if at], key=lambda event: event[0])


@dataclass
class TableHistory:
    """`held_up` is when Telegram kept one of the table's calls hanging, or its chat was at a flood limit."""

    party: MixedParty
    deals: defaultdict[tuple[str, int], DealHistory] = field(default_factory=lambda: defaultdict(DealHistory))
    held_up: list[Span] = field(default_factory=list)
    last_progress: float = 0  # when the chat last showed a new lobby, deal, discard or count
    latest: tuple[Kind, reading.Stamp] | None = None
    counted: set[tuple[str, int]] = field(default_factory=set)  # the deals that can be judged to their end

    @property
    def last_active(self) -> float:
        """When the bot took the table's latest tap. It is now, while a tap is on its way."""
        deals = self.deals.values()
        times = [press.taken for deal in deals for press in deal.presses]
        times += [move.answered for deal in deals for move in deal.live_moves]
        return max((at or time.time() for at in times), default=0)


class _Update(msgspec.Struct):
    update_id: int


class History:
    def __init__(self, tg: Telegram) -> None:
        self.tables: list[TableHistory] = []
        self._held_up: dict[int, list[Span]] = {}  # by chat, since its topics share their fate
        self._calls: defaultdict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_GROUP_CALLS))
        self.longest_look = 0.0
        self.at_flood_limit = 0  # how many calls used up a group's minute
        self._presses: dict[int, Press] = {}
        self._queries: dict[str, tuple[Press, TableHistory]] = {}
        self._looks: dict[tuple[int, int], dict[str, float]] = {}
        tg.call_ended.subscribe(self._call)
        self._post, tg.post = tg.post, self._deliver

    def follow(self, party: MixedParty) -> TableHistory:
        table = TableHistory(party, held_up=self._held_up.setdefault(party.chat.id, []))
        self.tables.append(table)
        party.witnessed.subscribe(partial(self._sighting, table))
        party.moved.subscribe(lambda move: table.deals[move.deal].live_moves.append(move))
        party.tapped.subscribe(partial(self._tap, table))
        party.shown.subscribe(partial(self._screen, table))
        for player in party.players:
            party.tg.private_chat(player.user).subscribe(self._dm)
        return table

    def moves_within(self, span: Span) -> int:
        presses = (press for press in self._presses.values() if press.move and press.taken)
        return sum(span[0] <= press.taken <= span[1] for press in presses)

    async def _deliver(self, url: str, headers: dict[str, str], update: bytes) -> tuple[int, bytes]:
        """Stands between Telegram and the bot. The status is 0 if the connection breaks."""
        press = self._presses.get(msgspec.json.decode(update, type=_Update).update_id)
        if press is None:
            return await self._post(url, headers, update)
        began, status = time.time(), 0
        press.sent = press.sent or began
        try:
            status, response = await self._post(url, headers, update)
        finally:
            press.tries.append((began, time.time(), status))
        if status == 200:
            press.taken = press.taken or time.time()
            if response:
                press.hear(msgspec.json.decode(response)["text"], time.time())
            else:
                press.held_back = True
        return status, response

    def _tap(self, table: TableHistory, tap: Tap) -> None:
        if tap.dropped:
            return
        stamp = reading.stamp(tap.data)
        label = next(button.label for button in tap.message.buttons if button.data == tap.data)
        seat = next(player.seat for player in table.party.players if player.user is tap.user)
        press = self._presses[tap.update_id] = Press(tap.update_id, seat, label, stamp.discard)
        self._queries[tap.id] = press, table
        table.deals[stamp[:2]].presses.append(press)

    def _screen(self, table: TableHistory, screen: Screen) -> None:
        deal = table.deals[screen.stamp[:2]]
        if table.latest != (screen.kind, screen.stamp):
            table.latest, table.last_progress = (screen.kind, screen.stamp), time.time()
        if screen.someone_asleep:
            deal.asleep = deal.asleep or time.time()
        if screen.kind is Kind.BOARD:
            deal.discards.setdefault(screen.stamp.discard, (screen, time.time()))
        elif screen.kind is Kind.COUNT:
            deal.count, deal.counted = screen, deal.counted or time.time()

    def _sighting(self, table: TableHistory, sighting: Sighting) -> None:
        view = sighting.view
        if not (view["deal"] or view["count"]):
            return
        key = view["match"], view["number"]
        deal = table.deals[key]
        deal.account = deal.account or Account.of(view)
        deal.account.hear(sighting)
        if sighting.events:
            table.last_progress = time.time()
        if any(seat.get("asleep") for seat in view["seats"]):
            deal.asleep = deal.asleep or time.time()
        if view["count"] and not deal.account.has_gap:
            table.counted.add(key)

    def _dm(self, change: Change) -> None:
        key, now = (change.message.chat.id, change.message.id), time.time()
        before = self._looks.pop(key, {})
        self.longest_look = max([self.longest_look, *(now - since for since in before.values())])
        if shown := [" ".join(look) for look in reading.looks(change.message.text).items()]:
            self._looks[key] = {look: before.get(look, now) for look in shown}

    def _call(self, call: Call) -> None:
        assert call.ended is not None
        chat = call.params.get("chat_id")
        held_up = self._held_up.get(chat)
        if not call.rode and (query := self._queries.get(call.params.get("callback_query_id"))):
            press, table = query
            press.hear(call.params["text"], call.time)
            held_up = table.held_up
        if held_up is None:
            return
        if call.status == 429:
            held_up.append((call.ended, call.ended + _PAUSED))
        elif call.ended - call.time >= _HUNG:
            held_up.append((call.time, call.ended))
        if chat and call.method != "getChatMember":
            calls = self._calls[chat]
            if _waited_for_room(calls, call.time):
                held_up.append((calls[-1], call.time))
            calls.append(call.time)
            if len(calls) == _GROUP_CALLS and calls[0] + _WINDOW > call.time:
                held_up.append((call.time, calls[0] + _WINDOW))
                self.at_flood_limit += 1


def _waited_for_room(calls: deque[float], at: float) -> bool:
    """Whether a call came in the very second in which a window that unseen calls had filled got room."""
    seen = (_GROUP_CALLS - unseen for unseen in _UNSEEN_CALLS)
    return any(len(calls) >= each and abs(calls[-each] + _WINDOW - at) <= 0.5 for each in seen)
