"""Who may see a table. A link can be forwarded, so having it proves nothing."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

from cambio_tg.chat.links import Links, ReviewId
from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.records.past import PastMatch
from cambio_tg.service.looking_back import find_for
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Service, Tables
from cambio_tg.table import Table
from cambio_tg.table_id import TableId

from . import refusals
from .refusals import Refusal
from .ways import seated_tables

_Ask = Callable[[Origin], Awaitable[bool | None]]

# In seconds. A refused page tries again every four, and most tries must not cost a call to Telegram.
_REMEMBERED_FOR = 7.0


class Members(Protocol):
    """What Telegram says about a person in a group. An answer is None if Telegram will not say."""

    async def is_member(self, origin: Origin) -> bool | None: ...

    async def is_admin(self, origin: Origin) -> bool | None: ...


class Door:
    def __init__(self, service: Service, links: Links, members: Members) -> None:
        self._service, self._links, self._members = service, links, members
        self._answers: dict[tuple[_Ask, int, User], tuple[float, bool | None]] = {}  # the oldest first

    async def admit(self, person: Person, start: str, *, returning: bool = False) -> Table:
        """The table that the start parameter names, or whose review it names.

        The bot's profile gives no parameter. It leads to the private chat's table if that is the person's
        only running one, or if the page was there before its socket dropped.
        """
        id = self._links.table(start) if start else TableId(person.user)
        if (review := ReviewId.of(start)) and (past := await self.past_match(person, review)):
            id = past.table

        def find(id: TableId, tables: Tables) -> Table | None:
            if start or returning or [each.id for each in seated_tables(tables, person.user)] == [id]:
                return tables.get(id)
            return None

        table = await self._service.transact(id.chat, partial(find, id)) if id else None
        if not (table and table.exists):
            raise Refusal(refusals.NO_TABLE if start else refusals.NO_LINK)
        await self.refuse_the_blocked(person.user, table)
        belongs = await self._belongs(person, table)
        if not belongs:
            raise Refusal(refusals.JOIN_IN_CHAT if belongs is None else refusals.OUTSIDER)
        if table.chat.notice:
            raise Refusal(refusals.PAUSED)
        return table

    async def past_match(self, person: Person, review: ReviewId) -> PastMatch | None:
        async def is_member(origin: Origin) -> bool | None:
            return await self._ask(self._members.is_member, person, origin.table)

        return await find_for(self._service, person, review.match, is_member)

    async def confirm(self, person: Person, table: Table) -> None:
        """Someone who was admitted stays, unless Telegram says that they have left the group since."""
        if await self._belongs(person, table) is False:
            raise Refusal(refusals.OUTSIDER)

    async def is_admin(self, person: Person, table: Table) -> bool:
        return bool(await self._ask(self._members.is_admin, person, table.id))

    async def refuse_the_blocked(self, user: User, table: Table) -> None:
        if (await self._service.restrictions.current()).blocks(user, table.id.chat):
            raise Refusal(refusals.BLOCKED)

    async def _belongs(self, person: Person, table: Table) -> bool | None:
        if table.id.private:
            return table.id.chat == person.user
        # Someone who leaves the group loses their seat in an active match. In a finished one it only sleeps.
        seat = table.match.present_seat_of(person.user)
        if seat and (table.match.active or not seat.asleep):
            return True
        return await self._ask(self._members.is_member, person, table.id)

    async def _ask(self, ask: _Ask, person: Person, table: TableId) -> bool | None:
        if table.inline:
            return None
        answers, question = self._answers, (ask, table.chat, person.user)
        while answers and answers[oldest := next(iter(answers))][0] < time.monotonic() - _REMEMBERED_FOR:
            del answers[oldest]
        if question not in answers:
            answer = await ask(Origin("", table, person))
            answers[question] = time.monotonic(), answer
        return answers[question][1]
