"""What concerns a player across all their tables."""

from collections.abc import Iterable
from functools import partial

from cambio_tg.chat.signals import DmReach
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Depart, Forget, Rename
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Match
from cambio_tg.store.format import DAY
from cambio_tg.store.records import ChatRecord, PlayerRecord
from cambio_tg.table import Table
from cambio_tg.table_id import TableId

from . import resuming, reviews
from .origin import Origin
from .results import forget_in_chat
from .submit import Service, Tables

MAX_TABLES = 10
# A commit must hold all that it reads, and a chat's record can be 50 kB.
_FORGET_AT_ONCE = 20


def takes_room(match: Match) -> bool:
    """Whether it counts towards a player's or a forum's limit. An idle table makes no calls, so does not."""
    return match.active and not match.unreachable and not match.gives_way


def admit(tables: Tables, user: User, table: Table) -> bool:
    """Prepare for this person to sit down, unless they are at too many other tables."""
    player = tables.records.player(user)
    if len(player.tables) >= MAX_TABLES:
        others = [each for each in tables_of(tables, user) if each is not table]
        # A paused table may hold their name too.
        kept = [
            id for id in player.tables if id == table.id or tables.records.paused(tables.get(id).id).tables
        ]
        player.tables = list(dict.fromkeys([*(each.id for each in others), *kept]))
        seated = (each.match for each in others if each.match.present_seat_of(user))
        if sum(map(takes_room, seated)) >= MAX_TABLES:
            return False
    tables.note_table(user, table)
    if player.reachable == (user in table.chat.without_dm):
        tables.submit(table, DmReach(user, player.reachable))
    return True


def note_name(tables: Tables, origin: Origin) -> None:
    """Wherever this chat shows the person, give them the name that Telegram has just given."""
    if (person := origin.person) is None:
        return
    chat, user = tables.chat(origin.chat), person.user
    if origin.title and chat.people:
        chat.title = origin.title
    for stats in filter(None, (chat.stats.get(user), chat.practice.get(user))):
        stats.name = person.name
    for champion in chat.champions:
        if champion.user == user:
            champion.name = person.name
    for table in tables.in_chat(origin.chat):
        if (seat := table.match.seat_of(user)) and seat.name != person.name:
            tables.submit(table, Rename(person))


def left_group(tables: Tables, chat: int, user: User, removed_by: Person | None) -> None:
    """A forum does not list its finished tables, but their Rematch must not seat this person either."""
    chat_id = tables.chat_id(chat)
    own = [id for id in tables.records.player(user).tables if id.chat in (chat, chat_id)]
    for table in _knowing(tables, user, [*own, *(table.id for table in tables.in_chat(chat))]):
        if removed_by and table.match.present_seat_of(user):
            tables.note_table(removed_by.user, table)
        tables.submit(table, Depart(user, removed_by))
    tables.chat(chat).bells.pop(user, None)


def dm_opened(tables: Tables, user: User) -> None:
    player = tables.records.player(user)
    player.reachable, player.started, player.active_day = True, True, tables.now // DAY
    for table in tables_of(tables, user):
        tables.submit(table, DmReach(user, reachable=True))


def dm_blocked(tables: Tables, user: User) -> None:
    player = tables.records.player(user)
    # A forgotten person has no `active_day`. Their record must stay blank, or it would be stored again.
    player.reachable = not player.active_day


async def forget(service: Service, user: User, asked_in: int) -> None:
    """Each commit crosses off the places that it has erased, so one that is cut short can be repeated."""

    def here(tables: Tables) -> None:
        for table in _knowing(tables, user, [table.id for table in tables.in_chat(asked_in)]):
            tables.submit(table, Forget(user))

    await service.transact(asked_in, here)
    while not await service.transact(user, partial(_forget_some, user=user)):
        pass


def _forget_some(tables: Tables, user: User) -> bool:
    """Whether nothing is left. Tables go first, since leaving one can end its match and enter its results."""
    records = tables.records
    player = records.player(user)
    if player.tables:
        some, player.tables = player.tables[:_FORGET_AT_ONCE], player.tables[_FORGET_AT_ONCE:]
        for table in _knowing(tables, user, some):
            tables.submit(table, Forget(user))
        for id in some:
            resuming.forget(tables, tables.get(id).id, user)
        return False
    if player.chats:
        chats, player.chats = player.chats[:_FORGET_AT_ONCE], player.chats[_FORGET_AT_ONCE:]
        for chat in map(tables.chat_id, chats):
            forget_in_chat(records, chat, user)
        return False
    for record, blank in ((records.chat(user), ChatRecord()), (player, PlayerRecord())):
        for name in blank.__struct_fields__:
            setattr(record, name, getattr(blank, name))
    records.tidy_chat_at(user, None)
    reviews.erase(records, user)
    return True


def tables_of(tables: Tables, user: User) -> list[Table]:
    return _knowing(tables, user, tables.records.player(user).tables)


def _knowing(tables: Tables, user: User, ids: Iterable[TableId]) -> list[Table]:
    """The tables that hold anything about the user. A moved table may have two ids, but comes once."""
    found = {table.id: table for table in map(tables.get, ids)}
    return [table for table in found.values() if table.knows(user)]
