"""A match as it is stored."""

from enum import StrEnum

from msgspec import Struct, field

from cambio_tg.computer import Level, Memory
from cambio_tg.game import Card, Deal, Phase, Place

from .house import House
from .ids import NOBODY, Badge, Position, User

IN_HAND = -1


class Stage(StrEnum):
    LOBBY = "lobby"
    DEAL = "deal"
    COUNT = "count"
    OVER = "over"
    # The ways to end without a winner.
    IDLE = "idle"
    STOPPED = "stopped"
    DESERTED = "deserted"


class Person(Struct, frozen=True):
    user: User
    name: str
    language: str | None = None


class Tally(Struct, omit_defaults=True):
    deals: int = 0
    points: int = 0
    slaps_won: int = 0
    slaps_missed: int = 0
    races_won: int = 0
    calls: int = 0
    calls_held: int = 0
    went_out: int = 0


class Seat(Struct, omit_defaults=True):
    """All of this is public. A computer has a level, and no user."""

    badge: Badge
    name: str
    user: User = NOBODY
    language: str | None = None
    level: Level | None = None
    total: int = 0
    tally: Tally = field(default_factory=Tally)
    ready: bool = False
    asleep: bool = False
    left: bool = False

    @property
    def attentive(self) -> bool:
        """A person whose move the table waits for."""
        return self.level is None and not self.asleep and not self.left


class FaceUp(Struct, frozen=True, array_like=True):
    """A card that one player may see for a while. The slot `IN_HAND` is the card that they drew."""

    badge: Badge
    slot: int
    card: Card
    until: int


class Claim(Struct, array_like=True):
    """A right slap that waits for the verdict. A computer's has no sequence number."""

    position: Position
    place: Place
    sequence: int | None


class Race(Struct, omit_defaults=True):
    """The slaps on the latest discard, which is part of the match from `version` on."""

    token: str
    version: int
    discarder: Position
    lasts: int
    shown_at: int | None = None
    claims: list[Claim] = []
    verdict_at: int | None = None


class Clock(Struct, omit_defaults=True):
    """The wait for the next move. It runs from when `version` of the match was shown."""

    version: int = 0
    since: int | None = None
    reminded: bool = False
    checked_at: int = 0
    restarted: bool = False


class Reflex(Struct, frozen=True, array_like=True, order=True):
    """When a computer acts out of turn: it slaps if it can, or else with `may_call` thinks of calling."""

    at: int
    position: Position
    may_call: bool


class Lobby(Struct, frozen=True):
    """A lobby to open."""

    house: House
    opener: Person | None
    rematch: bool = False
    with_computer: bool = False


class Public(Struct, kw_only=True, omit_defaults=True):
    """What anyone may know of a match. A match and a view of it both start from this."""

    id: str = ""
    version: int = 0  # counts the changes
    house: House = House()
    stage: Stage = Stage.DESERTED
    opener: User = NOBODY
    seats: list[Seat] = []
    lesson_step: int | None = None
    deal_number: int = 0
    order: list[Badge] = []  # by position
    waiting_call: Position | None = None
    unreachable: bool = False

    @property
    def running(self) -> bool:
        return self.stage in (Stage.DEAL, Stage.COUNT)

    @property
    def active(self) -> bool:
        return self.stage is Stage.LOBBY or self.running

    @property
    def all_asleep(self) -> bool:
        return self.running and not any(seat.attentive for seat in self.seats)

    @property
    def in_play(self) -> bool:
        """Running, and not paused."""
        return self.running and not self.unreachable and not self.all_asleep

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.left]

    def seat_of(self, user: User) -> Seat | None:
        return next((seat for seat in self.seats if seat.user == user), None)

    def present_seat_of(self, user: User) -> Seat | None:
        seat = self.seat_of(user)
        return None if seat is None or seat.left else seat

    def seat_with(self, badge: Badge) -> Seat:
        return next(seat for seat in self.seats if seat.badge == badge)

    def seat_at(self, position: int) -> Seat:
        return self.seat_with(self.order[position])

    def position_of(self, seat: Seat) -> Position | None:
        return Position(self.order.index(seat.badge)) if seat.badge in self.order else None


class Match(Public, kw_only=True, omit_defaults=True):
    deal: Deal | None = None
    looks: dict[Badge, list[FaceUp]] = {}
    memories: dict[Badge, Memory] = {}
    race: Race | None = None
    reflexes: list[Reflex] = []
    clock: Clock = field(default_factory=Clock)
    moved_at: int = 0
    shown: int = 0  # the latest version that the players can see
    draws_held_until: int = 0
    computers_held_until: int = 0
    next_lobby: Lobby | None = None  # it waits until the last count is shown
    due: int | None = None  # the next timer, as of the last tick

    @property
    def dealt(self) -> Deal:
        assert self.deal is not None
        return self.deal

    @property
    def mover(self) -> Position | None:
        """Whose move the deal waits for."""
        if self.stage is not Stage.DEAL:
            return None
        deal = self.dealt
        if deal.giver is not None:
            return Position(deal.giver)
        return Position(deal.turn) if deal.phase in (Phase.DRAW, Phase.HOLD, Phase.POWER) else None

    @property
    def last_count_unshown(self) -> bool:
        return self.stage is Stage.OVER and self.clock.since is None
