"""The command menu and the descriptions are published once for each change, by one worker.

What has not changed is left alone, since the operator may have edited it in BotFather.
"""

import asyncio
import logging
from hashlib import sha256

import msgspec
from telegram import BotCommand
from telegram.error import RetryAfter, TelegramError

from cambio_tg.bot.api import Api
from cambio_tg.bot.methods import seconds_asked
from cambio_tg.bot.profile import profile_calls, profile_digest
from cambio_tg.store.backup import PROFILE
from cambio_tg.store.store import Store, Unavailable

log = logging.getLogger(__name__)

_PUBLISHING_LASTS = 120
_encode = msgspec.json.Encoder(enc_hook=BotCommand.to_dict).encode


async def refresh_profile(api: Api, store: Store) -> None:
    """The store lists a digest of each call that was made. Once all are made, it adds `profile_digest`."""
    key, whole = store.prefix + PROFILE, profile_digest()
    while True:
        try:
            published = (await store.ask(store.redis.get(key)) or b"").decode(errors="replace").split()
            if whole in published:
                return
            if await store.ask(store.redis.set(f"{key}:publishing", 1, nx=True, ex=_PUBLISHING_LASTS)):
                await _publish(api, store, key, published, whole)
                return
        except (TelegramError, Unavailable) as error:
            log.warning("could not publish the command menu (%s), and will try again", type(error).__name__)
        await asyncio.sleep(_PUBLISHING_LASTS)


async def _publish(api: Api, store: Store, key: str, published: list[str], whole: str) -> None:
    async def note(digests: list[str]) -> None:
        await store.ask(store.redis.set(key, " ".join(digests)))

    calls = {sha256(_encode(call)).hexdigest()[:16]: call for call in profile_calls()}
    done = [digest for digest in calls if digest in published]
    for digest, call in calls.items():
        while digest not in done:
            try:
                await api.call(*call)
            except RetryAfter as error:
                seconds = int(seconds_asked(error))
                log.info("Telegram asks for %s s before the rest of the command menu", seconds)
                await store.ask(store.redis.set(f"{key}:publishing", 1, ex=seconds + _PUBLISHING_LASTS))
                await asyncio.sleep(seconds)
            else:
                done.append(digest)
                await note(done)
    await note([*done, whole])
    await store.ask(store.redis.delete(f"{key}:publishing"))
