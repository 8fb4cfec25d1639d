"""Which replies a chat can afford. Each takes a call from the game, so floods and repeats get none."""

from enum import Enum, auto
from typing import NamedTuple
from zlib import crc32

from cambio_tg.chat.budget import Admitted, Budget

MINUTE = 60_000
_REPEAT_WITHIN = 10_000


class Limit(NamedTuple):
    """Replies in a minute."""

    each_asker: int
    whole_chat: int


DURING_PLAY = Limit(5, 8)
# This leaves room for a lobby to open and fill.
BETWEEN_GAMES = Limit(12, 14)
# Beyond the others, so that no flood keeps an admin from stopping a table.
FOR_MANAGERS = Limit(12, 24)
IN_PRIVATE = Limit(30, 30)


class Admission(Enum):
    ADMITTED = auto()
    REPEAT = auto()
    FLOOD = auto()


def admit(
    budget: Budget, now: int, asker: int, content: object, limit: Limit, repeat_within: int = _REPEAT_WITHIN
) -> Admission:
    """Count a reply, unless it is one too many, or this asker has just had one with this content."""
    recent = budget.replies = [each for each in budget.replies if now < each.at + MINUTE]
    new = Admitted(_digest(asker), _digest(content), now)
    own = [each for each in recent if each.asker == new.asker]
    if any(each.content == new.content and now < each.at + repeat_within for each in own):
        return Admission.REPEAT
    if len(recent) >= limit.whole_chat or len(own) >= limit.each_asker:
        return Admission.FLOOD
    recent.append(new)
    return Admission.ADMITTED


def allow_repeats(budget: Budget) -> None:
    """A question that was put away may be asked for again at once. It still counts towards a flood."""
    for each in budget.replies:
        each.content = 0


def _digest(value: object) -> int:
    return crc32(repr(value).encode())
