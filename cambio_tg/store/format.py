"""The stored format: `<version, 2 digits>:<revision, 12 characters>:<JSON>` in a Redis string."""

from binascii import hexlify
from dataclasses import dataclass, field
from os import urandom
from typing import Any, Generic, TypeVar

import msgspec

from cambio_tg.chat.budget import Budget
from cambio_tg.records.past import KEPT_FOR, History, PastMatch
from cambio_tg.table import Table

from .paused import PausedTables
from .records import ChatRecord, PlayerRecord
from .upgrades import UPGRADES

VERSION = 3
HEADER = 16
HOUR = 3_600_000
DAY = 24 * HOUR

T = TypeVar("T")
encode_body = msgspec.json.Encoder().encode


class Unreadable(Exception):
    """Carries no detail, since a decoder's message can quote a hidden card."""


class NewerFormat(Exception):
    """A later release wrote this record, so one of its workers must handle it."""


@dataclass
class Kind(Generic[T]):
    """A kind of record. It expires `lasts` after its last change."""

    name: str
    type: type[T]
    lasts: int
    decoder: msgspec.json.Decoder[T] = field(init=False)

    def __post_init__(self) -> None:
        self.decoder = msgspec.json.Decoder(self.type)

    def decode(self, stored: bytes) -> T:
        if not (stored[:2].isdigit() and stored[2:3] == stored[HEADER - 1 : HEADER] == b":"):
            raise Unreadable
        version, body = int(stored[:2]), stored[HEADER:]
        if version > VERSION:
            raise NewerFormat
        try:
            for old in range(version, VERSION):
                for upgrade in UPGRADES[old]:
                    body = encode_body(upgrade(self.name, msgspec.json.decode(body)))
            return self.decoder.decode(body)
        except (msgspec.MsgspecError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unreadable from None


TABLE = Kind("table", Table, 7 * DAY)
BUDGET = Kind("budget", Budget, HOUR)
CHAT = Kind("chat", ChatRecord, 366 * DAY)
PLAYER = Kind("player", PlayerRecord, 366 * DAY)
PAUSED = Kind("paused", PausedTables, 30 * DAY)
PAST = Kind("past", PastMatch, KEPT_FOR)
HISTORY = Kind("history", History, KEPT_FOR)
KINDS: dict[str, Kind[Any]] = {
    kind.name: kind for kind in (TABLE, BUDGET, CHAT, PLAYER, PAUSED, PAST, HISTORY)
}


def with_header(body: bytes) -> bytes:
    """A revision is random, not a counter, since a failover can rewind a counter and reuse its values."""
    return b"%02d:%s:%s" % (VERSION, hexlify(urandom(6)), body)
