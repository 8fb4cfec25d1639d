"""One chat's flood budget, shared by its topics. Nothing is kept back for anything: draws pay, by waiting."""

from bisect import insort

from msgspec import Struct

GROUP_CALLS = 20
# A second more than Telegram's minute, since a call arrives a little after we count it.
WINDOW = 61_000
# With no more calls than this in the window, nobody waits. Each further one holds a draw back for longer.
_CALM = 14
_WAIT_A_CALL, _LONGEST_WAIT = 3_400, 10_200
# How often a table calls when every draw waits the longest.
_SLOWEST_CALL_EVERY = 5_500
# How soon after its draw a turn must find room for its discard, a slap, a gift, and a call or a reply.
_ROOM_NEEDED_AFTER = (1_000, 2_500, 6_500, 14_000)
# Any chat takes about a call a second, and a short burst.
_BURST, _BURST_LASTS = 3, 3_000


class Admitted(Struct, array_like=True):
    """A reply to a command. Who asked, and for what, are digests."""

    asker: int
    content: int
    at: int


class Budget(Struct, omit_defaults=True):
    private: bool = False
    calls: list[int] = []
    paused_until: int = 0
    replies: list[Admitted] = []  # in the last minute
    # Changes to replies that are still to be made, and until when each stands in for another like it.
    edits: dict[str, int] = {}

    def free_at(self) -> int:
        """When a call may be made."""
        return max(self.paused_until, self._leaves(_BURST, _BURST_LASTS), self.room_at(1))

    def room_at(self, calls: int) -> int:
        """When the window has room for this many."""
        return 0 if self.private else self._leaves(GROUP_CALLS - calls + 1, WINDOW)

    def calm_at(self) -> int:
        """When a call costs nobody a wait."""
        return self.room_at(GROUP_CALLS - _CALM + 1)

    def draw_at(self, discarded_at: int, now: int) -> int:
        """A little later as the window fills, so that it seldom comes to waiting for room."""
        used = 0 if self.private else sum(call > now - WINDOW for call in self.calls)
        filling = discarded_at + (used - _CALM) * _WAIT_A_CALL if used > _CALM else 0
        # After a burst nothing leaves the window for a long time, and what room is left must last until then.
        lasting = max(self.room_at(calls) - (calls - 3) * _SLOWEST_CALL_EVERY for calls in range(3, 10))
        return max(
            min(max(filling, lasting), discarded_at + _LONGEST_WAIT),
            *(self.room_at(calls) - after for calls, after in enumerate(_ROOM_NEEDED_AFTER, 1)),
        )

    def spend(self, at: int) -> None:
        self.calls = [call for call in self.calls if call > at - WINDOW][1 - GROUP_CALLS :]
        insort(self.calls, at)

    def _leaves(self, latest: int, span: int) -> int:
        """When the call that is this many from the end has left the span."""
        return self.calls[-latest] + span if len(self.calls) >= latest else 0
