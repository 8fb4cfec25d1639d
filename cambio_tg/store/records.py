"""What is kept about a chat and about a player, beyond any one table."""

from msgspec import Struct, field

from cambio_tg.match.house import House
from cambio_tg.match.ids import User
from cambio_tg.match.stats import Stats
from cambio_tg.table_id import TableId


class ChatRecord(Struct, kw_only=True, omit_defaults=True):
    house: House = field(default_factory=House)
    language: str | None = None
    topics: list[int] = []  # where it has had a table lately
    stats: dict[User, Stats] = {}
    practice: dict[User, Stats] = {}  # matches against computers alone
    moved_to: int = 0  # the supergroup that this group became
    active_day: int = 0


class PlayerRecord(Struct, kw_only=True, omit_defaults=True):
    """`tables` and `chats` say where the player's name may be stored, so that it can be erased."""

    reachable: bool = True
    tables: list[TableId] = []
    chats: list[int] = []
    active_day: int = 0
