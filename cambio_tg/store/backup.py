"""A bot's tables, chats and players as one file: JSON, with a version and a checksum of its content."""

import json
import os
import re
import tempfile
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from cambio_tg.problem import Problem

from .format import CHAT, KINDS, TABLE
from .format import VERSION as RECORD_VERSION
from .store import Store
from .transaction import DUE, TIDY

FORMAT = "cambio-tg backup"
VERSION = 1

_NAME = r"\A(table:-?[0-9]{1,20}:[0-9]{1,20}|(chat|player):-?[0-9]{1,20})\Z"
_SCHEDULES = {TABLE.name: DUE, CHAT.name: TIDY}
_CHATS_AT_ONCE = 200
_Milliseconds = Annotated[int, Meta(ge=0, le=2**53)]


class Entry(Struct, array_like=True):
    """A record as it is stored, the lifetime that it has left, and its time in its kind's schedule."""

    name: Annotated[str, Meta(pattern=_NAME)]
    stored: Annotated[str, Meta(min_length=1)]
    lasts: _Milliseconds
    due: _Milliseconds | None


class Backup(Struct):
    bot: int
    made_at: _Milliseconds
    record_version: int
    entries: list[Entry]

    def summary(self) -> str:
        kinds = [entry.name.partition(":")[0] for entry in self.entries]
        counts = {kind: kinds.count(kind) for kind in ("table", "chat", "player")}
        return ", ".join(f"{count} {kind}{'' if count == 1 else 's'}" for kind, count in counts.items())


class _Envelope(Struct):
    format: str
    version: int
    sha256: str = ""
    content: Raw = Raw()


def encode(backup: Backup) -> bytes:
    content = msgspec.json.encode(backup)
    return msgspec.json.encode(_Envelope(FORMAT, VERSION, sha256(content).hexdigest(), Raw(content))) + b"\n"


def decode(file: bytes, source: str, bot: int) -> Backup:
    """Refuses the whole file unless all of it is sound. `source` names it in the message."""
    damaged = Problem(f"{source} is damaged, or is not a backup. Use an intact copy.")
    newer = Problem(f"{source} was written by a newer cambio-tg. Upgrade this one.")
    try:
        # PowerShell's redirection writes UTF-16, or a byte order mark.
        envelope = msgspec.json.decode(file.decode(json.detect_encoding(file)), type=_Envelope)
        if envelope.format == FORMAT and envelope.version > VERSION:
            raise newer
        checksum = sha256(envelope.content).hexdigest()
        if (envelope.format, envelope.version, envelope.sha256) != (FORMAT, VERSION, checksum):
            raise damaged
        backup = msgspec.json.decode(envelope.content, type=Backup)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        raise damaged from None
    if backup.record_version > RECORD_VERSION:
        raise newer
    if backup.bot != bot:
        raise Problem(f"{source} belongs to bot {backup.bot}, not to bot {bot}. Set that bot's BOT_TOKEN.")
    return backup


def write_file(path: Path, content: bytes) -> None:
    """Replaces the file in one step. Only its owner may read it, since it holds names and hidden cards."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".draft")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


async def dump(store: Store) -> Backup:
    """Reads each chat and its tables in one transaction, so that a match is never entered twice."""
    by_chat: defaultdict[str, set[str]] = defaultdict(set)
    cursor = None
    while cursor != 0:
        cursor, keys = await store.ask(store.redis.scan(cursor or 0, match=f"{store.prefix}*", count=5_000))
        for key in keys:
            name = key.decode(errors="replace").removeprefix(store.prefix)
            if re.match(_NAME, name):
                by_chat[name.split(":")[1]].add(name)
    chats = [sorted(by_chat[chat]) for chat in sorted(by_chat)]
    entries = []
    for first in range(0, len(chats), _CHATS_AT_ONCE):
        batch = chats[first : first + _CHATS_AT_ONCE]
        entries += await _read(store, [name for names in batch for name in names])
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
            lasts = left if left >= 0 else KINDS[kind].lasts
            entries.append(Entry(name, stored.decode(errors="replace"), lasts, due and int(due)))
    return entries


async def restore(store: Store, backup: Backup, *, overwrite: bool = False) -> None:
    """Writes every record in one transaction. Records that the backup lacks stay as they are."""
    keys = [store.prefix + entry.name for entry in backup.entries]
    if keys and not overwrite and (taken := await store.ask(store.redis.exists(*keys))):
        raise Problem(
            f"The store already holds {taken} of the backup's {len(keys)} records, so nothing was restored. "
            "Add --overwrite to replace them."
        )
    await store.set_clock()
    now, transaction = store.now(), store.redis.pipeline()
    for key, entry in zip(keys, backup.entries, strict=True):
        kind, _, member = entry.name.partition(":")
        # NX keeps a record that a running bot has written since the check.
        transaction.set(key, entry.stored, px=max(1, entry.lasts), nx=not overwrite)
        # Every table is woken, since only the table knows what it is waiting for.
        due = min(entry.due or now, now) if kind == TABLE.name else entry.due
        if due is not None and kind in _SCHEDULES:
            transaction.zadd(store.prefix + _SCHEDULES[kind], {member: due})
    await store.ask(transaction.execute())
