"""What every handler of an update needs."""

from dataclasses import dataclass

from telegram.error import TelegramError

from cambio_tg.chat.links import Links
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Service, Tables

from .api import Api
from .replies import Replies

# The asker's next tap queues behind this one, and an answer is only good for some ten seconds.
_ADMIN_CHECK_TIMEOUT = 4.0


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
        """Asked afresh each time, so that rights end when Telegram says they do."""
        if origin.private or origin.person is None:
            return origin.private or origin.anonymous_admin
        try:
            params = {"chat_id": origin.chat, "user_id": origin.user}
            member = await self.api.call("getChatMember", params, _ADMIN_CHECK_TIMEOUT)
        except TelegramError:
            return False
        return member.get("status") in ("creator", "administrator")

    async def may_manage(self, origin: Origin) -> bool:
        def opened_it(tables: Tables) -> bool:
            match = tables.get(origin.table).match
            return match.active and match.opener == origin.user

        return await self.service.transact(origin.chat, opened_it) or await self.is_admin(origin)
