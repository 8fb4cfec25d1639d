"""Which calls go first when the whole bot has more to send than Telegram takes."""

from collections.abc import Container
from enum import Enum

from msgspec import Struct


class Priority(Enum):
    """The most urgent first. A call may be booked only while the backlog is at most its `limit`, in ms.

    All workers share one backlog. So urgent calls on any worker keep it above the limits of the less urgent
    ones, which must then wait. `posts` marks new messages, which have a backlog of their own.
    """

    PLAY = 1_000, False  # a board that play waits for, or the removal of a card from a DM
    NOTICE = 450, True  # that the bot is busy, or a reply to someone who runs the table
    REPLY = 400, True  # any other reply in a group
    BOARD = 350, False  # any other board, a cleanup or a reminder
    LOOK = 300, False  # a card in a DM, which the popup has already shown
    FIRST_DM = 300, True  # the message in which those cards will appear
    BULK = 50, True  # a reply in a private chat, or an invitation: these can come by the thousand

    def __init__(self, limit: int, posts: bool) -> None:
        self.limit, self.posts = limit, posts


class Backlog(Struct):
    """The whole bot's budget, as one step of a table finds it. Times are in milliseconds."""

    calls: int = 0  # how long the calls that are booked will take
    messages: int = 0  # the same for a new message
    delay: int = 0  # how long a board that play waits for would take, with the queue in front of it
    queued: Container[Priority] = ()  # the priorities that already have a line in the queue
    admitted: Priority | None = None  # the queue has made room for this table's calls of this priority
    wanted: Priority | None = None  # set by the step: its most urgent call that found no room

    def has_room(self, priority: Priority) -> bool:
        booked = self.messages if priority.posts else self.calls
        return priority is self.admitted or (booked <= priority.limit and priority not in self.queued)

    def want(self, priority: Priority) -> None:
        if self.wanted is None or priority.limit > self.wanted.limit:
            self.wanted = priority
