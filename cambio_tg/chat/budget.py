"""One chat's flood budget, shared by its topics. A call here is a call to Telegram.

When the budget runs low, the next draw is delayed until its turn will find room. The calls of that turn are
then reserved: a reply, or an edit that play does not wait for, gets only the room that is left over.
"""

from bisect import insort

from msgspec import Struct

GROUP_CALLS = 20
# A second more than Telegram's minute, since a call arrives a little after we count it.
WINDOW = 61_000
# With no more calls than this in the window, no draw waits. Each further call delays the draw some more.
_CALM = 14
_WAIT_A_CALL, _LONGEST_WAIT = 3_400, 10_200
# The mean time between a table's Telegram calls when every draw has the longest delay.
_SLOWEST_CALL_EVERY = 4_500
# How soon after its draw a turn must find room for its discard, a miss, a won slap and a gift.
_TURN_NEEDS_ROOM_AFTER = (1_000, 3_000, 5_200, 9_000)
_CALLS_OF_A_TURN = len(_TURN_NEEDS_ROOM_AFTER)
# A draw waits for no more replies than this, so that a flood of commands cannot stop the game.
_REPLIES_A_TURN = 2
# No draw waits for an unsent reply whose name starts with this.
BROWSING = "browse"
# The tables of a busy forum can reserve every call. After this long, any call may take the next free one.
OVERDUE_AFTER = 60_000
# Any chat takes about a call a second, and a short burst.
_BURST, _BURST_LASTS = 3, 3_000


class Admitted(Struct, array_like=True):
    """A command that was given a reply. `asker` and `content` are hashes."""

    asker: int
    content: int
    at: int
    message: int = 0  # the id of the command, or of its latest repeat


class Budget(Struct, omit_defaults=True):
    private: bool = False
    calls: list[int] = []
    paused_until: int = 0
    # When the next turn may begin. If that has passed, play may need its calls at any moment.
    turn_at: int = 0
    replies: list[Admitted] = []  # in the last minute
    # The replies that are still to be sent, oldest first. Each entry expires unless its worker renews it.
    unsent: dict[str, int] = {}

    def free_at(self) -> int:
        """When Telegram will take a call."""
        return max(self.paused_until, self._expires(_BURST, _BURST_LASTS), self.room_at(1))

    def room_at(self, calls: int) -> int:
        """When the window has room for this many calls."""
        return 0 if self.private else self._expires(GROUP_CALLS + 1 - min(calls, GROUP_CALLS), WINDOW)

    def unreserved_at(self, owed_since: int, calls: int = 1, *, reserved: int = _CALLS_OF_A_TURN) -> int:
        """When this many calls can be made, and still leave room for the reserved calls of a turn."""
        turn_fits_at = self._turn_fits_at(calls, reserved)
        at = max(self.room_at(calls), turn_fits_at if turn_fits_at > self.turn_at else 0)
        return max(self.free_at(), min(at, owed_since + OVERDUE_AFTER))

    def calm_at(self) -> int:
        """From when one more call would delay no draw."""
        return self.room_at(GROUP_CALLS - _CALM + 1)

    def idle_at(self) -> int:
        """From when one more call would delay no draw, even with a whole turn's calls on top."""
        return self.room_at(GROUP_CALLS - _CALM + _CALLS_OF_A_TURN)

    def draw_at(self, discarded_at: int, now: int) -> int:
        """When the next draw may open. It is delayed a little as the window fills, to avoid one long wait."""
        used = 0 if self.private else sum(call > now - WINDOW for call in self.calls)
        filling = discarded_at + (used - _CALM) * _WAIT_A_CALL if used > _CALM else 0
        # After a burst nothing leaves the window for a long time, and what room is left must last until then.
        lasting = max(self.room_at(calls) - (calls - 3) * _SLOWEST_CALL_EVERY for calls in range(3, 10))
        replies = min(
            _REPLIES_A_TURN,
            sum(until > now and not key.startswith(BROWSING) for key, until in self.unsent.items()),
        )
        wished = max(filling, lasting, self._turn_fits_at(replies))
        return max(min(wished, discarded_at + _LONGEST_WAIT), self._turn_fits_at(0))

    def spend(self, at: int) -> None:
        self.calls = [call for call in self.calls if call > at - WINDOW][1 - GROUP_CALLS :]
        insort(self.calls, at)

    def _turn_fits_at(self, others: int, calls: int = _CALLS_OF_A_TURN) -> int:
        """When a turn can begin and find room for each of its calls in time, after this many other calls."""
        needs = enumerate(_TURN_NEEDS_ROOM_AFTER[:calls], 1 + others)
        return max(self.room_at(nth) - after for nth, after in needs)

    def _expires(self, nth: int, window: int) -> int:
        """The time at which the nth most recent call drops out of the window."""
        return self.calls[-nth] + window if len(self.calls) >= nth else 0
