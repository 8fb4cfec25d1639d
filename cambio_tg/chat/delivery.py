"""A call to Telegram: the lease that allows it, and the report of how it ended."""

from enum import StrEnum

from msgspec import Struct

from cambio_tg.match.ids import User
from cambio_tg.match.state import FaceUp


class _Lease(Struct, kw_only=True, omit_defaults=True, tag=True):
    """The right to make one call. The class names are stored. `message` is 0 to send a new one."""

    id: str = ""
    until: int = 0


class BoardLease(_Lease):
    """The call shows this `edition` of the board, which has this `version` of the match."""

    message: int
    edition: int
    version: int


class DmLease(_Lease):
    user: User
    message: int = 0
    cards: tuple[FaceUp, ...] = ()


class ReminderLease(_Lease):
    """It is never retried. The board shows the reminder too, so a lost DM is better than a doubled one."""

    user: User


class VerdictsLease(_Lease):
    count: int


class CleanupLease(_Lease):
    message: int


Lease = BoardLease | DmLease | ReminderLease | VerdictsLease | CleanupLease


def posts_message(lease: Lease) -> bool:
    return isinstance(lease, ReminderLease) or (isinstance(lease, BoardLease | DmLease) and not lease.message)


class CallResult(StrEnum):
    DONE = "done"
    UNSENT = "unsent"  # the lease ran out, or the worker stopped, before the call was made
    FAILED = "failed"  # Telegram objects to this call
    DOWN = "down"  # it refuses every call, as when the token was revoked
    UNKNOWN = "unknown"  # it may still take effect
    FLOOD = "flood"
    GONE = "gone"  # the message was deleted
    BARRED = "barred"  # the bot may not do that there


class Report(Struct, frozen=True):
    """How a call ended: the id of a sent message, or the wait that Telegram asks for, and when."""

    result: CallResult
    message: int = 0
    wait: int = 0
    at: int = 0
