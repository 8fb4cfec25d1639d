"""What the operator's commands do to tables on inline messages."""

import asyncio

from cambio_tg.operator import blocks, status
from cambio_tg.operator.maintenance import set_maintenance
from cambio_tg.store import backup
from cambio_tg.store.restore import restore
from tests.harness.club import club
from tests.harness.inline import between_two, post
from tests.harness.virtual_time import simulated
from tests.server.test_operator import facts, operating


@simulated
async def test_status_names_an_inline_tables_chat_and_that_chat_can_be_blocked(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        table, other = await between_two(here), await between_two(here)
        await table.start()
        await other.lobby()
        rows = {row["table"]: row for row in (await facts(settings))["tables"]}
        row = rows[f"inline-{table.inline_id}"]
        assert (len(rows), row["mover"]) == (2, "Anna")
        assert (await facts(settings, row["chat"]))["tables"] == [row]
        assert f"(in chat {row['chat']})" in await status.status(settings, None, as_json=False)

        assert "ended 1 table" in await blocks.block(settings, row["chat"])
        await asyncio.sleep(10)
        assert "stopped" in table.last.text
        assert "blocked" in await table.tap(table.users[0], "🃏 New game")
        assert "Dealing" in await other.tap(other.users[0], "▶️ Deal")


@simulated
async def test_a_blocked_user_leaves_an_inline_table_and_is_offered_no_lobby(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        table = await between_two(here)
        _, ben = table.users
        await table.lobby()
        assert "left 1 table" in await blocks.block(settings, ben.id)
        assert "blocked" in await table.tap(ben, "➕ Join")
        assert "Ben" not in table.last.text
        assert await here.tg.ask_inline(ben, table.chat) == []


@simulated
async def test_during_maintenance_a_posted_lobby_waits_and_a_running_match_goes_on(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        running = await between_two(here)
        anna, _ = running.users
        await running.start()
        await set_maintenance(settings, "on", ["Back at six"])
        await asyncio.sleep(6)
        posted = await post(here, running.chat, running.users)
        assert await posted.tap(anna, "➕ Join") == "Back at six"
        assert "=" in await running.draw(anna)
        await set_maintenance(settings, "off", [])
        await asyncio.sleep(6)
        assert "lobby is open" in await posted.tap(anna, "➕ Join")


@simulated
async def test_a_match_on_an_inline_message_goes_on_from_a_backup():
    async with club() as here:
        table = await between_two(here)
        anna, _ = table.users
        await table.start()
        drawn = (await table.draw(anna)).splitlines()[0]
        file = backup.encode(await backup.dump(here.workers[0].store))
        await here.kill_workers()
        await here.redis.flushall()
        worker = await here.start_worker()
        await restore(worker.store, backup.decode(file, "the file", here.tg.bot.id))
        assert drawn in await table.tap(anna, "👀 Look")
        await asyncio.sleep(90)
        assert "💤" in table.line("Anna")
