"""The embedded store's file. A copy of its folder, taken while it is open, is what `kill -9` would leave."""

import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing, contextmanager

import pytest
from msgspec.structs import replace

from cambio_tg.problem import Problem
from cambio_tg.store import backup, embedded, restrictions
from cambio_tg.store.disk import Disk
from cambio_tg.store.format import DAY
from cambio_tg.store.restore import restore
from cambio_tg.store.restrictions import Restrictions
from cambio_tg.store.store import Unavailable
from cambio_tg.store.trial import try_commit
from cambio_tg.table_id import TableId
from tests.harness.processes import ROOT
from tests.store.test_backup import BOT, FILE, backup_of, fill, title


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "42.sqlite"


def after_a_kill(path):
    copy = path.parent.with_name("after the kill")
    shutil.rmtree(copy, ignore_errors=True)
    return embedded.kept_in(shutil.copytree(path.parent, copy) / path.name, BOT)


@contextmanager
def full_disk(store):
    database = store._disk._database
    database.execute("PRAGMA max_page_count = 1")  # SQLite takes this as "no more pages than now"
    yield
    database.execute("PRAGMA max_page_count = 1000000")


async def test_every_kind_of_change_is_in_the_file_when_its_reply_comes(path):
    async with embedded.kept_in(path, BOT) as store:
        await store.set_clock()
        await fill(store, -5)
        await fill(store, -6)
        await store.transact(-6, lambda change: setattr(change.table(TableId(-6)).chat, "title", ""))
        await restrictions.change(store, lambda _: Restrictions(frozenset([7])))
        await store.transact(-5, lambda change: change.wake_table_at(TableId(-5), 123))
        async with after_a_kill(path) as again:
            assert [await title(again, chat) for chat in (-5, -6)] == ["Péntek ♠", ""]
            assert (await restrictions.read(again)).blocked == {7}
            assert await again.next_due() == 123
            assert await again.redis.zscore("42:tidy", "-5") == 2_000_000_000_000
            for key in ("42:table:-5:0", "42:chat:-5", "42:steering"):
                assert await again.redis.pexpiretime(key) == await store.redis.pexpiretime(key)
        assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.glob("*.sqlite*")} == {0o600}


async def test_a_commit_writes_only_the_rows_that_it_changed(path):
    async with embedded.kept_in(path, BOT) as store:
        for chat in range(-20, 0):
            await fill(store, chat)
        before = store._disk._database.total_changes
        await title(store)
        await store.transact(-5, lambda change: setattr(change.table(TableId(-5)).chat, "title", "Friday"))
        assert store._disk._database.total_changes == before + 1


async def test_while_the_disk_is_full_nothing_is_answered_and_then_nothing_is_lost(path, caplog):
    long = "Friday " * 5_000
    async with embedded.kept_in(path, BOT) as store:
        await fill(store)
        with full_disk(store):
            for attempt in (fill(store, -5, long), title(store), store.read("table:-5:0")):
                with pytest.raises(Unavailable):
                    await attempt
            with pytest.raises(Problem, match=r"cannot be kept in .* disk is full"):
                await try_commit(store)
            async with after_a_kill(path) as again:
                assert await title(again) == "Péntek ♠"
        await try_commit(store)
        async with after_a_kill(path) as again:
            assert await title(again) == await title(store)
    assert caplog.text.count("cannot be kept") == 1


async def test_a_restore_that_does_not_fit_on_the_disk_leaves_the_file_as_it_was(path):
    entries = [backup.Entry(f"chat:{-chat}", "x" * 30_000, DAY, None) for chat in range(1, 9)]
    async with embedded.kept_in(path, BOT) as store:
        await fill(store)
        before = {entry.name: entry.stored for entry in embedded.read(path, BOT).entries}
        with full_disk(store), pytest.raises(Problem, match="nothing was restored"):
            await restore(store, backup_of(entries), overwrite=True)
    assert {entry.name: entry.stored for entry in embedded.read(path, BOT).entries} == before


async def test_what_was_erased_is_in_none_of_the_files(path):
    def erase(change):
        change.table(TableId(-5)).chat.title = change.table(TableId(-5, 7)).chat.title = "Other"
        change.chat(-5).language, change.player(5).chats = "en", []

    async with embedded.kept_in(path, BOT) as store:
        for times in (1, 3_000, 2):
            await fill(store, -5, "Zsófia" * times)
        assert any("Zsófia".encode() in file.read_bytes() for file in path.parent.iterdir())
        await store.transact(-5, erase)
        assert not any("Zsófia".encode() in file.read_bytes() for file in path.parent.iterdir())


async def test_a_record_that_has_expired_is_not_read_and_leaves_the_file(path, monkeypatch):
    async with embedded.kept_in(path, BOT) as store:
        await fill(store)
    later = embedded._now() + 8 * DAY
    monkeypatch.setattr(embedded, "_now", lambda: later)
    assert embedded.read(path, BOT).summary() == "0 tables, 1 chat, 1 player"
    async with embedded.kept_in(path, BOT) as store:
        assert await title(store) == ""
        await restrictions.change(store, lambda _: Restrictions(maintenance="Soon"))
    with closing(Disk(path)) as disk:
        assert {row.name for row in disk.rows(0)} == {"chat:-5", "player:5", "steering"}


@pytest.mark.parametrize("release", ["v1", "v2"])
async def test_the_json_file_of_an_earlier_release_opens_whole_and_only_once(path, release):
    file = (ROOT / "tests/released" / release / "backup.json").read_bytes()
    bot = json.loads(file)["content"]["bot"]
    old = backup.decode(file, "the sample", bot)
    path.parent.mkdir()
    path.with_suffix(".json").write_bytes(file)
    path.with_suffix(".json.x1.draft").write_bytes(file)
    assert embedded.read(path, bot).summary() == old.summary() and not path.exists()

    async with embedded.kept_in(path, bot):
        assert not list(path.parent.glob("*.json*"))
    now = {entry.name: entry for entry in embedded.read(path, bot).entries}
    for entry in old.entries:
        kind = backup.KINDS.get(entry.name.partition(":")[0])
        if kind is backup.TABLE:
            assert kind.decode(now[entry.name].content).match == kind.decode(entry.content).match
        elif kind is backup.PLAYER:
            was, kept = kind.decode(entry.content), kind.decode(now[entry.name].content)
            # A group that became a supergroup is now listed under both of its ids.
            assert (
                replace(kept, tables=kept.tables[: len(was.tables)], chats=kept.chats[: len(was.chats)])
                == was
            )
        else:
            assert now[entry.name].content == entry.content
        assert now[entry.name].lasts >= entry.lasts - 60_000


@pytest.mark.parametrize(
    ("suffix", "content"), [(".json", FILE[:-9]), (".sqlite", b"milk, eggs" * 500)], ids=len
)
async def test_a_damaged_file_is_refused_and_left_alone(path, suffix, content):
    path.parent.mkdir()
    path.with_suffix(suffix).write_bytes(content)
    with pytest.raises(Problem, match=r"damaged.*move the file away"):
        async with embedded.kept_in(path, BOT):
            pass
    assert path.with_suffix(suffix).read_bytes() == content


def test_the_file_of_a_newer_release_is_refused(path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(Problem, match="newer"):
        embedded.read(path, BOT)


async def test_a_json_file_that_an_older_release_wrote_after_the_upgrade_overwrites_nothing(path):
    async with embedded.kept_in(path, BOT):
        pass
    old = path.with_suffix(".json")
    old.write_bytes(FILE)
    os.utime(old, (path.stat().st_mtime + 60,) * 2)
    with pytest.raises(Problem, match="An older release has written"):
        async with embedded.kept_in(path, BOT):
            pass
    assert old.read_bytes() == FILE
