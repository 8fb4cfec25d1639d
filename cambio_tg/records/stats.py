"""A player's results in one chat, over many matches."""

from msgspec import Struct, field

from cambio_tg.computer import Level
from cambio_tg.game import MAX_PLAYERS
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import NewRating
from cambio_tg.match.result import Result
from cambio_tg.match.seats import Tally

from .ratings import Rating, rate

KEPT_FOR = 365 * 86_400_000
MOST_PLAYERS = 200
# A rating is provisional until it rests on this many matches.
SETTLED_FROM = 5


class Wins(Struct, array_like=True):
    matches: int = 0
    wins: int = 0


class Stats(Struct, omit_defaults=True):
    name: str = ""
    played_at: int = 0
    matches: int = 0
    wins: int = 0
    tally: Tally = field(default_factory=Tally)
    rating: Rating | None = None
    against: dict[Level, Wins] = {}  # kept only for matches against computers alone

    def add(self, matches: int, wins: int, tally: Tally) -> None:
        self.matches += matches
        self.wins += wins
        for name in Tally.__struct_fields__:
            setattr(self.tally, name, getattr(self.tally, name) + getattr(tally, name))

    @property
    def provisional(self) -> bool:
        return self.matches < SETTLED_FROM

    @property
    def average(self) -> float:
        return self.tally.points / max(1, self.tally.deals)


class Champion(Struct):
    season: int
    user: User
    name: str
    played_at: int


def enter_match(players: dict[User, Stats], result: Result, now: int) -> None:
    """Someone who asked to be forgotten has no user, and gets no entry."""
    for placing in result.people:
        if user := placing.seat.user:
            stats = players.setdefault(user, Stats())
            stats.name, stats.played_at = placing.seat.name, now
            stats.add(1, placing.won, placing.seat.tally)


def enter_levels(players: dict[User, Stats], result: Result) -> None:
    """After `enter_match`, count the match once against each level of computer that played in it."""
    levels = dict.fromkeys(each.seat.level for each in result.placings if each.seat.level)
    for placing in result.people:
        if not placing.seat.user:
            continue
        for level in levels:
            score = players[placing.seat.user].against.setdefault(level, Wins())
            score.matches += 1
            score.wins += placing.won


def rate_match(players: dict[User, Stats], result: Result) -> dict[User, NewRating]:
    """After `enter_match`, rate its people against each other. A forgotten one counts as a newcomer."""
    users = [each.seat.user for each in result.people]
    before = [players.get(user, Stats()).rating or Rating() for user in users]
    after = rate(before, [each.place for each in result.people])
    changes = {}
    for user, old, new in zip(users, before, after, strict=True):
        if stats := players.get(user):
            stats.rating = new
            changes[user] = NewRating(new.shown, new.shown - old.shown, stats.provisional)
    return changes


def ranking(players: dict[User, Stats]) -> dict[User, int]:
    """Each player's place, best first. Players with the same figures share one."""
    merits = sorted((_merit(stats), user) for user, stats in players.items())
    places: dict[tuple[float, ...], int] = {}
    return {user: places.setdefault(merit, place) for place, (merit, user) in enumerate(merits, 1)}


def leaders(players: dict[User, Stats]) -> list[User]:
    """Those who share the first place, but no more than fit at one table."""
    return [user for user, place in ranking(players).items() if place == 1][:MAX_PLAYERS]


def drop_old(players: dict[User, Stats], now: int) -> None:
    latest_first = sorted(players, key=lambda user: -players[user].played_at)
    for rank, user in enumerate(latest_first):
        if rank >= MOST_PLAYERS or players[user].played_at + KEPT_FOR <= now:
            del players[user]


def _merit(stats: Stats) -> tuple[bool, bool, int, int, float]:
    """Less is better. Provisional ratings come after the others, and the unrated last."""
    rating = stats.rating.shown if stats.rating else 0
    return stats.rating is None, stats.provisional, -rating, -stats.wins, stats.average
