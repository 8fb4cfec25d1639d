"""`cambio-tg block`, `unblock` and `forget`. Each may be repeated."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import replace
from telegram.error import BadRequest, Forbidden, TelegramError

from cambio_tg.match.ids import User
from cambio_tg.problem import Problem
from cambio_tg.server.registration import one_line, open_api
from cambio_tg.server.settings import Settings
from cambio_tg.service import players
from cambio_tg.service.blocks import clear_out
from cambio_tg.service.submit import Service
from cambio_tg.store import restrictions
from cambio_tg.store.restrictions import LEARNT_WITHIN

from .opening import open_for_a_command, silent_service

# Every worker reads the whole list every few seconds.
MOST_BLOCKED = 10_000
# By then every worker knows of a block, and even an idle one has shown the ended tables on their boards.
_SETTLES_WITHIN = LEARNT_WITHIN + 2


async def block(settings: Settings, id: int) -> str:
    async with _service(settings) as service:
        ids = await _known_as(service, id)
        if len((await restrictions.read(service.store)).blocked | ids) > MOST_BLOCKED:
            raise Problem(f"{MOST_BLOCKED:,} ids are blocked, which is the most. Unblock some first.")
        await restrictions.change(service.store, lambda now: replace(now, blocked=now.blocked | ids))
        tables = await clear_out(service, id)
        if settings.redis:
            # Until every worker knows, one may still open a table or seat the user.
            await asyncio.sleep(_SETTLES_WITHIN)
            tables += await clear_out(service, id)
    counted = f"{tables} table{'' if tables == 1 else 's'}"
    if id > 0:
        return f"Blocked user {id}, who left {counted}."
    # If the group has become a supergroup, the lower of its two ids is the current one.
    return f"Blocked group {id}, and ended {counted}. {await _leave(settings, min(ids))}"


async def unblock(settings: Settings, id: int) -> str:
    async with _service(settings) as service:
        ids = await _known_as(service, id)
        before = await restrictions.change(service.store, lambda now: replace(now, blocked=now.blocked - ids))
    if not before.blocked & ids:
        return f"{id} was not blocked. cambio-tg status lists who is."
    return f"Unblocked user {id}." if id > 0 else f"Unblocked group {id}. A member can add the bot again."


async def forget(settings: Settings, id: int) -> str:
    if id < 0:
        raise Problem(f"{id} is a group's id. Give the user's, which is positive.")
    async with _service(settings) as service:
        await players.forget(service, User(id), asked_in=id)
        blocked = id in (await restrictions.read(service.store)).blocked
    kept = " Their id stays in the list of blocks." if blocked else ""
    return f"Erased whatever the store held of user {id}. Older backups still hold it.{kept}"


@asynccontextmanager
async def _service(settings: Settings) -> AsyncIterator[Service]:
    async with open_for_a_command(settings) as store:
        yield silent_service(store)


async def _known_as(service: Service, id: int) -> frozenset[int]:
    """A group that became a supergroup has two ids."""
    return frozenset({id, await service.transact(id, lambda tables: tables.chat_id(id))})


async def _leave(settings: Settings, chat: int) -> str:
    try:
        async with open_api(settings) as api:
            await api.call("leaveChat", {"chat_id": chat})
    except (BadRequest, Forbidden):
        return "The bot is not in it."
    except TelegramError as error:
        return f"The bot could not leave ({one_line(error)}), and will when it next hears from the group."
    return "The bot has left it."
