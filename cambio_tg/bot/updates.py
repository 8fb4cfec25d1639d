"""The parts of an update that the bot reads. The rest is skipped while parsing."""

import re
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct, field

from cambio_tg.chat.buttons import Verb
from cambio_tg.service.account import Account
from cambio_tg.table_id import TableId
from cambio_tg.words.names import TITLE_LENGTH, tidy

ALLOWED_UPDATES = ["message", "callback_query", "inline_query", "my_chat_member", "chat_member"]

_Id = Annotated[int, Meta(ge=-(2**53), le=2**53)]
_COMMAND = re.compile(r"/(\w{1,32})(?:@(\w+))?(?:\s+(.*))?", re.ASCII | re.DOTALL)


class Chat(Struct):
    id: _Id
    type: str
    title: str = ""


class _Topic(Struct):
    name: str = ""


class _RepliedTo(Struct):
    forum_topic_created: _Topic | None = None


class _Present(Struct):
    """A field of which we only need to know whether it is present."""


class Message(Struct):
    message_id: _Id
    chat: Chat
    date: int = 0  # 0 for a message that the bot can no longer see
    reply_markup: Raw = Raw()
    sender: Account | None = field(default=None, name="from")
    sender_chat: Chat | None = None
    message_thread_id: Annotated[int, Meta(ge=0, lt=10**10)] = 0
    is_topic_message: bool = False
    reply_to_message: _RepliedTo | None = None
    text: str = ""
    forward_origin: _Present | None = None
    via_bot: _Present | None = None
    left_chat_member: Account | None = None
    migrate_to_chat_id: _Id = 0
    migrate_from_chat_id: _Id = 0
    forum_topic_reopened: _Present | None = None

    @property
    def topic(self) -> int:
        """Reply threads have a thread id too, but only a topic has a table of its own."""
        return self.message_thread_id if self.is_topic_message else 0

    @property
    def table(self) -> TableId:
        return TableId(self.chat.id, self.topic)

    @property
    def title(self) -> str:
        created = self.reply_to_message and self.reply_to_message.forum_topic_created
        names = (self.chat.title, created.name if created and self.topic else "")
        return " › ".join(filter(None, (tidy(name, TITLE_LENGTH) for name in names)))

    def offers(self, data: str) -> bool:
        return msgspec.json.encode(data) in bytes(self.reply_markup)

    def argument(self, verb: Verb) -> str:
        """The argument of this message's button with this verb, or an empty string."""
        found = re.search(rb'"1%s:[^"]*:([\w-]{0,28})"' % verb.encode(), bytes(self.reply_markup))
        return found[1].decode() if found else ""

    def command(self, bot: str) -> tuple[str, str] | None:
        """The command's name and its payload, if this is a command for us."""
        found = _COMMAND.fullmatch(self.text)
        if found is None or self.forward_origin is not None or (found[2] or bot).lower() != bot.lower():
            return None
        return found[1].lower(), found[3] or ""


class CallbackQuery(Struct):
    id: Annotated[str, Meta(max_length=64)]
    sender: Account = field(name="from")
    message: Message | None = None
    inline_message_id: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_=-]{0,128}\Z")] = ""
    chat_instance: str = ""
    data: str = ""

    @property
    def inline_table(self) -> TableId | None:
        id = self.inline_message_id
        return TableId.of_inline(id, self.chat_instance) if id else None


class InlineQuery(Struct):
    id: Annotated[str, Meta(max_length=64)]
    sender: Account = field(name="from")


class Member(Struct):
    status: str
    user: Account
    is_member: bool = True
    can_send_messages: bool = True

    @property
    def in_chat(self) -> bool:
        return self.status not in ("left", "kicked") and self.is_member


class MemberChange(Struct):
    chat: Chat
    old_chat_member: Member
    new_chat_member: Member
    sender: Account = field(name="from")


class Update(Struct):
    update_id: _Id
    message: Message | None = None
    callback_query: CallbackQuery | None = None
    inline_query: InlineQuery | None = None
    my_chat_member: MemberChange | None = None
    chat_member: MemberChange | None = None

    @property
    def table(self) -> TableId | None:
        query = self.callback_query
        message = query.message if query else self.message
        return message.table if message else query.inline_table if query else None


read_update = msgspec.json.Decoder(Update).decode
