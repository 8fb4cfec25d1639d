"""A player's results in one chat, over many matches."""

from msgspec import Struct, field

from .ids import User
from .standings import winners
from .state import Public, Seat, Tally

KEPT_FOR = 365 * 86_400_000
MOST_PLAYERS = 200


class Stats(Struct, omit_defaults=True):
    name: str = ""
    played_at: int = 0
    matches: int = 0
    wins: int = 0
    tally: Tally = field(default_factory=Tally)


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


def drop_old(players: dict[User, Stats], now: int) -> None:
    latest_first = sorted(players, key=lambda user: -players[user].played_at)
    for rank, user in enumerate(latest_first):
        if rank >= MOST_PLAYERS or players[user].played_at + KEPT_FOR <= now:
            del players[user]
