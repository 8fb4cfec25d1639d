"""A slap race as it is stored. `race.py` runs it."""

from msgspec import Struct

from cambio_tg.game import Place

from .ids import Badge, Position, User


class Claim(Struct, array_like=True):
    """A right slap that waits for the verdict. Only one from the chat has a sequence number."""

    position: Position
    place: Place
    sequence: int | None
    made_at: int
    arrived_at: int

    @property
    def from_chat(self) -> bool:
        return self.sequence is not None


class Race(Struct, omit_defaults=True):
    """The slaps on the latest discard. `version` is the first version of the match that has that discard."""

    token: str
    version: int
    discarder: Position
    lasts: int
    shown_at: int | None = None
    claims: list[Claim] = []
    verdict_at: int | None = None
    seen_live: list[User] = []
    passed: list[Position] = []
    spent: list[Position] = []  # who has used up their one attempt without a slap being played in the deal


class Verdict(Struct, frozen=True, array_like=True):
    """`times` says how long after the discard was shown each right slap came. The winner's is first."""

    race: str
    winner: Badge
    times: tuple[tuple[Badge, int], ...]
    timed: bool = True  # false if a slap came from the chat, where only its arrival is known


class Reflex(Struct, frozen=True, array_like=True, order=True):
    """A time at which a computer acts out of turn. It slaps if it can, and otherwise may call."""

    at: int
    position: Position
    may_call: bool
