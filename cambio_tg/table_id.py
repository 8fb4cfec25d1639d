"""Which table."""

from typing import Self

from msgspec import Struct


class TableId(Struct, frozen=True, array_like=True):
    """The store and the schedule know a table only by `str` of this."""

    chat: int
    topic: int = 0

    def __str__(self) -> str:
        return f"{self.chat}:{self.topic}"

    @classmethod
    def parse(cls, text: str) -> Self:
        chat, _, topic = text.partition(":")
        return cls(int(chat), int(topic))

    @property
    def private(self) -> bool:
        """In one person's chat with the bot."""
        return self.chat > 0

    @property
    def supergroup(self) -> bool:
        return self.chat < -(10**12)
