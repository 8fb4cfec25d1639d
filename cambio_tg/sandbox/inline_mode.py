"""What people do in inline mode: type the bot's name in any chat, and post one of its results there."""

import base64
import struct

from .chats import Chat, Message
from .inline_queries import InlineResult
from .people import People
from .shapes import Button, User

MAX_QUERY = 256


class InlineMode(People):
    """The bot is never told which result was chosen, since Telegram reports only a sample, if asked."""

    async def ask_inline(self, user: User, chat: Chat, query: str = "") -> list[InlineResult]:
        """What the app lists for `@bot query`: nothing, if the bot has not answered in 10 s."""
        if not self.inline_mode:
            raise ValueError("The bot's inline mode is off")
        if not chat.has(user):
            raise ValueError(f"{user.name} cannot write in {chat}")
        if len(query) > MAX_QUERY:
            raise ValueError(f"An inline query has at most {MAX_QUERY} characters")
        id = str(self.updates.next_id * 7_919_000_003)
        content = {"id": id, "from": user, "query": query, "offset": "", "chat_type": chat.chat_type}

        def send() -> None:
            self.updates.add(self.updates.make("inline_query", content, chat.id, person=user.id))

        return await self.inline_queries.ask(id, user, query, send)

    async def switch_inline(self, user: User, message: Message, label: str, chat: Chat) -> list[InlineResult]:
        """Taps a button that switches to inline mode, and picks `chat` for it."""
        query = _query_in(chat, message.button(label), message.chat)
        if query is None:
            raise ValueError(f"The button {label!r} leads to no inline query in {chat}")
        return await self.ask_inline(user, chat, query)

    def post_result(self, user: User, chat: Chat, result: InlineResult, topic: int | None = None) -> Message:
        """The message is the person's own. The bot can edit it only if it has buttons, after a tap on one."""
        self._enter(user, chat, topic)
        inline_id = _inline_id(len(self.inline_messages)) if result.keyboard else None
        message = self._post(
            chat,
            user,
            text=result.text,
            entities=result.entities,
            keyboard=result.keyboard,
            topic=topic,
            inline_id=inline_id,
            extra={"via_bot": self.bot},
        )
        if inline_id:
            self.inline_messages[inline_id] = message
        return message


def _query_in(chat: Chat, button: Button, home: Chat) -> str | None:
    if picker := button.switch_inline_query_chosen_chat:
        allowed = {"pair": picker.allow_user_chats, "private": picker.allow_bot_chats}
        return picker.query if allowed.get(chat.kind, picker.allow_group_chats) else None
    if button.switch_inline_query is not None:
        return button.switch_inline_query
    return button.switch_inline_query_current_chat if chat is home else None


def _inline_id(number: int) -> str:
    """As long as a real one, and with the - and _ that real ones may have."""
    packed = struct.pack(">4s2Q4s", b"\x04\x00\x00\x00", number, 0xFBFF_BFFB_FFBF_FBFF, b"sim!")
    return base64.urlsafe_b64encode(packed).decode()
