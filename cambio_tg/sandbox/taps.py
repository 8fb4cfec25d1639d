"""A tap on a button, and the bot's answer to it."""

import asyncio
import time
from typing import NamedTuple

from .chats import Message
from .shapes import Json, User
from .updates import Update

ANSWER_WITHIN = 10
MAX_ANSWER = 200


class Answer(NamedTuple):
    """A toast, or with `alert` a popup."""

    text: str = ""
    alert: bool = False
    url: str | None = None


class Tap:
    """`dropped`: the bot never heard of it. `discarded`: the bot answered, and the app showed nothing."""

    def __init__(
        self, id: str, user: User, message: Message, data: str, update: Update, *, desktop: bool = False
    ) -> None:
        self.id = id
        self.user = user
        self.message = message
        self.data = data
        self.update_id = update.id
        self.body = update.body
        self.time = time.time()
        self.answer: Answer | None = None
        self.answered_at: float | None = None
        self.dropped = self.discarded = False
        self.deadline = asyncio.get_running_loop().time() + ANSWER_WITHIN
        self._update = update
        self._desktop = desktop
        self._settled = asyncio.Event()

    def __repr__(self) -> str:
        return f"<tap {self.update_id} by {self.user.name!r} on {self.data!r}: {self.answer}>"

    @property
    def update(self) -> Json:
        """The update as the bot gets it; a fresh copy each time."""
        return self._update.decoded()

    async def answered(self) -> Answer | None:
        """The answer that the app shows, or None once it has given up, 10 s after the tap at the latest."""
        if self.answer is None:
            try:
                async with asyncio.timeout_at(self.deadline):
                    await self._settled.wait()
            except TimeoutError:
                pass
        return self.answer

    def settle(self, answer: Answer) -> None:
        self.discarded = self._desktop and not self.message.chat.message(self.message.id)
        if not self.discarded:
            self.answer, self.answered_at = answer, time.time()
        self._settled.set()

    def drop(self) -> None:
        self.dropped = True
        self._settled.set()
