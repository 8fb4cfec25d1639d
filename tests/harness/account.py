"""A deal as the live table told it, in the chat's marks: to a witness who watches, and to those who moved."""

import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cambio_tg.words.marks import BADGES, SUITS

Json = dict[str, Any]

# A table keeps its events only under a watcher's lease, which can run out this long after their last frame.
_EVENTS_KEPT_FOR = 12


def face(card: str | None) -> str | None:
    return card if card in (None, "Joker") else card[:-1] + SUITS[card[-1]]


def slot(badge: int, index: int) -> str:
    return f"{BADGES[badge]}{index + 1}"


def filled_slots(view: Json) -> set[str]:
    rows = ((seat["badge"], seat.get("slots", ())) for seat in view["seats"])
    return {slot(badge, index) for badge, row in rows for index, filled in enumerate(row) if filled}


class Sighting(NamedTuple):
    """A view that reached the witness. If it is a socket's first, `away` is how long nothing had come."""

    view: Json
    events: list[Json]
    away: float | None


class Event(NamedTuple):
    """`slots` are those that it touched. The kind `shown` is a view: the pile, and every filled slot."""

    at: float
    kind: str
    seat: str = ""
    slots: tuple[str, ...] = ()
    card: str | None = None


@dataclass(slots=True)
class LiveMove:
    """`drawn` and `looks` are what the mover's view showed when the answer came."""

    seat: str
    act: str
    deal: tuple[str, int]
    race: str
    slot: str
    sent: float
    answered: float | None = None
    ok: bool = False
    text: str = ""
    drawn: str | None = None
    looks: dict[str, str] = field(default_factory=dict)


@dataclass
class Account:
    """`covered` is when a discard lay face down, since the chat's board did not show it yet."""

    seats: list[str]
    computers: set[str]
    events: list[Event] = field(default_factory=list)
    hands: dict[str, list[str]] = field(default_factory=dict)
    scores: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)
    starter: str = ""  # the first seat that a view showed to move
    review: str = ""  # its start parameter
    winners: set[str] | None = None  # if this deal ends its match
    gone: set[str] = field(default_factory=set)  # who had left by its count
    covered: list[list[float]] = field(default_factory=list)
    count_due: float | None = None
    counted: float | None = None
    has_gap: bool = False
    _was_covered: bool = False
    _top: str | None = None

    @classmethod
    def of(cls, view: Json) -> "Account":
        dealt_in = [seat for seat in view["seats"] if "slots" in seat]
        computers = {BADGES[seat["badge"]] for seat in dealt_in if "level" in seat}
        return cls([BADGES[seat["badge"]] for seat in dealt_in], computers)

    def hear(self, sighting: Sighting) -> None:
        (view, events, away), now, deal = sighting, time.time(), sighting.view["deal"]
        if away is not None:
            self.has_gap |= away > _EVENTS_KEPT_FOR and not self.counted
            # Nobody knows when a wait ended that the witness did not see end.
            self._was_covered, self.count_due = False, self.count_due if self.counted else None
        self.events += [_event(now, event) for event in events]
        covered = bool(deal and deal["covered"])
        if self._was_covered:
            self.covered[-1][1] = now
        elif covered:
            self.covered.append([now, now])
        self._was_covered = covered
        if deal and not covered and (events or deal["top"] != self._top):
            self._top = deal["top"]
            self.events.append(Event(now, "shown", slots=tuple(filled_slots(view)), card=face(deal["top"])))
        if deal and deal["turn"] is not None:
            self.starter = self.starter or BADGES[deal["turn"]]
        if deal:
            waits = deal["phase"] == "last" and deal["giver"] is None and view["wait"]
            self.count_due = max(now, (view["wait"]["until"] or 0) / 1_000) if waits else None
        if count := view["count"]:
            self.counted, self.review = self.counted or now, view["past"]["review"]
            self.hands = {BADGES[hand["badge"]]: list(map(face, hand["cards"])) for hand in count["hands"]}
            self.scores = {BADGES[hand["badge"]]: hand["score"] for hand in count["hands"]}
            self.totals = {BADGES[line["badge"]]: line["total"] for line in count["standings"]}
            if view["stage"] == "over" and self.winners is None:
                self.winners = {BADGES[line["badge"]] for line in count["standings"] if line["won"]}
                there = {BADGES[seat["badge"]] for seat in view["seats"] if not seat.get("left")}
                self.gone = set(self.seats) - there


def _event(at: float, event: Json) -> Event:
    seat = event["seat"]
    slots = [slot(seat, event["slot"])] if "slot" in event else []
    slots += [slot(*event[name]) for name in ("place", "one", "other", "to") if name in event]
    return Event(at, event["kind"], BADGES[seat], tuple(slots), face(event.get("card")))
