"""What Telegram knows of a group's people. The live table cannot ask it, and is given this."""

import msgspec

from cambio_tg.service.origin import Origin

from .handling import Bot
from .updates import Member


class Members:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    async def is_member(self, origin: Origin) -> bool | None:
        """None if Telegram will not say: it promises an answer only to a bot that is an admin."""
        member = await self._bot.ask("getChatMember", origin, user_id=origin.user)
        return msgspec.convert(member, Member).in_chat if member else None

    async def is_admin(self, origin: Origin) -> bool:
        return await self._bot.is_admin(origin)
