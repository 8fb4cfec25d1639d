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


class Race(Struct, omit_defaults=True):
    """The slaps on the latest discard, which is part of the match from `version` on."""

    token: str
    version: int
    discarder: Position
    lasts: int
    shown_at: int | None = None
    claims: list[Claim] = []
    verdict_at: int | None = None
    seen_live: list[User] = []
    passed: list[Position] = []
    spent: list[Position] = []  # who has used their one attempt in a way that the game never heard of


class Verdict(Struct, frozen=True, array_like=True):
    """`times` are what each right slap counted as, from the discard being shown. The winner's is first."""

    race: str
    winner: Badge
    times: tuple[tuple[Badge, int], ...]


class Reflex(Struct, frozen=True, array_like=True, order=True):
    """When a computer acts out of turn: it slaps if it can, or else with `may_call` thinks of calling."""

    at: int
    position: Position
    may_call: bool
