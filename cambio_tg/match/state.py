"""A match as it is stored."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct, field

from cambio_tg.computer import Memory
from cambio_tg.game import Card, Deal, Event, Phase

from .clock_state import Break, Clock
from .house import House
from .ids import NOBODY, Badge, Position, User
from .race_state import Race, Reflex, Verdict
from .recording import Entry, Recording
from .seats import GONE, Person, Seat, SeatNews

IN_HAND = -1
_IN_A_TURN = (Phase.DRAW, Phase.HOLD, Phase.POWER)


class Stage(StrEnum):
    LOBBY = "lobby"
    DEAL = "deal"
    COUNT = "count"
    OVER = "over"  # it ended at a count
    # The ways to end without a count.
    IDLE = "idle"  # the lobby was never dealt
    STOPPED = "stopped"  # with no result
    DESERTED = "deserted"  # its last person left
    ABANDONED = "abandoned"  # it was replaced, expired or was closed from outside, and stands as it was


class FaceUp(Struct, frozen=True, array_like=True):
    """A card that one player may see for a while. The slot `IN_HAND` is the card that they drew."""

    badge: Badge
    slot: int
    card: Card
    until: int


class Presence(Struct, frozen=True, array_like=True):
    """A player at the live table, and how much earlier than its arrival their slap may count."""

    until: int
    allowance: int
    # The `until` of each socket, since a person may have the page open on two devices.
    sockets: dict[int, int] = {}


class NewRules(Struct, array_like=True):
    """The lobby's house rules changed in this `version`. The first deal waits until they were shown."""

    version: int
    shown_at: int | None = None
    deal_waits: bool = False


class Lobby(Struct, frozen=True):
    """A lobby to open."""

    house: House
    opener: Person | None
    rematch: bool = False
    private: bool = False  # nobody else can come, so a computer sits down
    counts_wait: bool = False
    id: str = ""  # for a match whose buttons are out before it opens
    own_house: bool = False  # `house` was chosen at this table, and is not just the chat's


class Public(Struct, kw_only=True, omit_defaults=True):
    """What anyone may know of a match. A match and a view of it both start from this."""

    id: str = ""
    version: int = 0  # counts the changes
    house: House = House()
    own_house: House | None = None  # what was chosen at this table, which its rematch will play
    stage: Stage = Stage.DESERTED
    opener: User = NOBODY
    seats: list[Seat] = []
    lesson_step: int | None = None
    deal_number: int = 0
    counted_deals: int = 0
    review: str = ""  # the id under which its counted deals are kept
    last_review: tuple[str, int] | None = None  # the review id and number of the table's latest counted deal
    order: list[Badge] = []  # by position
    waiting_call: Position | None = None
    unreachable: bool = False
    private: bool = False
    # The next deal will overwrite the count's message, so a count has no clock until one player is ready.
    counts_wait: bool = False
    # Everyone in the first deal has had a turn. From then on the match has a result, even if players leave.
    counts: bool = False
    break_asked: Badge | None = None  # who asked for a break that begins once the time for slaps has passed
    on_break: Break | None = None
    took_break: list[Badge] = []  # in this deal
    clock: Clock = field(default_factory=Clock)
    verdict: Verdict | None = None  # of the deal's latest race that was won
    missed_deals_cost: int = 0  # the sum of each deal's highest score, which a newcomer starts from
    halved: list[Badge] = []  # whose total hit the target exactly at this count
    removed: list[User] = []
    stopped_by: Person | None = None
    missing: list[Person] = []  # asleep when the last match ended, so not seated in its rematch

    @property
    def running(self) -> bool:
        return self.stage in (Stage.DEAL, Stage.COUNT)

    @property
    def active(self) -> bool:
        return self.stage is Stage.LOBBY or self.running

    @property
    def takes_house_rules(self) -> bool:
        """Whether settings that are changed here are this table's, and not just the chat's."""
        return self.active and self.lesson_step is None

    @property
    def players(self) -> list[Seat]:
        """Those who are still in the match. Anyone else who has a seat is a bystander until dealt in."""
        return [seat for seat in self.seats if not seat.left and self.dealt_in(seat)]

    @property
    def people(self) -> list[Seat]:
        """The players who are not computers."""
        return [seat for seat in self.players if seat.level is None]

    @property
    def all_asleep(self) -> bool:
        """Someone who waits to be dealt in cannot move the match on, so they do not count."""
        for seat in self.seats:
            if seat.attentive and (
                seat.badge in self.order or (seat.tally.deals and self.stage is Stage.COUNT)
            ):
                return False
        return self.running

    @property
    def last_deal(self) -> bool:
        """Whether it is known that no deal follows this one."""
        if self.deal_number >= self.house.deals or self.target_reached:
            return True
        return self.running and sum(map(self.below_target, self.players)) < 2

    @property
    def target_reached(self) -> bool:
        """Only those who played the deal that was just counted can end the match by reaching the target."""
        counted = self.counted_deals == self.deal_number
        return counted and not all(self.below_target(self.seat_with(badge)) for badge in self.order)

    @property
    def turn_number(self) -> int:
        """How many turns of this deal have been played."""
        return sum(seat.turns for seat in self.seats)

    @property
    def alone(self) -> bool:
        """There is no other person at the table."""
        return len([seat for seat in self.seats if seat.level is None and seat.standing not in GONE]) == 1

    @property
    def break_called(self) -> bool:
        """A break has begun, or will as soon as the time for slaps has passed."""
        return self.on_break is not None or self.break_asked is not None

    @property
    def gives_way(self) -> bool:
        """Whether anyone may replace the match with a new one."""
        return self.running and not self.on_break and (not self.in_play or self.clock.at_standstill)

    @property
    def unready(self) -> list[Seat]:
        """Who has yet to take the opening look, or at a count to ask for the next deal."""
        asked = (seat for seat in self.seats if self.stage is Stage.COUNT or seat.badge in self.order)
        return [seat for seat in asked if seat.attentive and not seat.ready]

    @property
    def awaits_first_ready(self) -> bool:
        return self.counts_wait and self.stage is Stage.COUNT and not any(seat.ready for seat in self.seats)

    @property
    def in_play(self) -> bool:
        """Running, and not paused."""
        return self.running and not self.unreachable and not self.all_asleep

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.left]

    def dealt_in(self, seat: Seat) -> bool:
        """Whether the seat has had cards in any deal of this match."""
        return seat.tally.deals > 0 or seat.badge in self.order

    def asleep_to(self, user: User) -> bool:
        """Whether every player is asleep, and this person cannot wake the match since they hold no cards."""
        seat = self.seat_of(user)
        return self.all_asleep and not (seat and seat.badge in self.order)

    def below_target(self, seat: Seat) -> bool:
        return not self.house.target or seat.total < self.house.target

    def plays_next_deal(self, seat: Seat) -> bool:
        """Someone who has reached the target by missing deals stays out, or they would end the match."""
        return not (self.last_deal or seat.left) and self.below_target(seat)

    def may_call_break(self, seat: Seat) -> bool:
        """A break restarts the clock, so without a limit it could put off a turn for ever."""
        return self.running and seat.badge in self.order and seat.badge not in self.took_break

    def seat_of(self, user: User) -> Seat | None:
        # A loop costs a third of a generator, and every tap comes here and below many times.
        for seat in self.seats:
            if seat.user == user:
                return seat
        return None

    def present_seat_of(self, user: User) -> Seat | None:
        seat = self.seat_of(user)
        return None if seat is None or seat.left else seat

    def seat_with(self, badge: Badge) -> Seat:
        for seat in self.seats:
            if seat.badge == badge:
                return seat
        raise LookupError(badge)

    def seat_at(self, position: int) -> Seat:
        return self.seat_with(self.order[position])

    def position_of(self, seat: Seat) -> Position | None:
        return Position(self.order.index(seat.badge)) if seat.badge in self.order else None


class Match(Public, kw_only=True, omit_defaults=True):
    deal: Deal | None = None
    recording: Recording | None = None
    new_rules: NewRules | None = None
    looks: dict[Badge, list[FaceUp]] = {}
    memories: dict[Badge, Memory] = {}
    race: Race | None = None
    reflexes: list[Reflex] = []
    last_dealer: Badge | None = None  # of the match before a rematch
    moved_at: int = 0
    shown: int = 0  # the latest version that the players can see
    draws_held_until: int = 0
    presence: dict[User, Presence] = {}
    watched_until: int = 0
    log: list[tuple[int, Event | SeatNews]] = []  # by version, while somebody watches
    next_lobby: Lobby | None = None  # it waits until the last match's result is shown
    due: int | None = None  # the next timer, as of the last tick

    def add_to_recording(self, entries: Iterable[Entry], now: int) -> None:
        self.recording = self.recording and self.recording.add(entries, now)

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
        return Position(deal.turn) if deal.phase in _IN_A_TURN else None

    def is_to_move(self, seat: Seat) -> bool:
        return (mover := self.mover) is not None and self.order[mover] == seat.badge

    @property
    def mover_is_awaited(self) -> bool:
        return (mover := self.mover) is not None and self.seat_at(mover).attentive

    @property
    def all_live(self) -> bool:
        """Every person who is awake is at the live table, so nothing need wait for the chat."""
        if not self.presence:
            return False
        awake = [seat.user for seat in self.seats if seat.attentive]
        return bool(awake) and all(user in self.presence for user in awake)

    @property
    def result_unshown(self) -> bool:
        return self.stage in (Stage.OVER, Stage.ABANDONED) and self.clock.since is None
