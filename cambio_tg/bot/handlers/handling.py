"""What every handler of an update needs."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from telegram.error import TelegramError

from cambio_tg.bot.api import Api
from cambio_tg.bot.replies import Replies
from cambio_tg.bot.updates import Member
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.match.answers import Answer
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.submit import Service, Tables

log = logging.getLogger(__name__)

# The asker's next tap queues behind this one, and an answer is only good for some ten seconds.
_QUESTION_TIMEOUT = 3.0


@dataclass(frozen=True)
class Bot:
    api: Api
    service: Service
    replies: Replies
    links: Links
    contact: str = ""  # whom /privacy names, as plain text

    @property
    def username(self) -> str:
        return self.links.username

    async def is_admin(self, origin: Origin) -> bool:
        """Telegram is asked each time, so that a former admin has no rights left."""
        if origin.private or origin.person is None:
            return origin.private or origin.anonymous_admin
        if member := await self.ask("getChatMember", origin, user_id=origin.user):
            return member.get("status") in ("creator", "administrator")
        # Telegram promises the first method only to a bot that is an admin itself.
        admins = await self.ask("getChatAdministrators", origin) or ()
        return any(admin["user"]["id"] == origin.user for admin in admins)

    async def is_member(self, origin: Origin) -> bool | None:
        """None if Telegram will not say: it promises an answer only to a bot that is an admin."""
        member = await self.ask("getChatMember", origin, user_id=origin.user)
        return msgspec.convert(member, Member).in_chat if member else None

    async def may_manage(self, origin: Origin) -> bool:
        """An admin, or the table's opener."""

        def opened_it(tables: Tables) -> bool:
            match = tables.get(origin.table).match
            return match.active and match.opener == origin.user

        return await self.service.transact(origin.chat, opened_it) or await self.is_admin(origin)

    async def is_seated(self, origin: Origin) -> bool:
        def seated(tables: Tables) -> bool:
            match = tables.get(origin.table).match
            return match.active and match.present_seat_of(origin.user) is not None

        return await self.service.transact(origin.chat, seated)

    async def ask(self, method: str, about: Origin, **params: int) -> Any:
        """Ask Telegram about a chat. None if it does not say."""
        try:
            return await self.api.call(method, {"chat_id": about.chat, **params}, _QUESTION_TIMEOUT)
        except TelegramError as error:
            log.warning("%s failed: %s", method, error.message[:80], extra={"table": str(about.table)})
            return None

    async def popup(self, origin: Origin, code: str) -> Popup:
        w = await self.service.transact(origin.chat, partial(chat_words, origin=origin))
        return say_beside_table(w, Answer(code))
