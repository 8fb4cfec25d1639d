"""What a computer believes about each slot, and how that follows the cards around the table."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from cambio_tg.game import (
    OPENING_SLOTS,
    Called,
    Card,
    Discarded,
    Drew,
    Event,
    Exchanged,
    Gave,
    Look,
    Looked,
    Missed,
    Place,
    Reshuffled,
    Slapped,
    Slaps,
    Swapped,
    Took,
    View,
)

from .kinds import KIND, SAMPLES, kinds_of
from .levels import TRAITS, Level, Traits

# A card that was seen, or a hunch, or nothing. A hunch is the most points that the card is likely to
# have, given that another player saw it and kept it. Only a card that was seen is ever slapped.
Belief = Card | int | None


class Clue(Struct, frozen=True, array_like=True):
    """What the play has shown about a card.

    `seen_by` has a bit for each seat that has seen it, and `unlikely` a bit for each improbable kind.
    """

    seen_by: int = 0
    unlikely: int = 0


class OpenDiscard(Struct, frozen=True, array_like=True):
    """A discard that nobody has slapped yet. It is `telling` if its player knew it and did not use it."""

    seat: int
    card: Card
    telling: bool


class Memory(Struct, frozen=True, omit_defaults=True):
    """`held` is the card in the hand of whoever has the turn, if this seat saw it, and `taken` says that it
    came from the pile. `pile` counts the cards of each kind in the pile.
    """

    rows: tuple[tuple[Belief, ...], ...] = ()
    clues: tuple[tuple[Clue, ...], ...] = ()
    held: Card | None = None
    taken: bool = False
    turns: int = 0
    pile: tuple[int, ...] = ()
    discard: OpenDiscard | None = None

    def at(self, place: Place) -> Belief:
        row = self.rows[place.seat] if place.seat < len(self.rows) else ()
        return row[place.slot] if place.slot < len(row) else None

    def clue_at(self, place: Place) -> Clue:
        row = self.clues[place.seat] if place.seat < len(self.clues) else ()
        return row[place.slot] if place.slot < len(row) else _NO_CLUE


_NO_CLUE = Clue()


def remember(
    memory: Memory, level: Level, view: View, events: Sequence[Event], looks: Sequence[Look], rng: Random
) -> Memory:
    """Take in one action. Every action of the deal must come through here, or the memory goes stale."""
    if memory.rows and not events and not looks:
        return memory
    beliefs = _Beliefs(memory, view)
    for event in events:
        beliefs.follow(event)
    if beliefs.turns > memory.turns:
        beliefs.fade(TRAITS[level], rng)
    for look in looks:
        if look.place is None:
            beliefs.held = look.card
        else:
            beliefs.of[look.place] = look.card
    return beliefs.as_memory()


def after_the_slaps(memory: Memory, view: View) -> Memory:
    """The memory once it is clear that nobody will slap the top discard."""
    if memory.discard is None:
        return memory
    beliefs = _Beliefs(memory, view)
    beliefs.close_race()
    return beliefs.as_memory()


class _Beliefs:
    """A memory while it changes."""

    def __init__(self, memory: Memory, view: View) -> None:
        self.view, self.kinds = view, kinds_of(view.rules)
        self.held, self.taken = memory.held, memory.taken
        self.turns, self.discard = memory.turns, memory.discard
        self.pile = list(memory.pile) or self._top_alone()
        self.of: dict[Place, Belief] = {
            Place(seat, slot): belief
            for seat, row in enumerate(memory.rows)
            for slot, belief in enumerate(row)
            if belief is not None
        }
        self.clues = {
            Place(seat, slot): clue for seat, row in enumerate(memory.clues) for slot, clue in enumerate(row)
        }
        if not memory.rows:
            seats = range(len(view.rows))
            self.clues = {Place(seat, slot): Clue(1 << seat) for seat in seats for slot in OPENING_SLOTS}
        self.swapped: Place | None = None

    def follow(self, event: Event) -> None:
        match event:
            case Drew():
                self.close_race()
            case Took(card=card):
                self.close_race()
                self.held, self.taken = card, True
                self.pile[KIND[card]] = max(0, self.pile[KIND[card]] - 1)
            case Reshuffled():
                self.pile = self._top_alone()
            case Swapped(seat, slot):
                self.swapped = Place(seat, slot)
            case Discarded():
                self._end_turn(event)
            case Looked(seat, place):
                self._show(place, 1 << seat)
            case Exchanged(seat, one, other):
                self._exchange(seat, one, other)
            case Slapped(place=place, card=card):
                self._lift(place)
                self.pile[KIND[card]] += 1
                self.discard = None
            case Missed(place=place, card=card):
                self.of[place] = card
                self._show(place, self._everyone)
            case Gave(seat, slot, to):
                self._part_with(seat, Place(seat, slot))
                self.of[to], self.clues[to] = self._lift(Place(seat, slot))
            case Called(seat):
                for place in self._known_to_owner(seat):
                    self._suspect_at_most(place, int(self.kinds.mean_points))

    def close_race(self) -> None:
        discard, self.discard = self.discard, None
        if discard is None:
            return
        rules = self.view.rules
        if discard.telling:
            # A player who discards a known card, and then does not slap, probably keeps no worse one.
            for place in self._known_to_owner(discard.seat):
                self._suspect_at_most(place, rules.points(discard.card))
        if rules.slaps is Slaps.NONE:
            return
        # Whoever knew of a matching card would have slapped it.
        for place, clue in self.clues.items():
            slappers = self._everyone if rules.slaps is Slaps.ANY else 1 << place.seat
            if clue.seen_by & slappers:
                self._doubt(place, self.kinds.slapped_on[KIND[discard.card]])

    def fade(self, traits: Traits, rng: Random) -> None:
        if not traits.keeps_count:
            self.pile = self._top_alone()
            self.clues = {place: Clue(clue.seen_by) for place, clue in self.clues.items()}
        for place in sorted(self.of):
            per_lap = traits.forgets_own if place.seat == self.view.seat else traits.forgets_others
            if per_lap and rng.random() >= (1 - per_lap) ** (1 / len(self.view.rows)):
                belief = self.of.pop(place)
                if isinstance(belief, str) and rng.random() < traits.misremembers:
                    self.of[place] = self._mistake(place, belief, rng)

    def as_memory(self) -> Memory:
        rows, clues = [], []
        for seat, row in enumerate(self.view.rows):
            places = [Place(seat, slot) if there else None for slot, there in enumerate(row)]
            rows.append(tuple([self.of.get(place) if place else None for place in places]))
            clues.append(tuple([self.clues.get(place, _NO_CLUE) if place else _NO_CLUE for place in places]))
        return Memory(
            tuple(rows), tuple(clues), self.held, self.taken, self.turns, tuple(self.pile), self.discard
        )

    def _end_turn(self, event: Discarded) -> None:
        seat, place = event.seat, self.swapped
        blind = place is not None and not self._has_seen(seat, place)
        if place is not None:
            self.of[place] = self.held
            self.clues[place] = Clue(self._everyone if self.taken else 1 << seat)
            if blind:
                # Players put almost anything in place of an unknown card, but they would rather use a power.
                self._doubt(place, self.kinds.with_power & ~self.kinds.low)
        self.discard = OpenDiscard(seat, event.card, telling=not blind and not event.after_power)
        self.pile[KIND[event.card]] += 1
        self.held, self.taken = None, False
        self.turns += 1

    def _exchange(self, seat: int, one: Place, other: Place) -> None:
        for given, taken in (one, other), (other, one):
            if given.seat == seat != taken.seat:
                self._part_with(seat, given)
                if self._has_seen(seat, taken):
                    self._suspect_at_most(taken, int(self.kinds.mean_points))
        first, second = self._lift(one), self._lift(other)
        self.of[one], self.clues[one] = second
        self.of[other], self.clues[other] = first

    def _part_with(self, seat: int, place: Place) -> None:
        """A player who passes on a card that they know has chosen a bad one."""
        if self._has_seen(seat, place):
            self._doubt(place, self.kinds.low)

    def _mistake(self, place: Place, card: Card, rng: Random) -> Card:
        """People mix up the cards of one row, or recall the rank next to the right one."""
        in_row = [belief for other, belief in sorted(self.of.items()) if other.seat == place.seat]
        next_to = [other for other in SAMPLES if abs(KIND[other] - KIND[card]) == 1]
        wrong = [each for each in (*in_row, *next_to) if isinstance(each, str)]
        return rng.choice([each for each in wrong if self.kinds.copies[KIND[each]]])

    def _lift(self, place: Place) -> tuple[Belief, Clue]:
        return self.of.pop(place, None), self.clues.pop(place, _NO_CLUE)

    def _show(self, place: Place, seats: int) -> None:
        clue = self.clues.get(place, _NO_CLUE)
        self.clues[place] = replace(clue, seen_by=clue.seen_by | seats)

    def _doubt(self, place: Place, kinds: int) -> None:
        if not isinstance(self.of.get(place), str):
            clue = self.clues.get(place, _NO_CLUE)
            self.clues[place] = replace(clue, unlikely=clue.unlikely | kinds)

    def _suspect_at_most(self, place: Place, points: int) -> None:
        belief = self.of.get(place)
        if not isinstance(belief, str):
            self.of[place] = points if belief is None else min(belief, points)

    def _has_seen(self, seat: int, place: Place) -> bool:
        return bool(self.clues.get(place, _NO_CLUE).seen_by >> seat & 1)

    def _known_to_owner(self, seat: int) -> list[Place]:
        return [place for place in self.clues if place.seat == seat and self._has_seen(seat, place)]

    def _top_alone(self) -> list[int]:
        return [
            int(self.view.top is not None and KIND[self.view.top] == each) for each in range(len(SAMPLES))
        ]

    @property
    def _everyone(self) -> int:
        return (1 << len(self.view.rows)) - 1
