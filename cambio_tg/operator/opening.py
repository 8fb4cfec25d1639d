"""The store, opened for one command."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import SystemRandom

from cambio_tg.problem import Problem
from cambio_tg.server import stores
from cambio_tg.server.settings import Settings
from cambio_tg.service.submit import Service
from cambio_tg.store.connect import TIMEOUT
from cambio_tg.store.store import Store, Unavailable


@asynccontextmanager
async def open_for_a_command(settings: Settings, patience: float = TIMEOUT) -> AsyncIterator[Store]:
    async with stores.open_store(settings, patience) as store:
        try:
            await store.set_clock()
            yield store
        except Unavailable as why:
            raise Problem(f"The store failed ({why}). Run cambio-tg doctor, and then this again.") from None


def silent_service(store: Store) -> Service:
    """It changes tables and sends nothing. What they owe to their chats stays due, for a worker."""
    service = Service(store, SystemRandom())
    service.may_send = False
    return service
