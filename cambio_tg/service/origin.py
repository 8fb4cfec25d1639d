"""Where a command or a tap comes from."""

from msgspec import Struct

from cambio_tg.match.ids import User
from cambio_tg.match.state import Person
from cambio_tg.receipts import RequestId
from cambio_tg.table_id import TableId
from cambio_tg.words import DEFAULT_LANGUAGE

from .submit import Tables


class Origin(Struct, frozen=True):
    """A chat that posts as itself has no person."""

    update: int | str
    table: TableId
    person: Person | None = None
    title: str = ""
    anonymous_admin: bool = False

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
    return tables.chat(origin.chat).language or (origin.person and origin.person.language) or DEFAULT_LANGUAGE
