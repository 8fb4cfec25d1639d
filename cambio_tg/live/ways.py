"""Where a page can lead its person, so that no screen is a dead end."""

from typing import Literal

from msgspec import Struct

from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.match.answers import Answer
from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person
from cambio_tg.service import lobbies
from cambio_tg.service.origin import Origin
from cambio_tg.service.players import tables_of
from cambio_tg.service.submit import Service, Tables
from cambio_tg.store.shield import shielded
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import Words
from cambio_tg.words.marks import BADGES, plain_name

from . import refusals
from .frames import NewGame
from .refusals import Refusal


class Way(Struct, frozen=True, omit_defaults=True):
    """The page follows the `link` if there is one, and otherwise goes to the table that `start` names."""

    kind: Literal["table", "friend", "close"] | NewGame
    label: str
    detail: str = ""
    start: str = ""
    link: str = ""


def way_out(w: Words) -> Way:
    return Way("close", w("Close"))


def seated_tables(tables: Tables, user: User) -> list[Table]:
    """The tables at which this person has a seat, the latest move first."""
    seated = [
        each for each in tables_of(tables, user) if each.match.active and each.match.present_seat_of(user)
    ]
    return sorted(seated, key=lambda each: -each.match.moved_at)


class Ways:
    def __init__(self, service: Service, links: Links) -> None:
        self._service, self._links = service, links

    async def of(self, user: User, w: Words, besides: TableId | None = None) -> list[Way]:
        if await self._blocked(user):
            return [way_out(w)]
        return await self._service.transact(user, lambda tables: _ways(tables, w, self._links, user, besides))

    async def start(self, person: Person, game: NewGame, id: str) -> None:
        """Open a game in the person's private chat, as its button under /start does."""
        if await self._blocked(person.user):
            raise Refusal(refusals.BLOCKED)
        origin, full = Origin(id, TableId(person.user), person), await self._service.store.nearly_full()
        request = lobbies.TableRequest(origin, full, tapped=True, lesson=game == "lesson")
        # If it were cancelled during its commit, it would never hand the chat's calls to the sender.
        answer = await shielded(
            self._service.transact(person.user, lambda tables: lobbies.ask_for_table(tables, request))
        )
        if answer.code in (*lobbies.REFUSALS, ChatCode.ONE_MOMENT):
            raise _NoNewGame(answer)

    async def _blocked(self, user: User) -> bool:
        return (await self._service.restrictions.current()).blocks(user)


class _NoNewGame(Refusal):
    def __init__(self, answer: Answer) -> None:
        super().__init__(answer.code)
        self._answer = answer

    def say(self, w: Words) -> str:
        return say_beside_table(w, self._answer).text


def _ways(tables: Tables, w: Words, links: Links, user: User, besides: TableId | None) -> list[Way]:
    found = [_to_table(w, links, each, user) for each in seated_tables(tables, user) if each.id != besides]
    own = tables.get(TableId(user))
    # Both games take the private chat's table, so they would end a match that is being played there.
    if not own.match.running or own.match.lesson_step is not None:
        start = links.parameter(own.id)
        # Their board is posted in that chat, and a bot may only write to someone who has tapped Start.
        link = "" if tables.records.player(user).takes_dms else f"https://t.me/{links.username}?start="
        found.append(
            Way("computers", w("🤖 Play against computers"), start=start, link=link and f"{link}play")
        )
        found.append(Way("lesson", w("🎓 Teach me"), start=start, link=link and f"{link}learn"))
    if links.friend:
        found.append(Way("friend", w("👥 Play with a friend"), link=links.friend))
    return [*found, way_out(w)]


def _to_table(w: Words, links: Links, table: Table, user: User) -> Way:
    others = [seat for seat in table.match.present if seat.user != user]
    names = ", ".join(f"{BADGES[seat.badge]} {plain_name(w, seat.name)}" for seat in others)
    if table.match.lesson_step is not None:
        title = w("🎓 The lesson")
    else:
        title = (not table.id.private and table.chat.title) or w("Your table")
    return Way("table", title, names, start=links.parameter(table.id))
