"""Tables that an error has stopped. They are kept apart from the table in play, so they cannot harm it."""

from msgspec import Struct

from cambio_tg.match.ids import User


class PausedTable(Struct, kw_only=True, omit_defaults=True):
    """`stored` is the table's record as it was last committed, in the format of that time."""

    stored: str
    match: str
    since: int
    error: str  # only its class, since its text can quote a hidden card
    offered_at: int = 0  # when its players were told that it can go on
    # Made-up ids that stand in `stored` for people who asked to be forgotten. They leave when play goes on.
    forgotten: list[User] = []


class PausedTables(Struct, omit_defaults=True):
    """Those of one chat, topic or inline message, oldest first."""

    tables: list[PausedTable] = []

    def with_match(self, match: str) -> PausedTable | None:
        return next((each for each in self.tables if each.match == match), None)
