"""A match's result: who is placed where, and whether it goes on the records. Only `result` decides that."""

from copy import copy
from math import inf

from msgspec import Struct

from .seats import Seat
from .state import Public, Stage


class Placing(Struct, frozen=True):
    """Places count from 1, and players who tie share one."""

    seat: Seat
    place: int
    won: bool


class Result(Struct, frozen=True):
    """The placings are best first. Someone who was removed has none."""

    placings: tuple[Placing, ...] = ()
    recorded: bool = False

    @property
    def people(self) -> list[Placing]:
        return [each for each in self.placings if each.seat.level is None]


def result(match: Public) -> Result:
    """For a match that is still running, this is its result if it were abandoned now."""
    if not match.counts or match.stage is Stage.STOPPED:
        return Result()
    # Without a count, a match has a result only if its people have walked out on one another.
    walkover = len(match.people) < 2
    placed = [
        seat
        for seat in match.seats
        if not seat.removed
        and (seat.tally.deals or (walkover and seat.level is None and match.dealt_in(seat)))
    ]
    if len(placed) < 2:
        return Result()
    ranks = sorted(_rank(match, seat) for seat in placed)
    placings = []
    for seat in sorted(placed, key=lambda seat: _rank(match, seat)):
        place = ranks.index(_rank(match, seat)) + 1
        # The copy keeps the result as it is when a new lobby or a request to be forgotten changes the seat.
        placings.append(Placing(copy(seat), place, place == 1 and (finished(match, seat) or seat.left)))
    return Result(tuple(placings), recorded=match.lesson_step is None)


def finished(match: Public, seat: Seat) -> bool:
    """Whether they are still there, and took part in the last deal that was counted."""
    return not seat.left and seat.last_played >= max(1, match.counted_deals)


def standings(match: Public) -> list[Seat]:
    """Everyone who has a total or a place: by total while the match runs, and then by place."""
    places = {} if match.running else {each.seat.badge: each.place for each in result(match).placings}
    listed = (seat for seat in match.seats if seat.tally.deals or seat.badge in places)
    return sorted(listed, key=lambda seat: (places.get(seat.badge, inf), seat.total))


def winners(match: Public) -> list[Seat]:
    placings = () if match.running else result(match).placings
    return [match.seat_with(each.seat.badge) for each in placings if each.won]


def _rank(match: Public, seat: Seat) -> tuple[float, float, int]:
    """Less is better. Those who finished go by their totals, and the others by how long they stayed."""
    if finished(match, seat):
        return -inf, 0, seat.total
    return -seat.last_played, -seat.left_at if seat.left else -inf, seat.total
