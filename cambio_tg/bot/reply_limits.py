"""Which commands get a reply. Each reply takes a call from the game, so floods and repeats get none."""

from enum import Enum, auto
from typing import NamedTuple
from zlib import crc32

from cambio_tg.chat.budget import Admitted, Budget
from cambio_tg.chat.reposts import BURIED_UNDER

_MINUTE = 60_000
_REPEAT_WITHIN = 10_000


class Limit(NamedTuple):
    """Commands in a minute."""

    each_asker: int
    whole_chat: int
    always: int = 0  # an asker's first so many pass even when the chat is over its limit


DURING_PLAY = Limit(5, 8)
# This leaves room for a lobby to open and fill.
BETWEEN_GAMES = Limit(12, 14)
# No flood may keep an admin from stopping a table, not even one by its players.
FOR_MANAGERS = Limit(12, 24, always=2)
IN_PRIVATE = Limit(30, 30)


class Decision(Enum):
    ADMITTED = auto()
    REPEAT = auto()
    FLOOD = auto()


class Question(NamedTuple):
    """`content` is any value that is equal for two commands that would get the same reply."""

    asker: int
    content: object
    message: int = 0
    # Each repeat starts the ten seconds again. That suits `/cambio`, whose board takes two calls to move.
    repeats_extend: bool = False


def admit(budget: Budget, now: int, question: Question, limit: Limit) -> Decision:
    """Count a command, unless it is one too many, or its asker can still see the same reply."""
    recent = budget.replies = [each for each in budget.replies if now < each.at + _MINUTE]
    new = Admitted(_digest(question.asker), _digest(question.content), now, question.message)
    own = [each for each in recent if each.asker == new.asker]
    for each in own:
        in_view = not each.message or new.message - each.message <= 2 * BURIED_UNDER
        if each.content == new.content and now < each.at + _REPEAT_WITHIN and in_view:
            each.message, each.at = new.message, now if question.repeats_extend else each.at
            return Decision.REPEAT
    if len(own) >= (limit.always if len(recent) >= limit.whole_chat else limit.each_asker):
        return Decision.FLOOD
    recent.append(new)
    return Decision.ADMITTED


def allow_repeats(budget: Budget) -> None:
    """A question that was put away may be asked for again at once. It still counts towards a flood."""
    for each in budget.replies:
        each.content = 0


def _digest(value: object) -> int:
    return crc32(repr(value).encode())
