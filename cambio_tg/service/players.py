"""What concerns a player across all their tables."""

from cambio_tg.chat.signals import DmReach
from cambio_tg.match.house import House
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Forget
from cambio_tg.store.format import DAY
from cambio_tg.store.records import PlayerRecord
from cambio_tg.table import Table

from .results import tidy_stats
from .submit import Tables

MAX_TABLES = 10


def admit(tables: Tables, user: User, table: Table) -> bool:
    """Prepare for this person to sit down, unless they are at too many other tables."""
    player = tables.records.player(user)
    if len(player.tables) >= MAX_TABLES:
        others = [each for each in _tables_of(tables, user) if each is not table]
        player.tables = [each.id for each in others] + [table.id] * (table.id in player.tables)
        seated = (each.match for each in others if each.match.present_seat_of(user))
        if sum(match.active and not match.unreachable for match in seated) >= MAX_TABLES:
            return False
    if table.id not in player.tables:
        player.tables.append(table.id)
    player.active_day = tables.now // DAY
    if player.reachable == (user in table.chat.without_dm):
        tables.submit(table, DmReach(user, player.reachable))
    return True


def dm_opened(tables: Tables, user: User) -> None:
    player = tables.records.player(user)
    player.reachable, player.active_day = True, tables.now // DAY
    for table in _tables_of(tables, user):
        tables.submit(table, DmReach(user, reachable=True))


def dm_blocked(tables: Tables, user: User) -> None:
    player = tables.records.player(user)
    # Someone who has asked to be forgotten stays forgotten.
    player.reachable = not player.active_day


def forget(tables: Tables, user: User) -> None:
    for table in _tables_of(tables, user):
        tables.submit(table, Forget(user))
    records = tables.records
    player = records.player(user)
    for chat_id in {*map(tables.chat_id, player.chats), user}:
        chat = records.chat(chat_id)
        chat.stats.pop(user, None)
        chat.practice.pop(user, None)
        tidy_stats(records, chat_id)
    own = records.chat(user)
    own.house, own.language, own.topics, own.active_day = House(), None, [], 0
    for name in PlayerRecord.__struct_fields__:
        setattr(player, name, getattr(PlayerRecord(), name))


def _tables_of(tables: Tables, user: User) -> list[Table]:
    """Each table that knows of them, once, though a moved one may be listed under both of its chats."""
    found = {table.id: table for table in map(tables.get, tables.records.player(user).tables)}
    return [table for table in found.values() if table.knows(user)]
