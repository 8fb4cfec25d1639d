"""A user as Telegram describes them, in an update or in a Mini App's launch data."""

from typing import Annotated

from msgspec import Meta, Struct

from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.words import supported
from cambio_tg.words.names import tidy


class Account(Struct):
    id: Annotated[int, Meta(gt=0, le=2**53)]
    is_bot: bool = False
    first_name: str = ""
    language_code: str | None = None

    @property
    def user(self) -> User:
        return User(self.id)

    def person(self) -> Person:
        return Person(self.user, tidy(self.first_name), supported(self.language_code))
