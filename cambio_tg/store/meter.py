"""What a worker counts, until the counts are added to those of the others in Redis."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 1.5, 2.5, 5.0, 10.0, 30.0)


class Meter:
    def __init__(self) -> None:
        self.counts: defaultdict[str, float] = defaultdict(float)
        # Hears of each send that Telegram answered: how many milliseconds it took, and whether with a 429.
        self.call_ended: Callable[[int, bool], None] = lambda took, flooded: None

    def count(self, name: str) -> None:
        self.counts[name] += 1

    def observe(self, name: str, seconds: float) -> None:
        """Add to a histogram: `<name>:<index of the bucket>` and `<name>:sum`."""
        self.counts[f"{name}:{bisect_left(BUCKETS, seconds)}"] += 1
        self.counts[f"{name}:sum"] += seconds
