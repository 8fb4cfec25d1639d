"""Who may stop a match or remove a player. Both the question and the order that follows it use this."""

from enum import Enum, auto

from .ids import User
from .result import result
from .seats import Seat
from .state import Public


class Stopping(Enum):
    """What happens when someone asks to stop a match."""

    REFUSED = auto()
    LEAVES = auto()  # only the asker leaves, since the others have not all agreed
    ERASES = auto()  # it ends with no winner and no record
    ABANDONS = auto()  # it ends, and is recorded as it stands


def stopping(match: Public, user: User | None, *, admin: bool) -> Stopping:
    """`user` is None for an admin who is anonymous."""
    seat = match.seat_of(user) if user else None
    present = seat is not None and not seat.left
    held_up = match.gives_way or match.clock.overdue
    if not match.counts and (admin or user == match.opener or (held_up and present)):
        return Stopping.ERASES
    if seat is not None and match.dealt_in(seat):
        if seat.left:
            return Stopping.REFUSED
        return Stopping.LEAVES if yet_to_agree(match, seat) else Stopping.ERASES
    if not admin:
        return Stopping.REFUSED
    # An admin whom we cannot tell from the players may be the one who is losing.
    may_be_playing = user is None or any(not (each.user or each.level) for each in match.seats)
    return Stopping.ABANDONS if may_be_playing and result(match).recorded else Stopping.ERASES


def yet_to_agree(match: Public, asker: Seat) -> list[Seat]:
    """The other people who would have to agree before the match stops with no record."""
    return [seat for seat in match.people if seat.badge != asker.badge and not seat.would_stop]


def may_remove_alone(match: Public, user: User, target: Seat, *, admin: bool) -> bool:
    if admin or target.user == user:
        return True
    if match.dealt_in(target):
        return False
    # Whoever may seat a computer may also send it away.
    return user == match.opener or (target.level is not None and match.seat_of(user) is not None)


def removers(match: Public, target: Seat) -> list[Seat]:
    """The people who must all agree to remove this player. One person's vote cannot remove another."""
    others = [seat for seat in match.people if seat.badge != target.badge]
    return others if match.dealt_in(target) and (len(others) > 1 or target.level) else []


def removable(match: Public, user: User, *, admin: bool) -> list[Seat]:
    """The other players whom this person may remove, or propose to remove."""
    return [
        seat
        for seat in match.present
        if seat.user != user
        and (
            may_remove_alone(match, user, seat, admin=admin)
            or any(each.user == user for each in removers(match, seat))
        )
    ]
