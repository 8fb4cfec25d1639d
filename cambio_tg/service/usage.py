"""Counting play, for the operator. The lesson does not count."""

from collections.abc import Iterator

from cambio_tg.match.changes import Change, Dealt, Ended
from cambio_tg.match.state import Match, Stage
from cambio_tg.store.meter import Meter

# A slower slap is not a reflex, and would distort the mean.
_QUICK_SLAP = 3_000


def counted(match: Match, changes: list[Change]) -> Iterator[str]:
    """The meter's name for each thing that these changes count as."""
    for change in changes if match.lesson_step is None else ():
        if isinstance(change, Dealt):
            yield from ("deals", "matches") if change.after is Stage.LOBBY else ("deals",)
        elif isinstance(change, Ended) and change.stage is Stage.OVER:
            yield "matches_finished"


def time_slap(meter: Meter, name: str, took: int) -> None:
    """Records a right slap's time. The chat's mean minus the live table's is Telegram's delay."""
    if 0 <= took <= _QUICK_SLAP:
        meter.observe(name, took / 1_000)
