"""What people do in their apps: write, forward, tap, follow links, block the bot."""

import asyncio
import math
import time
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from . import formatting
from .chats import Chat, Message
from .errors import ApiError
from .groups import Groups
from .parameters import PAYLOAD
from .shapes import Json, User
from .taps import Tap

ANONYMOUS_ADMIN = User(1087968824, True, "Group", username="GroupAnonymousBot")
CHANNEL_POSTER = User(136817688, True, "Channel", username="Channel_Bot")
MAX_NAME = 64

_CHANNEL = {"id": -1_001_000_000_001, "type": "channel", "title": "A channel"}
# Real ids no longer fit in 32 bits.
_USER_IDS = 5_000_000_000


class People(Groups):
    """What no app would let a person do raises ValueError."""

    def add_user(
        self,
        name: str,
        language: str | None = "en",
        *,
        last_name: str | None = None,
        username: str | None = None,
        is_bot: bool = False,
    ) -> User:
        if not 1 <= len(name) <= MAX_NAME:
            raise ValueError(f"A name has 1 to {MAX_NAME} characters")
        user = User(_USER_IDS + len(self.users), is_bot, name, last_name, username, language)
        self.users[user.id] = user
        self.chats[user.id] = chat = Chat(user.id, "private", name)
        chat.members[user.id] = "member"
        return user

    def private_chat(self, user: User) -> Chat:
        """The bot may write here once the user has."""
        return self.chats[user.id]

    def pair_chat(self, one: User, other: User) -> Chat:
        """The private chat between two people. The bot can neither read it nor name it."""
        if one is other:
            raise ValueError("A pair is two people")
        id = min(one.id, other.id) * _USER_IDS + max(one.id, other.id)
        if id not in self.pairs:
            self.pairs[id] = chat = Chat(id, "pair", f"{one.name} and {other.name}")
            chat.members = {one.id: "member", other.id: "member"}
        return self.pairs[id]

    def block(self, user: User) -> None:
        self._move_bot(self.private_chat(user), "kicked", user)

    def unblock(self, user: User) -> None:
        self._move_bot(self.private_chat(user), "member", user)

    def deactivate(self, user: User) -> None:
        self.private_chat(user).deleted = True

    def say(
        self,
        user: User,
        chat: Chat,
        text: str,
        topic: int | None = None,
        anonymous: bool = False,
        reply_to: Message | None = None,
        *,
        as_channel: bool = False,
    ) -> Message:
        """Writing to the bot starts or unblocks it. Writing in a new topic opens it."""
        if anonymous and not chat.is_admin(user):
            raise ValueError(f"Only an admin can be anonymous, and {user.name} is none in {chat}")
        plain, entities = self._typed(text)
        if topic is None and reply_to:
            topic = reply_to.topic
        self._enter(user, chat, topic)
        extra: Json = {}
        if anonymous:
            user, extra = ANONYMOUS_ADMIN, {"sender_chat": chat.wire()}
        elif as_channel:
            user, extra = CHANNEL_POSTER, {"sender_chat": _CHANNEL}
        return self._post(
            chat, user, text=plain, entities=entities, topic=topic, reply_to=reply_to, extra=extra
        )

    def forward(self, user: User, message: Message, chat: Chat, topic: int | None = None) -> Message:
        """The copy keeps only the buttons that are links, and no edit of the original reaches it."""
        if message.protected or not message.text:
            raise ValueError("A protected message or a service message cannot be forwarded")
        self._enter(user, chat, topic)
        rows = (tuple(button for button in row if button.url) for row in message.keyboard)
        origin = {"type": "user", "sender_user": message.sender, "date": int(message.time)}
        return self._post(
            chat,
            user,
            text=message.text,
            entities=message.entities,
            keyboard=tuple(filter(None, rows)),
            topic=topic,
            extra={"forward_origin": origin},
        )

    def edit(self, message: Message, text: str) -> Message:
        """Its author changes a message."""
        if message.sender is self.bot or "via_bot" in message.extra or not message.chat.message(message.id):
            raise ValueError("Only a person's own message can be edited, and only while it stands")
        plain, entities = self._typed(text)
        edited = message.chat.put(replace(message, text=plain, entities=entities, edited=time.time()))
        self.tell_bot(edited, "edited_message")
        return edited

    def delete(self, message: Message) -> None:
        """Someone deletes a message. The bot is not told."""
        message.chat.remove(message.id)

    def read_link(self, url: str) -> dict[str, str]:
        """The parameters of a t.me link to the bot."""
        link = urlsplit(url if "://" in url else f"https://{url}")
        if link.hostname != "t.me" or link.path.strip("/").lower() != str(self.bot.username).lower():
            raise ValueError(f"{url} is not a link to the bot")
        query = dict(parse_qsl(link.query, keep_blank_values=True))
        if not all(PAYLOAD.fullmatch(value) for name, value in query.items() if name.startswith("start")):
            raise ValueError("A link's payload is at most 64 of A-Z, a-z, 0-9, _ and -")
        return query

    def follow(self, user: User, url: str, group: Chat | None = None) -> Message:
        """Opens a t.me link to the bot and presses Start. A `startgroup` link adds the bot to `group`."""
        query = self.read_link(url)
        if "startapp" in query:
            raise ValueError(f"{url} opens a Mini App (see `open_app`)")
        payload = query.get("startgroup") or query.get("start", "")
        if "startgroup" not in query:
            return self.say(user, self.private_chat(user), f"/start {payload}")
        if group is None:
            raise ValueError("A startgroup link needs the group to add the bot to")
        if not group.has_bot:
            self.add_bot(group, user)
        return self.say(user, group, f"/start@{self.bot.username} {payload}")

    def tap(
        self,
        user: User,
        message: Message,
        label: str | None = None,
        data: str | None = None,
        *,
        lag: float = 0,
        desktop: bool = False,
        inaccessible: bool = False,
        queue: bool = True,
    ) -> Tap:
        """Taps the button with that label on this snapshot, or on the one that stood `lag` seconds ago.

        If the message no longer has that button's data, the tap is dropped. Any `data` given here arrives
        all the same, as from a forged client. The update carries the message as it stands now, or as
        inaccessible if it was deleted. With `queue=False` it is only made, for `deliver` to post. The
        `desktop` app discards an answer whose message is gone.
        """
        chat, id, forged = message.chat, str(self.updates.next_id * 7_919_000_003), data is not None
        if lag:
            message = next(iter(chat.versions(message.id, lag)), message)
        if label is not None and data is None:
            data = message.button(label).data
        if data is None:
            raise ValueError("A tap needs data, or the label of a button that has some (see `follow`)")
        content = {"id": id, "from": user, "chat_instance": chat.instance, "data": data}
        if message.inline_id:
            content["inline_message_id"] = message.inline_id
        elif not inaccessible and (standing := chat.message(message.id)):
            content["message"] = standing.wire()
        else:
            content["message"] = {"message_id": message.id, "chat": chat.wire(), "date": 0}
        update = self.updates.make("callback_query", content, chat.id, person=user.id)
        tap = Tap(id, user, message, data, update, desktop=desktop)
        if queue and not forged and self.is_stale(message, data):
            tap.drop()
            return tap
        now = asyncio.get_running_loop().time()
        while self.open_taps and next(iter(self.open_taps.values())).deadline < now:
            self.open_taps.popitem(last=False)
        self.open_taps[id] = tap
        if queue:
            self.updates.add(update)
        return tap

    def is_stale(self, message: Message, data: str) -> bool:
        """Whether the message stands, and has had no button with this data within the grace."""
        if self.stale_grace == math.inf or not message.chat.message(message.id):
            return False
        versions = message.chat.versions(message.id, self.stale_grace)
        return not any(button.data == data for version in versions for button in version.buttons)

    def _enter(self, user: User, chat: Chat, topic: int | None) -> None:
        """Makes ready for a message of this person's, or says why there can be none."""
        if not chat.has(user) or chat.deleted or chat.upgraded_to:
            raise ValueError(f"{user.name} cannot write in {chat}")
        if topic is not None:
            if topic not in chat.topics:
                self.add_topic(chat, id=topic)
            if chat.topics[topic].deleted or (chat.topics[topic].closed and not chat.is_admin(user)):
                raise ValueError(f"Topic {topic} of {chat} is closed or deleted")
        if chat.kind == "private":
            if chat.bot_status == "kicked":
                self.unblock(user)
            chat.bot_status = "member"

    def _post(self, chat: Chat, sender: User, **fields: Any) -> Message:
        message = self.write(chat, sender, **fields)
        self.tell_bot(message)
        return message

    def _typed(self, text: str) -> formatting.Text:
        try:
            return formatting.parse(text, None, self.users)
        except ApiError:
            raise ValueError(f"A message has 1 to {formatting.MAX_TEXT:,} characters") from None
