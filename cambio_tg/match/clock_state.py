"""A match's clock and its break, as they are stored. `clocks.py` runs them."""

from enum import IntEnum

from msgspec import Struct

from .ids import Badge


class Break(Struct, frozen=True, array_like=True):
    by: Badge
    since: int


class Lateness(IntEnum):
    """How long the table has waited. Each step includes those before it."""

    IN_TIME = 0
    REMINDED = 1
    OVERDUE = 2  # the others may go on without whoever is to move
    STANDSTILL = 3  # anyone may replace the match


class Clock(Struct, omit_defaults=True):
    """The wait for the next move. It runs from when `version` of the match was shown."""

    version: int = 0
    since: int | None = None
    lateness: Lateness = Lateness.IN_TIME
    checked_at: int = 0
    restarted: bool = False

    @property
    def reminded(self) -> bool:
        return self.lateness >= Lateness.REMINDED

    @property
    def overdue(self) -> bool:
        return self.lateness >= Lateness.OVERDUE

    @property
    def at_standstill(self) -> bool:
        return self.lateness is Lateness.STANDSTILL
