"""Where a command or a tap comes from."""

from msgspec import Struct

from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.receipts import RequestId
from cambio_tg.table_id import TableId
from cambio_tg.words import DEFAULT_LANGUAGE, Words, words

from .submit import Tables


class Origin(Struct, frozen=True):
    """A chat that posts as itself has no person."""

    update: int | str
    table: TableId
    person: Person | None = None
    title: str = ""
    anonymous_admin: bool = False
    command: str = ""
    message: int = 0  # the command's own, for its reply to quote
    menu_of: str = ""  # who asked for the menu that was tapped

    @property
    def chat(self) -> int:
        return self.table.chat

    @property
    def private(self) -> bool:
        return self.table.private

    @property
    def user(self) -> User:
        return self.person.user if self.person else User(-1)

    @property
    def request(self) -> RequestId:
        return RequestId(self.user, self.update)


def chat_language(tables: Tables, origin: Origin) -> str:
    """An open table's language, or else the chat's. An app's language only counts until the chat has one."""
    table = tables.get(origin.table)
    if table.match.active:
        return table.chat.language
    if language := tables.chat(origin.chat).language:
        return language
    return (origin.person and origin.person.language) or DEFAULT_LANGUAGE


def chat_words(tables: Tables, origin: Origin) -> Words:
    return words(chat_language(tables, origin))
