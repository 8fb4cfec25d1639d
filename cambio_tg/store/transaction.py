"""One attempt at a commit: the records that it has read, and its changes to them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from cambio_tg.chat.budget import Budget
from cambio_tg.match.ids import User
from cambio_tg.records.past import History, PastMatch
from cambio_tg.table import Table
from cambio_tg.table_id import TableId

from .format import (
    BUDGET,
    CHAT,
    DAY,
    HEADER,
    HISTORY,
    HOUR,
    PAST,
    PAUSED,
    PLAYER,
    TABLE,
    Kind,
    Unreadable,
    encode_body,
    with_header,
)
from .paused import PausedTables
from .records import ChatRecord, PlayerRecord
from .throttle import Throttle

T = TypeVar("T")

DUE, TIDY = "due", "tidy"
ASIDE = "aside"
_THROTTLE = Kind("throttle", Throttle, HOUR)
_SET_ASIDE_FOR = 30 * DAY
# A match's result is entered when it expires, so its table must still be there if the bot is down then.
_KEPT_PAST_DUE = 6 * DAY
# A longer record cannot be blank, so it is not compared with a blank one.
_LONGEST_BLANK = 500


class Write(NamedTuple):
    """`stored` is None for a record that was only read, and empty for one to delete."""

    name: str
    revision: bytes
    stored: bytes | None
    lasts: int


@dataclass(slots=True)
class _Read:
    kind: Kind[Any]
    stored: bytes
    value: Any
    blank: Callable[[], Any]
    broken: bool = False


class Transaction:
    """Change the records in place. A missing record reads as a blank one, and a blank one is not stored."""

    def __init__(self, lookup: Callable[[str], bytes], now: int, backlog: int, message_backlog: int) -> None:
        self.now = now
        self.backlog = backlog
        self.message_backlog = message_backlog
        self._lookup = lookup
        self._begin()

    def _begin(self) -> None:
        self.sends = 0
        self.counts: list[str] = []  # for the meter, once this is committed
        self.new_messages = 0  # among the sends
        self.warnings: list[tuple[str, TableId, str]] = []
        self.schedule: dict[tuple[str, str], int | None] = {}
        self.announced: set[str] = set()
        self._reads: dict[str, _Read] = {}
        self._aside: dict[str, Write] = {}

    def table(self, id: TableId) -> Table:
        return self._get(TABLE, f"table:{id}", lambda: Table(id))

    def budget(self, chat: int) -> Budget:
        return self._get(BUDGET, f"budget:{chat}", lambda: Budget(private=chat > 0))

    def chat(self, chat: int) -> ChatRecord:
        return self._get(CHAT, f"chat:{chat}", ChatRecord)

    def player(self, user: User) -> PlayerRecord:
        return self._get(PLAYER, f"player:{user}", PlayerRecord)

    def paused(self, id: TableId) -> PausedTables:
        return self._get(PAUSED, f"paused:{id}", PausedTables)

    def past(self, id: str) -> PastMatch:
        return self._get(PAST, f"past:{id}", PastMatch)

    def history(self, chat: int) -> History:
        return self._get(HISTORY, f"history:{chat}", History)

    def throttle(self) -> Throttle:
        return self._get(_THROTTLE, _THROTTLE.name, Throttle)

    def list_past(self, chat: int, ids: Iterable[str]) -> None:
        """Adds matches to a chat's history. If that is full, its oldest matches are deleted."""
        for id in self.history(chat).add(ids, self.now):
            self.drop_past(id)

    def drop_past(self, id: str) -> None:
        self.past(id)
        self._reads[f"past:{id}"].value = PastMatch()

    def aside(self, name: str) -> bytes:
        """A record that was set aside, as it was stored."""
        stored = self._lookup(name)
        self._aside[name] = Write(name, stored[:HEADER], None, 0)
        return stored

    def drop_aside(self, name: str) -> None:
        self._aside[name] = self._aside[name]._replace(stored=b"")

    def start_over(self) -> None:
        """Undo every change. The commit still checks all that was read, since it may have been stale."""
        reads = self._reads
        self._begin()
        for name, read in reads.items():
            self._get(read.kind, name, read.blank)

    def warn(self, metric: str, table: TableId, text: str) -> None:
        """The metric is counted, and the text logged, only if this transaction commits."""
        self.warnings.append((metric, table, text))

    def put_table(self, table: Table) -> None:
        self.table(table.id)
        self._reads[f"table:{table.id}"].value = table

    def wake_table_at(self, id: TableId, due: int | None) -> None:
        self.schedule[DUE, str(id)] = due

    def announce(self, id: TableId) -> None:
        """Tell the feed, if this commit changes the table."""
        self.announced.add(f"table:{id}")

    def tidy_chat_at(self, chat: int, due: int | None) -> None:
        self.schedule[TIDY, str(chat)] = due

    @property
    def names_set_aside(self) -> list[str]:
        return [name for name, read in self._reads.items() if read.broken]

    def writes(self) -> list[Write]:
        writes = list(self._aside.values())
        for name, read in self._reads.items():
            body, stored = encode_body(read.value), None
            if read.broken:
                writes.append(Write(f"{ASIDE}:{name}:{self.now}", b"", read.stored, _SET_ASIDE_FOR))
            if read.broken or body != read.stored[HEADER:]:
                blank = len(body) < _LONGEST_BLANK and read.value == read.blank()
                stored = (b"" if read.stored else None) if blank else with_header(body)
            writes.append(Write(name, read.stored[:HEADER], stored, self._lasts(name, read)))
        return writes

    def _lasts(self, name: str, read: _Read) -> int:
        lasts = read.kind.lasts
        if isinstance(read.value, PastMatch):
            # Taking a name out of it must not keep the other names for longer.
            return max(1, read.value.counted_at + lasts - self.now)
        due = self.schedule.get((DUE, name.partition(":")[2])) if read.kind is TABLE else None
        return lasts if due is None else max(lasts, due - self.now + _KEPT_PAST_DUE)

    def _get(self, kind: Kind[T], name: str, blank: Callable[[], T]) -> T:
        if name not in self._reads:
            stored = self._lookup(name)
            try:
                self._reads[name] = _Read(kind, stored, kind.decode(stored) if stored else blank(), blank)
            except Unreadable:
                self._reads[name] = _Read(kind, stored, blank(), blank, broken=True)
        value: T = self._reads[name].value
        return value
