"""The store that the settings name: a Redis, or else the embedded one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cambio_tg.store.connect import TIMEOUT, connect, reach
from cambio_tg.store.store import Store

from .settings import Settings


@asynccontextmanager
async def open_store(settings: Settings, patience: float = TIMEOUT) -> AsyncIterator[Store]:
    if settings.redis:
        async with connect(settings.redis, patience) as redis:
            await reach(redis, settings.redis)
            yield Store(redis, settings.bot_id, settings.sends_per_second)
    else:
        from cambio_tg.store import embedded  # fakeredis is large, and a hosted worker never needs it

        bot = settings.bot_id
        async with embedded.kept_in(embedded.data_file(bot), bot, settings.sends_per_second) as store:
            yield store


def describe_store(settings: Settings) -> str:
    if settings.redis:
        return f"Redis at {settings.redis.shown}"
    from cambio_tg.store import embedded

    return f"embedded, saved in {embedded.data_file(settings.bot_id)}"
