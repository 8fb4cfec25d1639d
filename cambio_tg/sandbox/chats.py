"""Chats, and the messages that stand in them."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, TypeVar

from .shapes import Button, Entity, Json, Keyboard, User

T = TypeVar("T")
Kind = Literal["private", "pair", "group", "supergroup"]
Status = Literal["creator", "administrator", "member", "restricted", "left", "kicked"]

# How far an app can lag: a group takes about three minutes for so many.
KEPT_EDITS = 64


class Signal(Generic[T]):
    """Tells its subscribers of each event, as it happens."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[T], object]] = []

    def subscribe(self, listener: Callable[[T], object]) -> Callable[[], None]:
        """Returns the function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def emit(self, event: T) -> None:
        for listener in tuple(self._listeners):
            listener(event)

    async def next(self) -> T:
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        unsubscribe = self.subscribe(lambda event: None if future.done() else future.set_result(event))
        try:
            return await future
        finally:
            unsubscribe()


@dataclass(frozen=True, slots=True)
class Message:
    """A message at one moment. An edit makes a new snapshot with the same id."""

    id: int
    chat: Chat
    sender: User
    time: float
    text: str = ""
    entities: tuple[Entity, ...] = ()
    keyboard: Keyboard = ()
    topic: int | None = None
    silent: bool = False
    protected: bool = False
    edited: float | None = None
    reply_to: Message | None = field(default=None, repr=False)
    # All that the bot knows a message by, if someone posted it from the bot's inline results.
    inline_id: str | None = None
    # Further fields of the Bot API's Message, such as `sender_chat` or a service message's content.
    extra: Json = field(default_factory=dict, compare=False)

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.keyboard for button in row]

    @property
    def labels(self) -> list[str]:
        return [button.label for button in self.buttons]

    def button(self, label: str) -> Button:
        for row in self.keyboard:
            for button in row:
                if button.label == label:
                    return button
        raise LookupError(f"No button {label!r} among {self.labels} under {self.text!r}")

    def wire(self, *, quoted: bool = False) -> Json:
        wire = {"message_id": self.id, "from": self.sender, "chat": self.chat.wire(), "date": int(self.time)}
        if self.edited is not None:
            wire["edit_date"] = int(self.edited)
        if self.topic is not None:
            wire |= {"message_thread_id": self.topic, "is_topic_message": True}
        elif self.reply_to and self.chat.kind == "supergroup" and not self.chat.forum:
            root = self.reply_to
            while root.reply_to:
                root = root.reply_to
            wire["message_thread_id"] = root.id
        if self.reply_to and not quoted:
            wire["reply_to_message"] = self.reply_to.wire(quoted=True)
        if self.text:
            wire["text"] = self.text
        if self.entities:
            wire["entities"] = self.entities
        if self.keyboard:
            wire["reply_markup"] = {"inline_keyboard": self.keyboard}
        if self.protected:
            wire["has_protected_content"] = True
        return wire | self.extra


class Change(NamedTuple):
    kind: Literal["sent", "edited", "deleted"]
    message: Message


@dataclass(slots=True)
class Topic:
    opening: Message
    closed: bool = False
    deleted: bool = False


class Chat:
    """A group, one person's private chat with the bot (which has that person's id), or a pair's own chat."""

    def __init__(self, id: int, kind: Kind, title: str, *, forum: bool = False) -> None:
        self.id = id
        self.kind = kind
        self.title = title
        self.forum = forum
        self.members: dict[int, Status] = {}
        self.topics: dict[int, Topic] = {}
        # In a private chat: "left" until the person writes, and "kicked" while they block the bot.
        self.bot_status: Status = "left"
        self.bot_posted_last = False
        self.upgraded_to: Chat | None = None
        self.deleted = False
        self.last_id = 0
        self.changes: Signal[Change] = Signal()
        self._messages: dict[int, Message] = {}
        self._replaced: deque[tuple[float, Message]] = deque(maxlen=KEPT_EDITS)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id} {self.title!r}>"

    @property
    def messages(self) -> list[Message]:
        """What stands in the chat now, oldest first. A service message has no text."""
        return list(self._messages.values())

    def message(self, id: int) -> Message | None:
        return self._messages.get(id)

    def versions(self, id: int, within: float) -> list[Message]:
        """Each snapshot of a message that has stood in the last so many seconds, oldest first."""
        since = time.time() - within
        past = [old for until, old in self._replaced if old.id == id and until > since] if within else []
        return [*past, self._messages[id]] if id in self._messages else past

    @property
    def instance(self) -> str:
        """The Bot API's `chat_instance`, from which the chat's id cannot be read."""
        return str(self.id * 6_364_136_223_846_793_005 % 2**64 - 2**63)

    @property
    def chat_type(self) -> str:
        """What inline queries and Mini Apps are told of the chat."""
        return {"private": "sender", "pair": "private"}.get(self.kind, self.kind)

    def subscribe(self, listener: Callable[[Change], object]) -> Callable[[], None]:
        return self.changes.subscribe(listener)

    async def changed(self, within: float | None = None) -> Change | None:
        """The next change, or None if there is none within so many seconds."""
        try:
            async with asyncio.timeout(within):
                return await self.changes.next()
        except TimeoutError:
            return None

    async def wait_for(self, wanted: Callable[[Message], object], within: float = 60) -> Message:
        """The newest message that is `wanted`, as soon as one stands in the chat."""
        try:
            async with asyncio.timeout(within):
                while not (found := next(filter(wanted, reversed(self._messages.values())), None)):
                    await self.changes.next()
                return found
        except TimeoutError:
            last = [message.text for message in self.messages[-3:]]
            raise TimeoutError(f"No such message in {self} within {within} s. It ends with {last}") from None

    def is_admin(self, user: User) -> bool:
        return self.members.get(user.id) in ("creator", "administrator")

    def has(self, user: User) -> bool:
        return self.members.get(user.id, "left") not in ("left", "kicked")

    @property
    def has_bot(self) -> bool:
        return self.bot_status not in ("left", "kicked")

    def put(self, message: Message) -> Message:
        if known := self._messages.get(message.id):
            self._replaced.append((time.time(), known))
        self._messages[message.id] = message
        self.changes.emit(Change("edited" if known else "sent", message))
        return message

    def remove(self, id: int) -> None:
        self.changes.emit(Change("deleted", self._messages.pop(id)))

    def wire(self) -> Json:
        wire = {"id": self.id, "type": self.kind, "first_name" if self.id > 0 else "title": self.title}
        return wire | {"is_forum": True} if self.forum else wire
