"""The whole bot's budget, as this worker's latest commit found it.

A commit books a time for each call that it starts. Only a second or so is booked ahead: other calls wait in
their worker's send queue.
"""

from .throttle import BROADCASTS_PER_SECOND

# Calls reach Telegram with some jitter, so they are spaced a little wider than its limit.
_MARGIN = 1.05


class BotBudget:
    """Times are in milliseconds. A `cap` fixes the rate, for new messages as for all other calls."""

    def __init__(self, cap: float | None) -> None:
        self.adapts = cap is None
        self.rate: float = cap or BROADCASTS_PER_SECOND
        # However fast edits may go, new messages keep to the limit that Telegram publishes.
        self.message_gap = 0 if cap else 1_000 * _MARGIN / BROADCASTS_PER_SECOND
        self.free_at = 0.0
        self.messages_free_at = 0.0

    @property
    def gap(self) -> float:
        return 1_000 * _MARGIN / self.rate

    def backlog(self, now: int) -> int:
        """How long a call that is booked now would wait."""
        return max(0, int(self.free_at - now))

    def message_backlog(self, now: int) -> int:
        """The same for a new message."""
        return max(self.backlog(now), int(self.messages_free_at - now))
