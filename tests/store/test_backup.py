import asyncio
import json
import re
from itertools import count
from random import Random

import pytest

from cambio_tg.problem import Problem
from cambio_tg.store import backup, embedded
from cambio_tg.store.backup import Backup, Entries, Entry
from cambio_tg.store.connect import connect, parse_address
from cambio_tg.store.format import DAY
from cambio_tg.store.restore import restore
from cambio_tg.store.store import Store
from cambio_tg.table_id import TableId
from tests.harness.club import club
from tests.harness.virtual_time import simulated

BOT = 42


@pytest.fixture(params=["embedded", "redis"])
async def store(request):
    if request.param == "embedded":
        client = embedded.MemoryRedis()
    else:
        client = connect(parse_address(request.getfixturevalue("redis_url")))
    async with client as redis:
        store = Store(redis, BOT)
        await store.set_clock()
        yield store


def backup_of(entries, bot=BOT, record_version=1):
    saved = Backup(bot, 5, record_version, Entries())
    saved.entries.extend(entries)
    return saved


async def fill(store, chat=-5, title="Péntek ♠"):
    def decide(change):
        one, other = change.table(TableId(chat)), change.table(TableId(chat, 7))
        one.chat.title = other.chat.title = change.chat(chat).language = title
        change.player(-chat).chats = [chat]
        change.wake_table_at(TableId(chat), change.now + DAY)
        change.tidy_chat_at(chat, 2_000_000_000_000)

    await store.transact(chat, decide)


async def title(store, chat=-5):
    return (await store.transact(chat, lambda change: change.table(TableId(chat)).chat.title)).result


async def test_a_restore_brings_back_every_record_with_its_lifetime_and_wakes_every_table(store):
    await fill(store)
    await store.redis.pexpire("42:chat:-5", 3 * DAY)
    keys = sorted(await store.redis.keys("42:*:*"))
    records = await store.redis.mget(keys)
    file = backup.encode(await backup.dump(store))
    await store.redis.flushall()

    saved = backup.decode(file, "file", BOT)
    await restore(store, saved)

    assert saved.summary() == "2 tables, 1 chat, 1 player"
    assert await store.redis.mget(keys) == records
    assert 2 * DAY < await store.redis.pttl("42:chat:-5") <= 3 * DAY
    assert await store.redis.zscore("42:tidy", "-5") == 2_000_000_000_000
    assert {member for member, _ in (await store.claim("due"))[0]} == {"-5:0", "-5:7"}


async def test_a_backup_holds_only_this_bots_lasting_records(store):
    for key in ("421:chat:1", "4:chat:1", "42:budget:1", "42:webhook", "42:chat:1"):
        await store.redis.set(key, b"\xff unreadable")
    await store.redis.hset("42:player:1", "of another", "type")
    assert [entry.name for entry in (await backup.dump(store)).entries] == ["chat:1"]


async def test_a_record_that_was_set_aside_comes_back_byte_for_byte(store):
    damaged = {"42:aside:table:-5:0:17": b"03:\xff\x00{", "42:chat:1": b"\xc3"}
    await store.redis.mset(damaged)
    saved = backup.decode(backup.encode(await backup.dump(store)), "file", BOT)
    await store.redis.flushall()
    await restore(store, saved)
    assert await store.redis.mget(damaged) == list(damaged.values())
    assert saved.summary() == "0 tables, 1 chat, 0 players, 1 other record"


async def test_a_backup_taken_during_play_never_splits_one_chats_commit(store):
    for chat in range(-250, 0):
        await fill(store, chat, "0")

    async def play():
        for turn in count(1):
            await fill(store, -5, str(turn))
            if turn >= 20 and len(seen) > 1:
                return

    seen, playing = set(), asyncio.create_task(play())
    while not playing.done():
        entries = (await backup.dump(store)).entries
        bodies = {entry.name: json.loads(entry.stored[16:]) for entry in entries}
        assert len(entries) == 1_000
        assert {bodies[f"table:-5:{topic}"]["chat"]["title"] for topic in (0, 7)} == {
            bodies["chat:-5"]["language"]
        }
        seen.add(bodies["chat:-5"]["language"])
    await playing


async def test_a_restore_overwrites_nothing_unasked(store):
    await fill(store, -5, "old")
    await fill(store, -6, "old")
    saved = await backup.dump(store)
    await store.redis.flushall()
    await fill(store, -5, "new")
    await fill(store, -7, "new")

    with pytest.raises(Problem, match=r"holds 4 of the backup's 8 records.*--overwrite"):
        await restore(store, saved)
    assert [await title(store, chat) for chat in (-5, -6, -7)] == ["new", "", "new"]

    await restore(store, saved, overwrite=True)
    assert [await title(store, chat) for chat in (-5, -6, -7)] == ["old", "old", "new"]


FILE = backup.encode(backup_of([Entry("chat:-5", '01:aaaaaaaaaaaa:{"language":"hu"}', DAY, None)]))


def test_a_file_that_is_cut_short_or_changed_anywhere_is_refused_whole():
    rng = Random(1)
    for at in range(len(FILE) - 1):
        changed = FILE[:at] + bytes([FILE[at] ^ 1 << rng.randrange(8)]) + FILE[at + 1 :]
        for damaged in (FILE[:at], changed, FILE[:at] + FILE[at + 1 :]):
            with pytest.raises(Problem, match=r"damaged|newer"):
                backup.decode(damaged, "file", BOT)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"[" * 100_000, "damaged"),
        ('{"format":"Péntek"}'.encode("cp1252"), "not text in UTF-8"),
        (b'{"format":"cambio-tg backup","version":2,"anything":[]}', "newer"),
        (backup.encode(backup_of([], record_version=99)), "newer"),
        (backup.encode(backup_of([], bot=43)), "belongs to bot 43"),
        (backup.encode(backup_of([Entry("due", "x", DAY, None)])), "damaged"),
        (backup.encode(backup_of([Entry("chat:1", "x", 2**63, None)])), "damaged"),
    ],
    ids=["nested", "a code page", "newer file", "newer records", "another bot's", "another key", "endless"],
)
def test_a_file_that_this_bot_cannot_use_is_refused_with_the_cause(file, cause):
    with pytest.raises(Problem, match=cause):
        backup.decode(file, "file", BOT)


@pytest.mark.parametrize(
    "file",
    [FILE.replace(b"\n", b"\r\n"), FILE.decode().encode("utf-8-sig"), FILE.decode().encode("utf-16")],
    ids=len,
)
def test_a_file_that_passed_through_windows_is_still_read(file):
    assert backup.encode(backup.decode(file, "file", BOT)) == FILE


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "42.json"
    path.write_bytes(FILE)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        backup.write_file(path, [b"new"])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [FILE]


async def test_a_tables_key_need_not_name_a_chat(store):
    name = "table:iAgAAAB-x_9"
    await restore(store, backup_of([Entry(name, "unreadable", DAY, None)]))
    assert [(entry.name, entry.due is None) for entry in (await backup.dump(store)).entries] == [
        (name, False)
    ]


@simulated
async def test_an_older_backup_puts_its_own_turn_back_on_the_board_without_a_tap():
    async with club(1) as here:
        group, store = await here.playing(), here.workers[0].store
        await asyncio.sleep(6)
        saved, then = await backup.dump(store), mover(group)
        await group.turn(group.users[0])
        await asyncio.sleep(6)
        assert mover(group) != then

        await restore(store, saved, overwrite=True)
        await asyncio.sleep(5)
        assert mover(group) == then


def mover(group):
    return next(user.name for user in group.users if re.search(f"👉.*{user.name}", group.board.text))


@pytest.mark.parametrize("due", [-1, 0, 0.5, 2_000_000_000_000])
async def test_a_backup_can_be_read_whenever_its_tables_are_due(store, due):
    await fill(store)
    await store.redis.zadd("42:due", {"-5:0": due})
    assert backup.decode(backup.encode(await backup.dump(store)), "file", BOT).records == 4


def test_a_due_time_that_the_first_release_wrote_with_a_point_is_read():
    assert (
        backup.decode(backup.encode(backup_of([Entry("table:1:0", "x", DAY, 0.0)])), "file", BOT).records == 1
    )


async def test_a_redis_that_is_full_can_still_be_backed_up(redis_url):
    async with connect(parse_address(redis_url)) as redis:
        await fill(store := Store(redis, BOT))
        await redis.config_set("maxmemory", 1)
        assert (await backup.dump(store)).records == 4
