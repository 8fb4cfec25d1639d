"""One chat's flood budget, shared by its topics."""

from bisect import insort
from enum import IntEnum

from msgspec import Struct

GROUP_CALLS = 20
# A second more than Telegram's minute, since a call arrives a little after we count it.
WINDOW = 61_000
_STRETCH_FROM = 14
_LONGEST_STRETCH = 5_000
_QUICKEST_TURN = 1_000
_PATIENCE = 8_000
# Or quick tables would take each call as it becomes free, and other topics would get none.
_LEFT_BY_DRAWS = 2


class Urgency(IntEnum):
    """The value is how many of a group's calls must stay free for more urgent ones."""

    NOW = 0
    SOON = 4
    LATER = 9
    SPARE = 12


class Budget(Struct, omit_defaults=True):
    private: bool = False
    calls: list[int] = []
    paused_until: int = 0
    # Replies to commands that were admitted lately, and until when each keeps its twins out.
    replies: dict[str, int] = {}

    def free_at(self, urgency: Urgency) -> int:
        """When a call of this urgency may be made."""
        # Any chat takes about a call a second. The short burst that Telegram tolerates is kept for discards.
        burst = 3 if urgency is Urgency.NOW else 2
        return max(self.paused_until, self._after(burst, 3_000), self._minute_allows(urgency))

    def soon_at(self, waiting_since: int) -> int:
        """Discards in other topics can keep the budget low for ever, so what has waited counts as urgent."""
        return min(self.free_at(Urgency.SOON), max(self.free_at(Urgency.NOW), waiting_since + _PATIENCE))

    def draw_at(self) -> int:
        """When a draw may follow: a little later as the budget runs low, so that its discard finds room."""
        if self.private or len(self.calls) <= _STRETCH_FROM:
            return 0
        stretch = min(_LONGEST_STRETCH, (len(self.calls) - _STRETCH_FROM) * 1_000)
        return max(
            self.calls[-1] + stretch, self._after(GROUP_CALLS - _LEFT_BY_DRAWS, WINDOW) - _QUICKEST_TURN
        )

    def spend(self, at: int) -> None:
        self.calls = [call for call in self.calls if call > at - WINDOW][1 - GROUP_CALLS :]
        insort(self.calls, at)

    def _minute_allows(self, urgency: Urgency) -> int:
        return 0 if self.private else self._after(GROUP_CALLS - urgency, WINDOW)

    def _after(self, calls: int, span: int) -> int:
        return self.calls[-calls] + span if len(self.calls) >= calls else 0
