"""Counting play, for the operator. The lesson does not count."""

from collections.abc import Iterator

from cambio_tg.match.changes import Change, Dealt, Ended
from cambio_tg.match.state import Match, Stage


def counted(match: Match, changes: list[Change]) -> Iterator[str]:
    """The meter's name for each thing that these changes count as."""
    for change in changes if match.lesson_step is None else ():
        if isinstance(change, Dealt):
            yield from ("deals", "matches") if change.after is Stage.LOBBY else ("deals",)
        elif isinstance(change, Ended) and change.stage is Stage.OVER:
            yield "matches_finished"
