"""A table's id, and what the bot can do in the place that it names."""

from hashlib import blake2b
from typing import Self

from msgspec import Struct

INLINE = "inline-"
# Telegram's own ids have at most 52 bits, so the ids that we make up for inline chats lie below this.
_LOWEST_CHAT = -(2**52)
# A supergroup's id in the Bot API is this number minus the id in its links.
SUPERGROUP_IDS = -(10**12)


class TableId(Struct, frozen=True, array_like=True):
    """`within` is the table's topic, or the id of its inline message.

    The store and the schedule know a table only by `str` of this. For an inline message that string has no
    chat, so one message can never have two tables. To know its chat, read the stored table's `id`.
    """

    chat: int
    within: int | str = 0

    def __str__(self) -> str:
        return INLINE + self.inline if self.inline else f"{self.chat}:{self.within}"

    @classmethod
    def parse(cls, text: str) -> Self:
        if text.startswith(INLINE):
            return cls.of_inline(text.removeprefix(INLINE))
        chat, _, topic = text.partition(":")
        return cls(int(chat), int(topic))

    @classmethod
    def of_inline(cls, message: str, chat_instance: str = "") -> Self:
        """Telegram names the chat of an inline message only by its instance, so an id is made from that."""
        digest = blake2b((chat_instance or message).encode(), digest_size=8).digest()
        return cls(_LOWEST_CHAT - 1 - int.from_bytes(digest) % -_LOWEST_CHAT, message)

    @property
    def topic(self) -> int:
        return self.within if isinstance(self.within, int) else 0

    @property
    def inline(self) -> str:
        """The id of the inline message that the table is on, if it is on one."""
        return self.within if isinstance(self.within, str) else ""

    @property
    def private(self) -> bool:
        """In one person's chat with the bot."""
        return self.chat > 0

    @property
    def supergroup(self) -> bool:
        return _LOWEST_CHAT <= self.chat < SUPERGROUP_IDS

    @property
    def has_admins(self) -> bool:
        """Whether it is in a group whose admins the bot can ask Telegram about."""
        return self.can_post and not self.private

    @property
    def can_post(self) -> bool:
        """Whether the bot can send and delete messages there, and so notify, and take commands.

        If not, it can only edit the table's one message, which must then offer everything.
        """
        return not self.inline
