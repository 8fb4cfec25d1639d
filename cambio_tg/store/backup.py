"""A bot's tables, chats and players as one file: JSON, with a version and a checksum of its content."""

import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from cambio_tg.problem import Problem

from .format import CHAT, KINDS, PLAYER, TABLE, NewerFormat, Unreadable, encode_body, with_header
from .format import VERSION as RECORD_VERSION
from .restrictions import RESTRICTIONS
from .store import Store
from .transaction import DUE, TIDY

FORMAT = "cambio-tg backup"
VERSION = 1

PROFILE = "profile"
MATCHES = "matches"  # with a day's number: how many began on it

_RECORDS = (TABLE.name, CHAT.name, PLAYER.name)
# What concerns the whole bot. These are no reason to refuse a restore.
_NOTES = (PROFILE, RESTRICTIONS, MATCHES)
_NAME = (
    rf"\A(({'|'.join(_RECORDS)}):[A-Za-z0-9_:=-]{{1,200}}|{PROFILE}|{RESTRICTIONS}|{MATCHES}:[0-9]{{1,9}})\Z"
)
_SCHEDULES = {TABLE.name: DUE, CHAT.name: TIDY}
_CHATS_AT_ONCE = 200
_RECORDS_AT_ONCE = 500
_Milliseconds = Annotated[int, Meta(ge=0, le=2**53)]


class Entry(Struct, array_like=True):
    """A record as it is stored, the lifetime that it has left, and its time in its kind's schedule."""

    name: Annotated[str, Meta(pattern=_NAME)]
    stored: Annotated[str, Meta(min_length=1)]
    lasts: _Milliseconds
    due: Annotated[float, Meta(ge=0, le=2**53)] | None  # the first release could write 0.0


_decode_entry = msgspec.json.Decoder(Entry).decode


class Entries:
    """Kept as JSON and decoded one at a time, since one emoji makes a Python string four times as large."""

    def __init__(self, raw: Iterable[Raw] = ()) -> None:
        self.raw: list[Raw] = []
        self.counts: Counter[str] = Counter()
        for each in raw:
            self._add(each, _decode_entry(each))

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._add(Raw(msgspec.json.encode(entry)), entry)

    def _add(self, raw: Raw, entry: Entry) -> None:
        self.raw.append(raw)
        self.counts[entry.name.partition(":")[0]] += 1

    def __iter__(self) -> Iterator[Entry]:
        return map(_decode_entry, self.raw)

    def __len__(self) -> int:
        return len(self.raw)


class Backup(Struct):
    bot: int
    made_at: int
    record_version: int
    entries: Entries

    @property
    def records(self) -> int:
        return sum(self.entries.counts[kind] for kind in _RECORDS)

    @property
    def lasting(self) -> int:
        """Without the tables, which come and go within a week."""
        return self.records - self.entries.counts[TABLE.name]

    def summary(self) -> str:
        counts = {kind: self.entries.counts[kind] for kind in _RECORDS}
        return ", ".join(f"{count} {kind}{'' if count == 1 else 's'}" for kind, count in counts.items())


class _Content(Struct):
    bot: int
    made_at: _Milliseconds
    record_version: int
    entries: list[Raw]


class _Envelope(Struct):
    format: str
    version: int
    sha256: str = ""
    content: Raw = Raw()


def encode(backup: Backup) -> bytes:
    return b"".join(parts(backup))


def parts(backup: Backup) -> Iterator[bytes]:
    """The file bit by bit, so that a large one is never in memory twice."""

    def content() -> Iterator[bytes]:
        empty = msgspec.json.encode(_Content(backup.bot, backup.made_at, backup.record_version, []))
        yield empty.removesuffix(b"]}")
        for index, entry in enumerate(backup.entries.raw):
            yield (b"," if index else b"") + bytes(entry)
        yield b"]}"

    checksum = sha256()
    for part in content():
        checksum.update(part)
    yield msgspec.json.encode(_Envelope(FORMAT, VERSION, checksum.hexdigest(), Raw(b"0"))).removesuffix(b"0}")
    yield from content()
    yield b"}\n"


def decode(file: bytes, source: str, bot: int) -> Backup:
    """Refuses the whole file unless all of it is sound. `source` names it in the message."""
    damaged = Problem(f"{source} is damaged, or is not a backup. Use an intact copy.")
    newer = Problem(f"{source} was written by a newer cambio-tg. Upgrade this one.")
    try:
        # PowerShell's redirection writes UTF-16, or a byte order mark.
        encoding = json.detect_encoding(file)
        envelope = msgspec.json.decode(
            file if encoding == "utf-8" else file.decode(encoding).encode(), type=_Envelope
        )
        if envelope.format == FORMAT and envelope.version > VERSION:
            raise newer
        checksum = sha256(envelope.content).hexdigest()
        if (envelope.format, envelope.version, envelope.sha256) != (FORMAT, VERSION, checksum):
            raise damaged
        content = msgspec.json.decode(envelope.content, type=_Content)
        if content.record_version > RECORD_VERSION:
            raise newer
        backup = Backup(content.bot, content.made_at, content.record_version, Entries(content.entries))
    except (msgspec.MsgspecError, ValueError, RecursionError):
        raise damaged from None
    if backup.bot != bot:
        raise Problem(f"{source} belongs to bot {backup.bot}, not to bot {bot}. Set that bot's BOT_TOKEN.")
    return backup


def write_file(path: Path, content: Iterable[bytes]) -> None:
    """Replaces the file in one step. Only its owner may read it, since it holds names and hidden cards."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".draft")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


async def names(store: Store) -> AsyncIterator[str]:
    """Of everything that a backup holds. A name may come twice."""
    cursor, pattern = None, f"{store.prefix}*"
    while cursor != 0:
        cursor, keys = await store.ask(store.redis.scan(cursor or 0, match=pattern, count=5_000))
        for key in keys:
            name = key.decode(errors="replace").removeprefix(store.prefix)
            if re.match(_NAME, name):
                yield name


async def dump(store: Store) -> Backup:
    """Reads each chat and its tables in one transaction, so that a match is never entered twice."""
    by_chat: defaultdict[str, set[str]] = defaultdict(set)
    async for name in names(store):
        by_chat[name.partition(":")[2].partition(":")[0]].add(name)
    chats = [sorted(by_chat[chat]) for chat in sorted(by_chat)]
    entries = Entries()
    for first in range(0, len(chats), _CHATS_AT_ONCE):
        batch = chats[first : first + _CHATS_AT_ONCE]
        entries.extend(await _read(store, [name for chat in batch for name in chat]))
    await store.set_clock()
    return Backup(int(store.prefix.rstrip(":")), store.now(), RECORD_VERSION, entries)


async def _read(store: Store, names: list[str]) -> list[Entry]:
    transaction = store.redis.pipeline()
    transaction.mget([store.prefix + name for name in names])
    for name in names:
        kind, _, member = name.partition(":")
        transaction.pttl(store.prefix + name)
        if kind in _SCHEDULES:
            transaction.zscore(store.prefix + _SCHEDULES[kind], member)
    records, *rest = await store.ask(transaction.execute())
    replies, entries = iter(rest), []
    for name, stored in zip(names, records, strict=True):
        kind = name.partition(":")[0]
        left = next(replies)
        due = next(replies) if kind in _SCHEDULES else None
        if stored:
            lasts = left if left >= 0 else KINDS[kind].lasts if kind in _RECORDS else 0
            entries.append(
                Entry(name, stored.decode(errors="replace"), lasts, None if due is None else max(0, int(due)))
            )
    return entries


async def restore(store: Store, backup: Backup, *, overwrite: bool = False, recent: bool = False) -> None:
    """Writes every record in one transaction. Records that the backup lacks stay as they are.

    Telegram's messages may be newer than the backup, so they are published again. If it is `recent`, at most
    seconds older than the last move, only tables that had something ahead can have changed.
    """
    if not overwrite and (taken := await _count_taken(store, backup)):
        raise Problem(
            f"The store already holds {taken} of the backup's {backup.records} records, "
            "so nothing was restored. Add --overwrite to replace them."
        )
    await store.set_clock()
    await store.ask(_transact(store, _commands(store, backup, overwrite, recent)))


async def _count_taken(store: Store, backup: Backup) -> int:
    keys, taken = (
        (store.prefix + entry.name for entry in backup.entries if entry.name.startswith(_RECORDS)),
        0,
    )
    while batch := list(islice(keys, _RECORDS_AT_ONCE)):
        taken += await store.ask(store.redis.exists(*batch))
    return taken


def _commands(store: Store, backup: Backup, overwrite: bool, recent: bool) -> Iterator[tuple[Any, ...]]:
    now = store.now()
    for entry in backup.entries:
        kind, _, member = entry.name.partition(":")
        lifetime = () if kind in _NOTES and not entry.lasts else ("PX", max(1, entry.lasts))
        doubted = kind == TABLE.name and not (recent and entry.due is None)
        stored = _with_doubts(entry.stored.encode(), now) if doubted else entry.stored
        # NX keeps a record that a running bot has written since the check.
        yield "SET", store.prefix + entry.name, stored, *lifetime, *(() if overwrite else ("NX",))
        # Every table is woken, since only the table knows what it is waiting for.
        due = min(entry.due or now, now) if kind == TABLE.name else entry.due
        if due is not None and kind in _SCHEDULES:
            yield "ZADD", store.prefix + _SCHEDULES[kind], due, member


def _with_doubts(stored: bytes, now: int) -> bytes:
    try:
        table = TABLE.decode(stored)
    except (Unreadable, NewerFormat):
        return stored  # for a worker to set aside
    if not table.match.active:
        return stored
    table.chat.board.recheck_at = now
    for dm in table.chat.dms.values():
        dm.recheck_at = now if dm.message else dm.recheck_at
    return with_header(encode_body(table))


async def _transact(store: Store, commands: Iterator[tuple[Any, ...]]) -> None:
    """redis-py's pipeline would hold all the commands, and then a packed copy of them, before sending any."""
    pool = store.redis.connection_pool
    connection = await pool.get_connection()  # type: ignore[no-untyped-call]
    try:
        await connection.send_command("MULTI")
        await connection.read_response()
        while batch := list(islice(commands, _RECORDS_AT_ONCE)):
            await connection.send_packed_command(connection.pack_commands(batch))
            for _ in batch:
                await connection.read_response()
        await connection.send_command("EXEC")
        for reply in await connection.read_response():
            if isinstance(reply, Exception):
                raise reply
    except BaseException:
        await connection.disconnect()  # which discards what was queued
        raise
    finally:
        await pool.release(connection)
