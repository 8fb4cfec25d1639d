"""The rules as data. Only `Rules` knows what a card is worth and what it does."""

from enum import StrEnum

from msgspec import Struct

from .deck import DECK, JOKER, RED_KINGS, Card, rank

MIN_PLAYERS = 2
MAX_PLAYERS = 10
HAND_SIZE = 4
OPENING_SLOTS = (0, 1)


class Step(StrEnum):
    """One step of a power. A look takes one pick, and a swap takes two."""

    LOOK_OWN = "own"
    LOOK_OTHER = "other"
    LOOK_ANY = "any"
    SWAP_TWO = "swap"
    SWAP_OWN = "swap_own"  # one card of your own and one of another player's, picked in either order
    SWAP_SEEN = "swap_seen"  # the two cards that this power has just looked at

    @property
    def swaps(self) -> bool:
        return self in (Step.SWAP_TWO, Step.SWAP_OWN, Step.SWAP_SEEN)


class Power(StrEnum):
    NONE = "none"
    LOOK_OWN = "own"
    LOOK_OTHER = "other"
    LOOK_ANY = "any"
    SWAP = "swap"
    LOOK_OTHER_SWAP = "other_swap"
    LOOK_ANY_SWAP = "any_swap"
    LOOK_TWO_SWAP = "two_swap"
    THREE_STEPS = "three"


class Slaps(StrEnum):
    """Whose cards a player may slap."""

    ANY = "any"
    OWN = "own"
    NONE = "none"


class SlapMatch(StrEnum):
    POINTS = "points"
    RANK = "rank"


class LastLap(StrEnum):
    EVERYONE = "everyone"
    TO_DEALER = "dealer"


class OutOfRange(ValueError):
    def __init__(self, field: str, allowed: range) -> None:
        super().__init__(f"{field} must be a whole number from {allowed[0]} to {allowed[-1]}")
        self.field, self.allowed = field, allowed


# The field of `Rules` that holds the points, or the power, of each kind of card. See `kind`.
POINTS_FIELDS = {
    "A": "ace_points",
    "J": "jack_points",
    "Q": "queen_points",
    "black-K": "black_king_points",
    "red-K": "red_king_points",
    "Joker": "joker_points",
}
POWER_FIELDS = {
    "7": "seven_power",
    "8": "eight_power",
    "9": "nine_power",
    "10": "ten_power",
    "J": "jack_power",
    "Q": "queen_power",
    "black-K": "black_king_power",
    "red-K": "red_king_power",
}
RANGES = {
    **dict.fromkeys(POINTS_FIELDS.values(), range(-5, 51)),
    "penalty_cards": range(1, 3),
    "call_from_lap": range(1, 5),
    "added_when_call_fails": range(51),
    "added_when_call_holds": range(51),
    "going_out_score": range(-50, 51),
}

_STEPS: dict[Power, tuple[Step, ...]] = {
    Power.NONE: (),
    Power.LOOK_OWN: (Step.LOOK_OWN,),
    Power.LOOK_OTHER: (Step.LOOK_OTHER,),
    Power.LOOK_ANY: (Step.LOOK_ANY,),
    Power.SWAP: (Step.SWAP_TWO,),
    Power.LOOK_OTHER_SWAP: (Step.LOOK_OTHER, Step.SWAP_TWO),
    Power.LOOK_ANY_SWAP: (Step.LOOK_ANY, Step.SWAP_TWO),
    Power.LOOK_TWO_SWAP: (Step.LOOK_ANY, Step.LOOK_ANY, Step.SWAP_SEEN),
    Power.THREE_STEPS: (Step.LOOK_OWN, Step.LOOK_OTHER, Step.SWAP_TWO),
}
_STEPS_IF_SWAP_TAKES_OWN = {
    power: tuple(Step.SWAP_OWN if step is Step.SWAP_TWO else step for step in steps)
    for power, steps in _STEPS.items()
} | {Power.LOOK_TWO_SWAP: (Step.LOOK_OWN, Step.LOOK_OTHER, Step.SWAP_SEEN)}
_KINDS = {
    card: "red-K" if card in RED_KINGS else "black-K" if rank(card) == "K" else rank(card) for card in DECK
}
_WITHOUT_JOKERS = tuple(card for card in DECK if card != JOKER)


def kind(card: Card) -> str:
    """The card's rank, except that a king is `black-K` or `red-K`. Cards of one kind always play alike."""
    return _KINDS[card]


class Rules(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The defaults are the `italian` preset. Stored rules leave defaults out, so a default must never change.

    A number outside `RANGES` raises `OutOfRange`. Every combination of the other values is a game that ends.
    """

    ace_points: int = 1
    jack_points: int = 11
    queen_points: int = 11
    black_king_points: int = 11
    red_king_points: int = -1
    joker_points: int = 0
    jokers: bool = True

    seven_power: Power = Power.NONE
    eight_power: Power = Power.LOOK_OWN
    nine_power: Power = Power.LOOK_OTHER
    ten_power: Power = Power.SWAP
    jack_power: Power = Power.THREE_STEPS
    queen_power: Power = Power.NONE
    black_king_power: Power = Power.NONE
    red_king_power: Power = Power.NONE
    swap_takes_own: bool = False

    may_take_discard: bool = False

    slaps: Slaps = Slaps.ANY
    slap_match: SlapMatch = SlapMatch.POINTS
    slap_starts_race: bool = False
    penalty_cards: int = 1

    call_at_any_moment: bool = True
    call_from_lap: int = 1
    caller_wins_tie: bool = True
    added_when_call_fails: int = 10
    added_when_call_holds: int = 5
    caller_scores_zero: bool = False
    caller_is_safe: bool = True
    caller_may_slap: bool = True
    last_lap: LastLap = LastLap.EVERYONE

    going_out_ends_deal: bool = True
    going_out_score: int = -5

    extra_deck_from: tuple[int, ...] = (3, 9)

    def __post_init__(self) -> None:
        for field, allowed in RANGES.items():
            if getattr(self, field) not in allowed:
                raise OutOfRange(field, allowed)

    def points(self, card: Card) -> int:
        field = POINTS_FIELDS.get(_KINDS[card])
        points: int = getattr(self, field) if field else int(_KINDS[card])
        return points

    def power(self, card: Card) -> tuple[Step, ...]:
        """The steps of the card's power, in order."""
        field = POWER_FIELDS.get(_KINDS[card])
        return self.steps(getattr(self, field)) if field else ()

    def steps(self, power: Power) -> tuple[Step, ...]:
        return (_STEPS_IF_SWAP_TAKES_OWN if self.swap_takes_own else _STEPS)[power]

    def match(self, one: Card, other: Card) -> bool:
        """Whether one card may be slapped on the other."""
        if self.slap_match is SlapMatch.RANK:
            return rank(one) == rank(other)
        return self.points(one) == self.points(other)

    @property
    def deck(self) -> tuple[Card, ...]:
        """The cards of one deck."""
        return DECK if self.jokers else _WITHOUT_JOKERS

    def decks(self, players: int) -> int:
        return 1 + sum(players >= threshold for threshold in self.extra_deck_from)
