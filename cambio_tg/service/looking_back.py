"""Who may see a past match: whoever played in it, or may watch its table."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from cambio_tg.match.seats import Person
from cambio_tg.records.past import PastMatch

from . import reviews
from .origin import Origin
from .submit import Service, Tables

IsMember = Callable[[Origin], Awaitable[bool | None]]


async def find_for(service: Service, person: Person, id: str, is_member: IsMember) -> PastMatch | None:
    """None if there is no such match, or none for this person. Its `table` is the id that it has today."""

    def look(tables: Tables) -> tuple[PastMatch | None, bool]:
        if (past := reviews.find(tables.records, id)) is None:
            return None, False
        table = replace(past.table, chat=tables.chat_id(past.table.chat))
        match = tables.get(table).match
        seated = match.active and match.present_seat_of(person.user) is not None
        return replace(past, table=table), seated or person.user in past.people or table.chat == person.user

    past, belongs = await service.transact(person.user, look)
    if past is None or (await service.restrictions.current()).blocks(person.user, past.table.chat):
        return None
    in_a_group = not (past.table.private or past.table.inline)
    return past if belongs or (in_a_group and await is_member(Origin("", past.table, person))) else None
