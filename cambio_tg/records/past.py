"""A chat's latest matches, each with its score sheet and its deals."""

from collections.abc import Iterable
from math import inf

from msgspec import Struct, field

from cambio_tg.computer import Level
from cambio_tg.match.house import House
from cambio_tg.match.ids import NOBODY, Badge, User
from cambio_tg.match.recording import CountedDeal
from cambio_tg.match.result import Result
from cambio_tg.match.seats import Seat
from cambio_tg.match.state import Public
from cambio_tg.table_id import TableId

MOST_MATCHES = 20
DAYS_KEPT = 30
KEPT_FOR = DAYS_KEPT * 86_400_000


class Player(Struct, omit_defaults=True):
    """A player who asked to be forgotten has neither name nor user."""

    badge: Badge
    name: str = ""
    user: User = NOBODY
    level: Level | None = None


class PastMatch(Struct, kw_only=True, omit_defaults=True):
    """It holds only deals that were counted, so nothing in it is secret."""

    table: TableId = TableId(0)
    house: House = field(default_factory=House)
    players: list[Player] = []
    deals: list[CountedDeal] = []
    counted_at: int = 0  # of its latest deal
    ended: bool = False
    places: dict[Badge, int] = {}
    winners: list[Badge] = []

    @property
    def people(self) -> set[User]:
        return {player.user for player in self.players} - {NOBODY}

    @property
    def seats(self) -> list[Seat]:
        """The players as seats, which is what the functions in `words` take."""
        return [Seat(each.badge, each.name, each.user, each.level) for each in self.players]

    def deal(self, number: int) -> CountedDeal | None:
        return next((deal for deal in self.deals if deal.number == number), None)

    def has(self, deal: int) -> bool:
        """The deal 0 stands for the score sheet."""
        return not deal or self.deal(deal) is not None

    def sheet(self) -> list[tuple[Seat, list[int | None], int]]:
        """Each player, best first, with their score in each deal that they were dealt, and their total."""
        totals = self.deals[-1].totals
        scores = [dict(zip(deal.order, deal.scores, strict=True)) for deal in self.deals]
        seats = sorted(self.seats, key=lambda seat: (self.places.get(seat.badge, inf), totals[seat.badge]))
        return [(seat, [each.get(seat.badge) for each in scores], totals[seat.badge]) for seat in seats]

    def enter_deal(self, table: TableId, match: Public, deal: CountedDeal, now: int) -> None:
        self.table, self.house, self.counted_at = table, match.house, now
        self.players = [
            Player(seat.badge, seat.name, seat.user, seat.level)
            for seat in match.seats
            if seat.badge in deal.totals
        ]
        self.deals.append(deal)

    def enter_result(self, result: Result) -> None:
        self.ended = True
        self.places = {each.seat.badge: each.place for each in result.placings}
        self.winners = [each.seat.badge for each in result.placings if each.won]

    def forget(self, user: User) -> None:
        self.players = [Player(each.badge) if each.user == user else each for each in self.players]


class History(Struct, omit_defaults=True):
    """The ids of a chat's past matches, the latest last. An id begins with its match's time."""

    matches: list[str] = []
    # Never read. It makes each count write this record again, so that it expires no sooner than its matches.
    changed_at: int = 0

    def add(self, ids: Iterable[str], now: int) -> list[str]:
        """Returns the oldest ids, for which there is no more room."""
        listed = sorted({*self.matches, *ids})
        self.matches, self.changed_at = listed[-MOST_MATCHES:], now
        return listed[:-MOST_MATCHES]
