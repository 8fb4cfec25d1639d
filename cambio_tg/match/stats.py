"""A player's results in one chat, over many matches."""

from msgspec import Struct, field

from cambio_tg.game import MAX_PLAYERS

from .ids import User
from .ratings import Rating, rate
from .standings import may_win, winners
from .state import Public, Seat, Tally

KEPT_FOR = 365 * 86_400_000
MOST_PLAYERS = 200


class Stats(Struct, omit_defaults=True):
    name: str = ""
    played_at: int = 0
    matches: int = 0
    wins: int = 0
    tally: Tally = field(default_factory=Tally)
    rating: Rating | None = None

    @property
    def average(self) -> float:
        return self.tally.points / max(1, self.tally.deals)


class Champion(Struct):
    season: int
    user: User
    name: str
    played_at: int


def people(match: Public) -> list[Seat]:
    """Those whose match it was. Someone who asked to be forgotten has no user."""
    return [seat for seat in match.seats if seat.user and seat.tally.deals]


def against_computers_alone(match: Public) -> bool:
    return sum(seat.level is None and seat.tally.deals > 0 for seat in match.seats) < 2


def enter_match(players: dict[User, Stats], match: Public, now: int) -> None:
    for seat in people(match):
        stats = players.setdefault(seat.user, Stats())
        stats.name, stats.played_at = seat.name, now
        stats.matches += 1
        stats.wins += seat in winners(match)
        for name in Tally.__struct_fields__:
            setattr(stats.tally, name, getattr(stats.tally, name) + getattr(seat.tally, name))


def rate_match(players: dict[User, Stats], match: Public) -> dict[User, tuple[int, int]]:
    """Rate the people of an entered match against each other. Gives each new rating, and its change."""
    seats = people(match)
    if len(seats) < 2:
        return {}
    results = [(not may_win(match, seat), seat.total) for seat in seats]
    before = [players[seat.user].rating or Rating() for seat in seats]
    after = rate(before, [sorted(results).index(result) for result in results])
    changes = {}
    for seat, old, new in zip(seats, before, after, strict=True):
        players[seat.user].rating = new
        changes[seat.user] = new.shown, new.shown - old.shown
    return changes


def ranked(players: dict[User, Stats]) -> list[User]:
    return sorted(players, key=lambda user: (_merit(players[user]), user))


def leaders(players: dict[User, Stats]) -> list[User]:
    """Those who share the first place, up to a table's worth."""
    order = ranked(players)[:MAX_PLAYERS]
    return [user for user in order if _merit(players[user]) == _merit(players[order[0]])]


def drop_old(players: dict[User, Stats], now: int) -> None:
    latest_first = sorted(players, key=lambda user: -players[user].played_at)
    for rank, user in enumerate(latest_first):
        if rank >= MOST_PLAYERS or players[user].played_at + KEPT_FOR <= now:
            del players[user]


def _merit(stats: Stats) -> tuple[bool, int, int, float]:
    """Less is better. The unrated come last."""
    return stats.rating is None, -stats.rating.shown if stats.rating else 0, -stats.wins, stats.average
