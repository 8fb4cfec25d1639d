"""Writing a backup into a store.

Redis holds a whole transaction in memory before it runs it, so one transaction would need room for the old
records and the new ones at once. So a restore writes a few chats at a time, and undoes them on failure.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Raw

from cambio_tg.problem import Problem

from . import restrictions
from .backup import RECORDS, SCHEDULES, Backup, Entries, Entry, chat_of, decode_entry, read_entries
from .format import KINDS, TABLE, NewerFormat, Unreadable, encode_body, with_header
from .links import mend_links
from .restrictions import RESTRICTIONS, Restrictions
from .store import Store, Unavailable

# KEYS: a key that does not exist, the schedules, and then the records. ARGV: "NX" to keep a record that
# exists, or ""; then for each record its value ("" deletes it), its lifetime (0 for ever), and its schedule's
# place in KEYS (0 for none) with its member and its time there ("" removes it).
# A script that begins with DEL may go on writing in a full Redis. Without that, nothing could be undone.
_WRITE = """
redis.call('DEL', KEYS[1])
local records = (#ARGV - 1) / 5
for i = 1, records do
  local key = KEYS[#KEYS - records + i]
  local value, lasts, place, member, due = unpack(ARGV, 5 * i - 3, 5 * i + 1)
  if ARGV[1] ~= 'NX' or not redis.call('GET', key) then
    if value == '' then
      redis.call('DEL', key)
    elseif lasts == '0' then
      redis.call('SET', key, value)
    else
      redis.call('SET', key, value, 'PX', lasts)
    end
    if place ~= '0' and due == '' then
      redis.call('ZREM', KEYS[tonumber(place)], member)
    elseif place ~= '0' then
      redis.call('ZADD', KEYS[tonumber(place)], due, member)
    end
  end
end
"""
_NO_KEY = "trial"
_PLACES = {kind: place for place, kind in enumerate(SCHEDULES, 2)}
_BYTES_AT_ONCE = 50_000
_NAMES_AT_ONCE = 500


class _Batch(NamedTuple):
    """Whole chats, each with its tables. It `grows` if one of them needs more room than it has now."""

    entries: list[Entry]
    grows: bool


class _Replaced(NamedTuple):
    """What a batch found in the store: the records that were there, and the names that were free."""

    entries: Entries
    free: list[str]


async def restore(store: Store, backup: Backup, *, overwrite: bool = False, recent: bool = False) -> None:
    """Records that the backup lacks stay as they are. A failure raises a `Problem` that says what is left.

    Telegram's messages may be newer than the backup, so they are published again. If it is `recent`, at most
    seconds older than the last move, that is done only for tables that have a due time.
    """
    replaced: list[_Replaced] = []
    try:
        await store.set_clock()
        sizes = await _sizes(store, backup)
        if not overwrite and (taken := sum(name.startswith(RECORDS) for name in sizes)):
            raise Problem(
                f"The store already holds {taken} of the backup's {backup.records} records, "
                "so nothing was restored. Add --overwrite to replace them."
            )
        await _write(store, [])  # a store that takes no writes at all refuses here, with nothing to undo
        for batch in _batches(backup, sizes):
            replaced.append(await _read_replaced(store, batch, overwrite))
            woken = [_woken(entry, store.now(), recent) for entry in batch.entries]
            await _write(store, woken, keep_existing=not overwrite)
            if batch.grows:
                await _require_room(store)
        await mend_links(store)
        await _require_room(store)
        await _add_restrictions(store, backup)
        store.save()
    except Unavailable as why:
        raise Problem(_explain(why, undone=await _undo(store, replaced))) from None
    except BaseException:
        await _undo(store, replaced)
        raise


def _explain(why: Unavailable, *, undone: bool) -> str:
    if not undone:
        return (
            f"The store failed during the restore ({why}). Each chat is either as it was, or as in the "
            "backup. When cambio-tg doctor finds the store sound, restore again with --overwrite."
        )
    if str(why) == "OutOfMemoryError":
        return "The backup does not fit, so nothing was restored. Raise maxmemory, or take a larger plan."
    return f"The store failed ({why}), so nothing was restored. Run cambio-tg doctor, and then this again."


async def _sizes(store: Store, backup: Backup) -> dict[str, int]:
    """The length of each record that the store has under one of the backup's names."""
    names = (entry.name for entry in backup.entries)
    sizes: dict[str, int] = {}
    while some := list(islice(names, _NAMES_AT_ONCE)):
        asking = store.redis.pipeline(transaction=False)
        for name in some:
            asking.strlen(store.prefix + name)
        lengths = await store.ask(asking.execute())
        sizes |= {name: length for name, length in zip(some, lengths, strict=True) if length}
    return sizes


def _batches(backup: Backup, sizes: dict[str, int]) -> Iterator[_Batch]:
    """The chats that free memory come first, so the store is never fuller than at the start or the end."""
    chats: defaultdict[str, list[Raw]] = defaultdict(list)
    growth: defaultdict[str, int] = defaultdict(int)
    for raw, entry in zip(backup.entries.raw, backup.entries, strict=True):
        if entry.name != RESTRICTIONS:
            chats[chat_of(entry.name)].append(raw)
            growth[chat_of(entry.name)] += len(entry.content) - sizes.get(entry.name, 0)
    entries: list[Entry] = []
    size = 0
    for done, chat in enumerate(sorted(chats, key=growth.__getitem__), 1):
        entries += map(decode_entry, chats[chat])
        size += sum(map(len, chats[chat]))
        if size >= _BYTES_AT_ONCE or done == len(chats):
            yield _Batch(entries, growth[chat] > 0)
            entries, size = [], 0


async def _read_replaced(store: Store, batch: _Batch, overwrite: bool) -> _Replaced:
    names, entries = [entry.name for entry in batch.entries], Entries()
    found = await read_entries(store, names)
    if overwrite:
        entries.extend(found)
    return _Replaced(entries, sorted(set(names) - {entry.name for entry in found}))


async def _write(store: Store, entries: Iterable[Entry], *, keep_existing: bool = False) -> None:
    """The embedded store saves none of it yet, so that it can save the whole restore in one step."""
    names = [_NO_KEY, *SCHEDULES.values()]
    arguments: list[Any] = ["NX" if keep_existing else ""]
    for entry in entries:
        kind, _, member = entry.name.partition(":")
        lasts = max(1, entry.lasts) if kind in KINDS else entry.lasts
        names.append(entry.name)
        arguments += [entry.content, lasts, _PLACES.get(kind, 0), member]
        arguments.append("" if entry.due is None else entry.due)
    script = store.redis.register_script(_WRITE)
    await store.ask(script([store.prefix + name for name in names], arguments), save=False)


async def _require_room(store: Store) -> None:
    """A full Redis refuses this SET, which otherwise writes nothing."""
    await store.ask(store.redis.set(store.prefix + _NO_KEY, "", xx=True), save=False)


async def _undo(store: Store, replaced: list[_Replaced]) -> bool:
    try:
        for entries, free in reversed(replaced):
            await _write(store, [*(Entry(name, "", 0, None) for name in free), *entries])
        store.save()
    except Unavailable:
        return False
    return True


async def _add_restrictions(store: Store, backup: Backup) -> None:
    """Adds the backup's blocks to the store's. The store's maintenance message wins, as it is newer."""
    stored = next((entry.content for entry in backup.entries if entry.name == RESTRICTIONS), None)
    if stored:
        saved = restrictions.decode(stored)
        await restrictions.change(
            store, lambda now: Restrictions(now.blocked | saved.blocked, now.maintenance or saved.maintenance)
        )


def _woken(entry: Entry, now: int, recent: bool) -> Entry:
    """Every table is woken, since only the table knows what it is waiting for."""
    if not entry.name.startswith(f"{TABLE.name}:"):
        return entry
    stored = entry.content if recent and entry.due is None else _with_rechecks(entry.content, now)
    return Entry.of(entry.name, stored, entry.lasts, min(entry.due or now, now))


def _with_rechecks(stored: bytes, now: int) -> bytes:
    """The table's record, changed so that its board and its DMs are drawn again."""
    try:
        table = TABLE.decode(stored)
    except (Unreadable, NewerFormat):
        return stored  # for a worker to set aside
    if not table.match.active:
        return stored
    table.chat.board.recheck_at = now
    for dm in table.chat.dms.values():
        if dm.message:
            dm.recheck_at = now
    return with_header(encode_body(table))
