"""Clearing a blocked user or group out of play."""

from functools import partial

from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Close, Depart

from .players import tables_of
from .submit import Service, Tables


async def clear_out(service: Service, id: int) -> int:
    """Ends a group's tables, or takes a user from theirs. Gives how many, and may be repeated."""
    return await service.transact(id, partial(_unseat, user=User(id)) if id > 0 else partial(_end, chat=id))


def _end(tables: Tables, chat: int) -> int:
    active = [table for table in tables.in_chat(chat) if table.match.active]
    for table in active:
        tables.submit(table, Close())
    return len(active)


def _unseat(tables: Tables, user: User) -> int:
    seated = [table for table in tables_of(tables, user) if table.match.present_seat_of(user)]
    active = sum(table.match.active for table in seated)
    # From finished matches too, or a rematch would seat them.
    for table in seated:
        tables.submit(table, Depart(user))
    return active
