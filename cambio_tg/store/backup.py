"""A bot's tables, chats and players as one file: JSON, with a version and a checksum of its content."""

import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import webencodings
from msgspec import Meta, Raw, Struct

from cambio_tg.problem import Problem

from .format import BUDGET, CHAT, KINDS, PLAYER, TABLE
from .format import VERSION as RECORD_VERSION
from .restrictions import RESTRICTIONS
from .store import Store
from .transaction import ASIDE, DUE, TIDY

FORMAT = "cambio-tg backup"
VERSION = 1

PROFILE = "profile"
MATCHES = "matches"  # with a day's number: how many began on it

# A flood budget is out of date within a minute. Records that were set aside as unreadable are kept too.
RECORDS = (*(kind for kind in KINDS if kind != BUDGET.name), ASIDE)
SCHEDULES = {TABLE.name: DUE, CHAT.name: TIDY}

_MAIN_KINDS = (TABLE.name, CHAT.name, PLAYER.name)
_RECORD_NAME = rf"({'|'.join(RECORDS)}):[A-Za-z0-9_:=-]{{1,250}}"
_NAME = rf"\A({_RECORD_NAME}|{PROFILE}|{RESTRICTIONS}|{MATCHES}:[0-9]{{1,9}})\Z"
_CHATS_AT_ONCE = 200
_RECORDS_AT_ONCE = 100
# KEYS: the schedules, and then the records. ARGV: for each record, its schedule's place in KEYS (0 for none)
# and its member there. This is a script because a full Redis refuses even a MULTI that only reads.
_READ = """
local records, found = #ARGV / 2, {}
for i = 1, records do
  local key, schedule = KEYS[#KEYS - records + i], KEYS[tonumber(ARGV[2 * i - 1])]
  local due = schedule and redis.call('ZSCORE', schedule, ARGV[2 * i])
  found[i] = {redis.call('MGET', key)[1] or '', redis.call('PTTL', key), due or ''}
end
return found
"""
_Milliseconds = Annotated[int, Meta(ge=0, le=2**53)]


class Entry(Struct, array_like=True, omit_defaults=True):
    """A record as it is stored, the lifetime that it has left, and its time in its kind's schedule."""

    name: Annotated[str, Meta(pattern=_NAME)]
    stored: Annotated[str, Meta(min_length=1)]
    lasts: _Milliseconds
    due: Annotated[float, Meta(ge=0, le=2**53)] | None  # the first release could write 0.0
    in_hex: bool = False  # a damaged record may not be text, and JSON can hold only text

    @classmethod
    def of(cls, name: str, content: bytes, lasts: int, due: float | None) -> "Entry":
        due = None if due is None else max(0, int(due))
        try:
            return cls(name, content.decode(), lasts, due)
        except UnicodeDecodeError:
            return cls(name, content.hex(), lasts, due, in_hex=True)

    @property
    def content(self) -> bytes:
        return bytes.fromhex(self.stored) if self.in_hex else self.stored.encode()


decode_entry = msgspec.json.Decoder(Entry).decode


class Entries:
    """Kept as JSON and decoded one at a time, since one emoji makes a Python string four times as large."""

    def __init__(self, raw: Iterable[Raw] = ()) -> None:
        self.raw: list[Raw] = []
        self.counts: Counter[str] = Counter()
        for each in raw:
            self._add(each, decode_entry(each))

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._add(Raw(msgspec.json.encode(entry)), entry)

    def _add(self, raw: Raw, entry: Entry) -> None:
        self.raw.append(raw)
        self.counts[entry.name.partition(":")[0]] += 1

    def __iter__(self) -> Iterator[Entry]:
        return map(decode_entry, self.raw)

    def __len__(self) -> int:
        return len(self.raw)


class Backup(Struct):
    bot: int
    made_at: int
    record_version: int
    entries: Entries

    @property
    def records(self) -> int:
        return sum(self.entries.counts[kind] for kind in RECORDS)

    @property
    def lasting(self) -> int:
        """The chats and players. Other records come and go within weeks."""
        return self.entries.counts[CHAT.name] + self.entries.counts[PLAYER.name]

    def summary(self) -> str:
        counts = {kind: self.entries.counts[kind] for kind in _MAIN_KINDS}
        if others := self.records - sum(counts.values()):
            counts["other record"] = others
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
    return read(BytesIO(file), source, bot)


def read(file: BinaryIO, source: str, bot: int) -> Backup:
    """Refuses the whole file unless all of it is sound. `source` names it in the message."""
    damaged = Problem(f"{source} is damaged, or is not a backup. Use an intact copy.")
    newer = Problem(f"{source} was written by a newer cambio-tg. Upgrade this one.")
    try:
        envelope = msgspec.json.decode(_as_utf8(file, source), type=_Envelope)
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


def _as_utf8(file: BinaryIO, source: str) -> bytearray:
    """PowerShell's redirection writes UTF-16, or UTF-8 with a byte order mark, and the mark says which.

    It is decoded a part at a time, since the whole as one Python string could be four times as large.
    """
    content = bytearray()
    try:
        texts, _ = webencodings.iter_decode(iter(partial(file.read, 2**20), b""), "utf-8", errors="strict")
        for text in texts:
            content += text.encode()
    except UnicodeDecodeError:
        raise Problem(
            f"{source} is damaged: it is not text in UTF-8, or in UTF-16 with a byte order mark. "
            "Use an intact copy."
        ) from None
    return content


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


def holds(name: str) -> bool:
    """Whether a backup takes what is stored under this name."""
    return bool(re.match(_NAME, name))


def chat_of(name: str) -> str:
    """What a chat's record and its tables have in common in their names."""
    return name.partition(":")[2].partition(":")[0]


async def names(store: Store) -> AsyncIterator[str]:
    """The names of everything that a backup takes. A name may come twice."""
    cursor, pattern = None, f"{store.prefix}*"
    while cursor != 0:
        cursor, keys = await store.ask(store.redis.scan(cursor or 0, match=pattern, count=5_000))
        for key in keys:
            name = key.decode(errors="replace").removeprefix(store.prefix)
            if holds(name):
                yield name


async def dump(store: Store) -> Backup:
    """Reads each chat and its tables in one transaction, so that a match is never entered twice."""
    by_chat: defaultdict[str, set[str]] = defaultdict(set)
    async for name in names(store):
        by_chat[chat_of(name)].add(name)
    chats = [sorted(by_chat[chat]) for chat in sorted(by_chat)]
    entries = Entries()
    for first in range(0, len(chats), _CHATS_AT_ONCE):
        batch = chats[first : first + _CHATS_AT_ONCE]
        entries.extend(await read_entries(store, [name for chat in batch for name in chat]))
    await store.set_clock()
    return Backup(int(store.prefix.rstrip(":")), store.now(), RECORD_VERSION, entries)


async def read_records(store: Store, names: list[str]) -> AsyncIterator[tuple[str, bytes]]:
    """Those of the records that exist, a few at a time."""
    for first in range(0, len(names), _RECORDS_AT_ONCE):
        batch = names[first : first + _RECORDS_AT_ONCE]
        records = await store.ask(store.redis.mget([store.prefix + name for name in batch]))
        for name, stored in zip(batch, records, strict=True):
            if stored:
                yield name, stored


async def read_entries(store: Store, names: list[str]) -> list[Entry]:
    """Those of the records that exist, as they were at one instant."""
    reading = store.redis.register_script(_READ)
    schedules = list(SCHEDULES.values())
    places = {kind: place for place, kind in enumerate(SCHEDULES, 1)}
    arguments: list[str | int] = []
    for kind, _, member in (name.partition(":") for name in names):
        arguments += [places.get(kind, 0), member]
    keys = [store.prefix + name for name in (*schedules, *names)]
    entries = []
    for name, (stored, left, due) in zip(
        names, await store.ask(reading(keys, arguments), save=False), strict=True
    ):
        kind = name.partition(":")[0]
        if stored:
            lasts = left if left >= 0 else KINDS[kind].lasts if kind in KINDS else 0
            entries.append(Entry.of(name, stored, lasts, float(due) if due else None))
    return entries
