"""The state of one deal. Seats and slots count from 0."""

from collections.abc import Sequence
from enum import StrEnum
from random import Random

from msgspec import Struct

from .deck import Card, checked
from .rules import HAND_SIZE, MAX_PLAYERS, MIN_PLAYERS, OPENING_SLOTS, Rules, Step


class Phase(StrEnum):
    OPENING = "opening"
    DRAW = "draw"
    HOLD = "hold"
    POWER = "power"
    LAST_SLAPS = "last"
    COUNTED = "counted"


class Place(Struct, frozen=True, array_like=True, order=True):
    seat: int
    slot: int


class Hand(Struct, frozen=True, array_like=True):
    """A row of slots, where None is a gap.

    `behind` holds penalty cards for which the table had no room, and `unseen` the slots that the
    opening look would still show.
    """

    slots: tuple[Card | None, ...]
    behind: tuple[Card, ...] = ()
    unseen: tuple[int, ...] = ()

    @property
    def cards(self) -> tuple[Card, ...]:
        return (*filter(None, self.slots), *self.behind)


class Deal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Everything about a deal, hidden cards included. Show players a `View` instead."""

    rules: Rules
    hands: tuple[Hand, ...]
    stock: tuple[Card, ...]  # the top card is last, here and in the pile
    pile: tuple[Card, ...]
    dealer: int
    turn: int
    phase: Phase = Phase.OPENING
    drawn: Card | None = None
    must_swap: bool = False
    steps: tuple[Step, ...] = ()
    picked: Place | None = None
    looked: tuple[Place, ...] = ()  # kept only for a power that ends with `Step.SWAP_SEEN`
    slaps_open: bool = False
    tried: tuple[int, ...] = ()
    slapped: bool = False
    giver: int | None = None
    gap: Place | None = None
    caller: int | None = None
    last_turns: tuple[int, ...] = ()
    room: int | None = None
    turns_played: int = 0

    @property
    def lap(self) -> int:
        """The lap of the current turn, counted from 1."""
        return self.turns_played // len(self.hands) + 1

    def card_at(self, place: Place) -> Card | None:
        """The card in that place, or None for a gap or a place that does not exist."""
        if not 0 <= place.seat < len(self.hands):
            return None
        slots = self.hands[place.seat].slots
        return slots[place.slot] if 0 <= place.slot < len(slots) else None


def new_deal(rules: Rules, players: int, rng: Random, *, dealer: int = 0, room: int | None = None) -> Deal:
    """Shuffle and deal.

    `room` limits the slots of all rows together, for a screen of limited size. Every row counts as at
    least five slots.
    """
    _check_seats(players, dealer)
    stock = list(rules.deck * rules.decks(players))
    rng.shuffle(stock)
    hands = [[stock.pop() for _ in range(HAND_SIZE)] for _ in range(players)]
    upcard = stock.pop()
    return stacked_deal(rules, hands, upcard, stock[::-1], dealer=dealer, room=room)


def stacked_deal(
    rules: Rules,
    hands: Sequence[Sequence[Card]],
    upcard: Card,
    stock: Sequence[Card],
    *,
    dealer: int = 0,
    room: int | None = None,
) -> Deal:
    """A deal of chosen cards. `stock` is in the order of drawing."""
    _check_seats(len(hands), dealer)
    if not all(hands):
        raise ValueError("every player needs at least one card")
    return Deal(
        rules=rules,
        hands=tuple(Hand(checked(hand), unseen=OPENING_SLOTS[: len(hand)]) for hand in hands),
        stock=checked(reversed(stock)),
        pile=checked([upcard]),
        dealer=dealer,
        turn=(dealer + 1) % len(hands),
        room=room,
    )


def _check_seats(players: int, dealer: int) -> None:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise ValueError(f"Cambio takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
    if not 0 <= dealer < players:
        raise ValueError(f"the dealer must be a seat from 0 to {players - 1}, not {dealer}")
