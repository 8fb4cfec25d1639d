"""The operator's commands on a store that two workers are playing on, in virtual time."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib.metadata import version

import pytest

from cambio_tg.bot.api import Api
from cambio_tg.operator import blocks, status
from cambio_tg.operator.maintenance import set_maintenance
from cambio_tg.problem import Problem
from cambio_tg.server import metrics, registration, stores
from cambio_tg.server.monitor import Monitor
from cambio_tg.server.settings import Settings
from cambio_tg.service import census
from cambio_tg.store import backup, restrictions
from cambio_tg.store.connect import parse_address
from cambio_tg.store.store import Store
from tests.harness.club import Link, Wire, club
from tests.harness.virtual_time import simulated
from tests.server.scene import samples


@asynccontextmanager
async def operating(monkeypatch, **options):
    """The commands' own connections lead to the club's Redis and Telegram."""
    async with club(2, **options) as here:

        @asynccontextmanager
        async def open_store(settings, _patience):
            yield Store(Link(here.server), settings.bot_id)

        monkeypatch.setattr(stores, "open_store", open_store)
        monkeypatch.setattr(registration, "Api", lambda token, url, _: Api(token, url, Wire(here.tg)))
        redis = parse_address("redis://:hunter2@store.test")
        yield here, Settings(token=here.tg.token, api_url="http://telegram.test", redis=redis)


async def facts(settings, chat=None):
    return json.loads(await status.status(settings, chat, as_json=True))


async def flush(here):
    for worker in here.workers:
        await metrics.flush(worker.store)


@simulated
async def test_a_blocked_user_leaves_the_table_and_no_worker_serves_them_until_they_are_unblocked(
    monkeypatch,
):
    async with operating(monkeypatch) as (here, settings):
        group = await here.playing()
        anna, _, cili = group.users
        dm = here.tg.private_chat(cili)

        assert "left 1 table." in await blocks.block(settings, cili.id)
        await asyncio.sleep(20)
        sent = len(dm.messages)
        for _ in range(6):
            here.tg.say(cili, dm, "/help")
            assert "blocked" in await group.tap(cili, "👀 Look")
        assert len(dm.messages) == sent + 6
        assert "blocked" not in await group.tap(anna, "👀 Look")
        assert (await facts(settings))["tables"][0]["players"] == 2

        assert "Unblocked" in await blocks.unblock(settings, cili.id)
        await asyncio.sleep(10)
        assert "blocked" not in await group.tap(cili, "👀 Look")
        assert "was not blocked" in await blocks.unblock(settings, cili.id)


@simulated
async def test_a_block_is_in_force_on_every_worker_within_ten_seconds(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group = await here.playing()
        cili = group.users[2]

        async def refusals():
            look = group.press(cili, "👀 Look", queue=False).body
            return [b"blocked" in await worker.handle(look) for worker in here.workers]

        # Each worker has only just read the list.
        await asyncio.sleep(11)
        assert await refusals() == [False, False]
        blocking = asyncio.create_task(blocks.block(settings, cili.id))
        await asyncio.sleep(10)
        assert await refusals() == [True, True]
        await blocking


@simulated
async def test_a_rematch_does_not_seat_a_user_who_was_blocked_since(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group = await here.group(3)
        await group.choose("deals-1")
        await group.start()
        await group.finish_match()
        await blocks.block(settings, group.users[2].id)
        await group.tap(group.users[0], "🔁 Rematch")
        assert [row["players"] for row in (await facts(settings))["tables"]] == [2]


@simulated
async def test_blocking_a_group_ends_its_tables_and_the_bot_leaves_it_whenever_it_is_added(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group, other = await here.playing(), await here.playing()

        assert "ended 1 table. The bot has left it." in await blocks.block(settings, group.chat.id)
        assert [row["table"] for row in (await facts(settings))["tables"]] == [f"{other.chat.id}:0"]
        here.tg.add_bot(group.chat, by=group.admin)
        await asyncio.sleep(1)
        assert here.tg.totals["leaveChat", 200] == 2
        assert "The bot is not in it" in await blocks.block(settings, group.chat.id)
        assert (await facts(settings, group.chat.id))["blocked"]


@simulated
async def test_in_maintenance_a_match_finishes_and_a_new_one_gets_the_operators_words_as_text(monkeypatch):
    message = "Back at <b>6</b> & {soon}"
    async with operating(monkeypatch) as (here, settings):
        group, newcomers = await here.group(2), await here.group(2)
        await group.choose("deals-1")
        await group.start()
        await set_maintenance(settings, "on", message.split())
        await asyncio.sleep(10)

        await newcomers.say(newcomers.users[0], "/cambio")
        assert newcomers.chat.messages[-1].text == message
        await group.finish_match()
        assert await group.tap(group.users[0], "🔁 Rematch") == message
        assert (await facts(settings))["tables"] == []

        await set_maintenance(settings, "off", [])
        await asyncio.sleep(10)
        await group.tap(group.users[0], "🔁 Rematch")
        assert [row["stage"] for row in (await facts(settings))["tables"]] == ["lobby"]


@simulated
async def test_forget_leaves_nothing_of_a_user_in_the_store(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group = await here.playing()
        cili = group.users[2]
        await blocks.forget(settings, cili.id)
        await asyncio.sleep(60)
        kept = backup.encode(await backup.dump(here.workers[0].store))
        assert b"Anna" in kept and b"Cili" not in kept and b"%d" % cili.id not in kept


@simulated
async def test_status_tells_of_each_table_and_of_recent_play_and_never_of_a_card(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        await here.playing(count=2)
        await flush(here)
        await asyncio.sleep(300)
        await here.kill_workers()  # whose sweeps would make the two days slow
        await asyncio.sleep(2 * 86_400)
        await here.start_worker()
        await here.people(1)
        group = await here.playing()
        await group.draw(group.users[0])
        await flush(here)

        found, text = await facts(settings), await status.status(settings, None, as_json=False)

        assert (found["players"], found["matches"]) == ({"today": 3, "week": 5}, {"today": 1, "week": 2})
        assert [row["paused"] for row in found["tables"]] == [None, "everyone is away"]
        assert f"{group.chat.id}:0  Friends  deal 1 · 3 seated · Anna to move · last move " in text
        assert not any(secret in text for secret in (*"♠♥♦♣", "hunter2", here.tg.token))
        assert (await facts(settings, group.chat.id))["tables"] == found["tables"][:1]

        store = here.workers[0].store
        assert census.of_file(await backup.dump(store), store.now()) == await census.of_store(store)


@simulated
async def test_status_names_the_release_the_store_and_the_webhook_with_its_trouble(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        ours = replace(settings, public_url="https://bot.test")
        lines = (await status.status(ours, None, as_json=False)).splitlines()
        assert [line.split(maxsplit=1) for line in lines[:3]] == [
            ["Version:", version("cambio-tg")],
            ["Webhook:", "https://bot.test/telegram; 0 waiting"],
            ["Store:", "Redis at redis://store.test"],
        ]

        await here.kill_workers()
        await here.people(1)
        failing = {"url": "bot.test", "ours": False, "waiting": 1, "error": "Connection refused"}
        assert (await facts(settings))["webhook"] == failing
        here.tg.webhook.url = ""
        assert "none, which is not what" in await status.status(ours, None, as_json=False)
        assert "none (long polling); 1 waiting" in await status.status(settings, None, as_json=False)
        here.tg.revoke_token()
        assert "unknown. Telegram refuses BOT_TOKEN" in await status.status(ours, None, as_json=False)


@simulated
async def test_the_metrics_count_play_and_show_what_waits(monkeypatch):
    async with operating(monkeypatch, errors_expected=True) as (here, settings):
        finished = await here.group(2)
        await finished.choose("deals-2")
        await finished.start()
        await finished.finish_match()
        await here.playing(count=2)
        await asyncio.sleep(300)
        group = await here.playing()
        here.tg.faults.once("502", chat=group.chat, times=10)
        await group.turn(group.users[0])
        await flush(here)
        await here.kill_workers()
        await here.people(1)
        await asyncio.sleep(19)

        store = Store(Link(here.server), settings.bot_id)
        await store.set_clock()
        ours = replace(settings, public_url="https://bot.test")
        monitor = Monitor(ours, Api(here.tg.token, "http://telegram.test", Wire(here.tg)))
        await monitor.look()
        text = (await metrics.render(store, monitor, await census.of_store(store))).decode()

        expected = {
            "cambio_players_today": 7,
            "cambio_deals_total": 4,
            "cambio_matches_total": 3,
            "cambio_matches_finished_total": 1,
            "cambio_paused_tables": 1,
            "cambio_queued_sends": 1,
            "cambio_webhook_pending_updates": 1,
            "cambio_webhook_failing": 1,
            "cambio_last_update_age_seconds": 20,
        }
        assert {name: round(samples(text)[name]) for name in expected} == expected
        assert f'cambio_build_info{{version="{version("cambio-tg")}"}} 1.0' in text


@simulated
async def test_a_table_whose_board_telegram_does_not_take_counts_as_stalled(monkeypatch):
    async with operating(monkeypatch) as (here, settings):
        group = await here.playing()
        here.tg.faults.rates["502"] = 1
        await group.turn(group.users[0])
        await asyncio.sleep(90)
        counted = await status.take_census(settings)
        assert (counted.stalled, counted.queued_sends) == ({f"{group.chat.id}:0"}, 1)


@pytest.mark.parametrize(("fault", "seconds"), [("502", 1), ("429", 600)])
@simulated
async def test_a_lobby_that_cannot_show_a_join_counts_as_stalled(monkeypatch, fault, seconds):
    async with operating(monkeypatch) as (here, settings):
        group = await here.group()
        await group.lobby()
        here.tg.faults.once(fault, "editMessageText", group.chat, seconds=seconds, times=100)
        await group.tap(group.onlooker, "➕ Join", wait=90)
        assert (await status.take_census(settings)).stalled == {f"{group.chat.id}:0"}


@pytest.mark.parametrize("dealt", [False, True])
@simulated
async def test_what_an_order_leaves_for_a_worker_is_late_only_a_minute_after_it(monkeypatch, dealt):
    async with operating(monkeypatch) as (here, settings):
        group = await here.group()
        await group.choose("turn_seconds-0")
        await (group.start() if dealt else group.lobby())
        if dealt:
            await group.draw(group.users[0])
        await asyncio.sleep(120)
        await here.kill_workers()
        await blocks.forget(settings, group.users[0].id)
        assert (await status.take_census(settings)).stalled == set()
        await asyncio.sleep(62)
        assert (await status.take_census(settings)).stalled == {f"{group.chat.id}:0"}


@pytest.mark.parametrize(
    ("order", "arguments", "cause"),
    [
        (blocks.forget, [-5], "a group's id"),
        (set_maintenance, ["on", [" \x1b"]], "need to be told"),
        (set_maintenance, ["on", ["🃏" * 101]], "200 characters"),
        (set_maintenance, ["off", ["soon"]], "takes no message"),
    ],
)
@simulated
async def test_a_bad_order_changes_nothing(monkeypatch, order, arguments, cause):
    async with operating(monkeypatch) as (here, settings):
        with pytest.raises(Problem, match=cause):
            await order(settings, *arguments)
        assert await restrictions.read(here.workers[0].store) == restrictions.Restrictions()
