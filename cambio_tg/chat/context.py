"""What the chat's code is given during one step of a table."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from cambio_tg.match.answers import Answer
from cambio_tg.match.apply import apply
from cambio_tg.match.changes import Change
from cambio_tg.match.inputs import Input, Tick
from cambio_tg.match.state import Match
from cambio_tg.table_id import TableId

from .budget import Budget
from .follow import follow
from .priority import Backlog
from .stored import Chat


class Surroundings(NamedTuple):
    now: int
    rng: Random
    budget: Budget
    backlog: Backlog = Backlog()
    may_send: bool = True


@dataclass(slots=True)
class TableContext:
    id: TableId
    match: Match
    chat: Chat
    around: Surroundings
    changes: list[Change] = field(default_factory=list)
    unticked: bool = False  # an input was applied, and no tick since

    @property
    def now(self) -> int:
        return self.around.now

    @property
    def needs_tick(self) -> bool:
        return self.unticked or (self.match.due or 0) <= self.now

    def apply(self, given: Input) -> Answer:
        """The chat only reads the match. This is its one way to change it."""
        answer, changes = apply(self.match, given, self.now, self.around.rng)
        for change in changes:
            follow(self.chat, change, self.match, self.id, self.now)
        self.changes += changes
        self.unticked = not isinstance(given, Tick)
        return answer
