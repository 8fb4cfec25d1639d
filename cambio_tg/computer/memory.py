"""What a computer believes about each slot, and how that follows the cards around the table."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from cambio_tg.game import (
    OPENING_SLOTS,
    Card,
    Discarded,
    Event,
    Exchanged,
    Gave,
    Look,
    Looked,
    Missed,
    Place,
    Slapped,
    Swapped,
    Took,
    View,
)

from .levels import TRAITS, Level

# A card that was seen, or a hunch, or nothing. A hunch is the most points that the card is likely to
# have, given that another player saw it and kept it. Only a card that was seen is ever slapped.
Belief = Card | int | None

ANY_POINTS = 11
WORTH_A_BLIND_SWAP = 7


class Memory(Struct, frozen=True, omit_defaults=True):
    """`held` is the card in the hand of whoever has the turn, if this seat saw it."""

    rows: tuple[tuple[Belief, ...], ...] = ()
    held: Card | None = None
    turns: int = 0

    def at(self, place: Place) -> Belief:
        row = self.rows[place.seat] if place.seat < len(self.rows) else ()
        return row[place.slot] if place.slot < len(row) else None


def remember(
    memory: Memory, level: Level, view: View, events: Sequence[Event], looks: Sequence[Look], rng: Random
) -> Memory:
    """Take in one action. Every action of the deal must come through here, or the memory goes stale."""
    beliefs = _Beliefs(memory, view)
    for event in events:
        beliefs.follow(event)
    if beliefs.turns > memory.turns:
        beliefs.fade(level, rng)
    for look in looks:
        if look.place is None:
            beliefs.held = look.card
        else:
            beliefs.of[look.place] = look.card
    return beliefs.as_memory()


class _Beliefs:
    """A memory while it changes."""

    def __init__(self, memory: Memory, view: View) -> None:
        self.view, self.held, self.turns = view, memory.held, memory.turns
        self.of: dict[Place, Belief] = {
            Place(seat, slot): belief
            for seat, row in enumerate(memory.rows)
            for slot, belief in enumerate(row)
            if belief is not None
        }
        if not memory.rows:
            others = (seat for seat in range(len(view.rows)) if seat != view.seat)
            self.of = {Place(seat, slot): ANY_POINTS for seat in others for slot in OPENING_SLOTS}
        self.swapped: Place | None = None

    def follow(self, event: Event) -> None:
        match event:
            case Took(card=card):
                self.held = card
            case Swapped(seat, slot):
                self.swapped = Place(seat, slot)
            case Discarded():
                self._end_turn(event)
            case Looked(seat, place) if seat == place.seat and self.of.get(place) is None:
                self.of[place] = ANY_POINTS
            case Exchanged(_, one, other):
                self.of[one], self.of[other] = self.of.get(other), self.of.get(one)
            case Slapped(place=place):
                self.of.pop(place, None)
            case Missed(place=place, card=card):
                self.of[place] = card
            case Gave(seat, slot, to):
                gift = self.of.pop(Place(seat, slot), None)
                self.of[to] = gift if isinstance(gift, str) else None

    def _end_turn(self, event: Discarded) -> None:
        points = self.view.rules.points(event.card)
        blind = self.swapped is not None and self.of.get(self.swapped) is None
        if not blind:
            # Whoever knowingly lets a card go is unlikely to be keeping a worse one.
            for place, belief in self.of.items():
                if place.seat == event.seat and isinstance(belief, int):
                    self.of[place] = min(belief, points)
        if self.swapped is not None:
            self.of[self.swapped] = self.held or (WORTH_A_BLIND_SWAP if blind else points)
        self.held = None
        self.turns += 1

    def fade(self, level: Level, rng: Random) -> None:
        traits, seats = TRAITS[level], len(self.view.rows)
        for place in sorted(self.of):
            per_lap = traits.forgets_own if place.seat == self.view.seat else traits.forgets_others
            if rng.random() >= (1 - per_lap) ** (1 / seats):
                del self.of[place]

    def as_memory(self) -> Memory:
        rows = tuple(
            tuple(self.of.get(Place(seat, slot)) if there else None for slot, there in enumerate(row))
            for seat, row in enumerate(self.view.rows)
        )
        return Memory(rows, self.held, self.turns)
