"""What is kept about a chat and about a player, beyond any one table."""

from msgspec import Struct, field

from cambio_tg.match.house import House
from cambio_tg.match.ids import User
from cambio_tg.records.stats import Champion, Stats
from cambio_tg.table_id import TableId

_MOST_RECEIPTS = 64


class Bell(Struct, kw_only=True, omit_defaults=True):
    """One person's wish to be told when a game opens in a group."""

    asked_at: int = 0
    rang_at: int = 0
    due: bool = False  # a lobby has opened that they are still to be told of
    once: bool = False  # they asked when the bot promised a single message


class ChatRecord(Struct, kw_only=True, omit_defaults=True):
    house: House = field(default_factory=House)
    language: str | None = None
    title: str = ""  # for a player's own list of results
    saved_by_admin: bool = False  # until then, `house` and `language` follow the latest table's
    quick_edits: list[int] = []  # checksums of the latest editor of the settings, and of what they replaced
    menu_page: tuple[int, str] = (0, "")  # the message of the latest menu that was tapped, and its page
    admins_only: list[str] = []  # the actions that only admins may take
    topics: list[int | str] = []  # where it has had a table lately: topics, or inline messages
    stats: dict[User, Stats] = {}  # of this season
    practice: dict[User, Stats] = {}  # matches against computers alone
    season: int = 1
    champions: list[Champion] = []
    bells: dict[User, Bell] = {}
    receipts: list[int | str] = []  # the latest updates that changed this record
    moved_to: int = 0  # the supergroup that this group became
    active_day: int = 0

    @property
    def people(self) -> set[User]:
        """Everyone whom it holds anything about."""
        return {*self.stats, *self.practice, *self.bells, *(each.user for each in self.champions)}

    def first_time(self, update: int | str) -> bool:
        """True the first time that it is given this update, and False for every repeat."""
        if update in self.receipts:
            return False
        self.receipts = [*self.receipts[1 - _MOST_RECEIPTS :], update]
        return True

    def move_into(self, supergroup: "ChatRecord", id: int) -> None:
        """Moves the settings and the results to the supergroup. No player's name stays in this record."""
        if self != ChatRecord():
            supergroup.house, supergroup.language = self.house, self.language or supergroup.language
            supergroup.saved_by_admin = self.saved_by_admin
            supergroup.admins_only, supergroup.season = self.admins_only, self.season
        supergroup.stats |= self.stats
        supergroup.practice |= self.practice
        supergroup.bells |= self.bells
        supergroup.title = supergroup.title or self.title
        supergroup.champions = self.champions + supergroup.champions
        supergroup.topics = sorted({*supergroup.topics, *self.topics})
        self.stats, self.practice, self.bells, self.champions, self.topics = {}, {}, {}, [], []
        self.title, self.moved_to = "", id


class PlayerRecord(Struct, kw_only=True, omit_defaults=True):
    """`tables` and `chats` say where the player's name or id may be stored, so that it can be erased."""

    reachable: bool = True  # as far as is known
    started: bool = False  # they are known to have opened a private chat with the bot
    tables: list[TableId] = []
    chats: list[int] = []
    active_day: int = 0

    @property
    def takes_dms(self) -> bool:
        return self.started and self.reachable
