"""Who and what exists in the simulated Telegram, and which of it the bot hears of."""

import random
import time
from collections import OrderedDict
from typing import Any

from .chats import Chat, Message
from .faults import Faults
from .inline_queries import InlineQueries
from .shapes import Json, User
from .taps import Tap
from .updates import Updates


class World:
    def __init__(self, bot: User, token: str, seed: int) -> None:
        self.bot = bot
        self.token = token
        self.users = {bot.id: bot}
        self.chats: dict[int, Chat] = {}
        self.pairs: dict[int, Chat] = {}
        self.faults = Faults(seed)
        self.updates = Updates(random.Random(seed).randrange(10**8, 9 * 10**8), self.faults)
        self.open_taps: OrderedDict[str, Tap] = OrderedDict()
        self.inline_queries = InlineQueries()
        self.inline_messages: dict[str, Message] = {}
        # Two steps in BotFather. The main Mini App is a URL, or a path on the host of the bot's webhook.
        self.inline_mode = False
        self.main_app: str | None = None
        # A tap on a button whose data changed more than so many seconds ago never reaches the bot.
        self.stale_grace = 0.0
        # `getChatMember` is promised only to admin bots. With this, the others are refused.
        self.hide_members = False
        # In privacy mode a group's bot hears only commands, replies to it, its inline results and notices.
        self.privacy = True
        # A bare /command then arrives only if no other bot has posted since ours last did.
        self.strict_commands = False
        # Private chats and basic groups draw their message ids from one sequence, so gaps there mean nothing.
        self.shared_message_ids = True
        self._last_shared_id = 0

    def write(self, chat: Chat, sender: User, **fields: Any) -> Message:
        """Puts a new message in the chat."""
        chat.last_id += 1
        if self.shared_message_ids and chat.kind in ("private", "group"):
            chat.last_id = self._last_shared_id = max(chat.last_id, self._last_shared_id + 1)
        # Inside a topic, a message that answers nothing counts as a reply to the topic's opening.
        if fields.get("topic") in chat.topics and not fields.get("reply_to"):
            fields["reply_to"] = chat.topics[fields["topic"]].opening
        if sender.is_bot and "sender_chat" not in fields.get("extra", ()):
            chat.bot_posted_last = sender is self.bot
        return chat.put(Message(chat.last_id, chat, sender, time.time(), **fields))

    def chat_id_of(self, params: Json) -> object:
        """The chat on which a call acts, even where the bot cannot name it."""
        inline = self.inline_messages.get(str(params.get("inline_message_id")))
        return inline.chat.id if inline else params.get("chat_id")

    def tell_bot(self, message: Message, kind: str = "message") -> None:
        if message.chat.has_bot and self._hears(message):
            self.updates.add(self.updates.make(kind, message.wire(), message.chat.id))

    def _hears(self, message: Message) -> bool:
        chat = message.chat
        if not message.text:
            return True
        if message.sender.is_bot and "sender_chat" not in message.extra:
            return False
        if chat.kind == "private" or not self.privacy or chat.bot_status == "administrator":
            return True
        if "via_bot" in message.extra or (message.reply_to and message.reply_to.sender is self.bot):
            return True
        first = message.entities[0] if message.entities else None
        if not first or first.type != "bot_command" or first.offset:
            return False
        addressee = message.text[: first.length].partition("@")[2]
        if addressee:
            return addressee.lower() == str(self.bot.username).lower()
        return chat.bot_posted_last or not self.strict_commands
