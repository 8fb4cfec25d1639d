"""Steady play on real processes: the bot under scripted players, and the baseline under as many taps."""

import asyncio
import math
import random
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from redis.asyncio import Redis

from cambio_tg.match.house import House
from cambio_tg.sandbox import Limits, Telegram, serve
from cambio_tg.store.store import Store
from cambio_tg.store.transaction import Transaction
from tests.harness.players import NAMES, Party, Style
from tests.harness.processes import ROOT, Process, free_port, until
from tests.harness.reading import Kind, Screen
from tests.harness.rig import Rig

from .figures import Load
from .gauges import Gauges, family, table_bytes, tell

SEATS = 4
_BASELINE_WARM_UP = 5
_SLOW_FROM, _SLOW_HOUSE = 4, House(turn_seconds=600)


class Host(NamedTuple):
    rig: Rig
    redis: Redis | None
    gauges: Gauges


@asynccontextmanager
async def hosted(workers: int = 1, source: Path = ROOT) -> AsyncIterator[Host]:
    """The whole bot's send limit is lifted on both sides. Each chat's limits stay.

    Another checkout runs on its own `.venv` if it has one, since it may need other libraries.
    """
    own = source / ".venv/bin/python"
    python = own if source != ROOT and own.exists() else sys.executable
    command, limits = (python, "-m", "cambio_tg", "serve"), Limits(bot_per_second=None)
    rig = Rig(workers, limits=limits, command=command, SENDS_PER_SECOND=100_000, PYTHONPATH=source)
    rig.tg.main_app = "/app"
    async with rig, Redis.from_url(rig.redis.url) as redis:
        bot = [process for worker in rig.workers for process in family(worker.process.pid)]
        gauges = Gauges(rig.tg, {"bot": bot, "redis": family(rig.redis.process.pid)}, redis)
        rig.delivered.subscribe(gauges.stopwatch.delivered)
        yield Host(rig, redis, gauges)


@asynccontextmanager
async def staggered(plays: Sequence[Callable[[], Awaitable[None]]], warm_up: float) -> AsyncIterator[None]:
    """They start one by one in the first half of the warm-up, and go on until the block ends."""

    async def start(index: int) -> None:
        await asyncio.sleep(index * warm_up / 2 / len(plays))
        await plays[index]()

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(start(index)) for index in range(len(plays))]
        await asyncio.sleep(warm_up)
        yield
        for task in tasks:
            task.cancel()


def playing(parties: Sequence[Party], warm_up: float) -> AbstractAsyncContextManager[None]:
    return staggered([partial(_play, party) for party in parties], warm_up)


async def _play(party: Party) -> None:
    # First deals are cut short at random, so that the tables are soon spread over every stage of a deal.
    usual = party.style
    party.style = replace(usual, laps=party.random.uniform(0, usual.laps))

    def play_in_full(screen: Screen) -> None:
        if screen.kind is Kind.COUNT:
            party.style = usual

    party.shown.subscribe(play_in_full)
    await party.play()


def seat(tg: Telegram, gauges: Gauges, tables: int, pace: float) -> list[Party]:
    parties = [Party(tg, SEATS, Style(pace=pace), seed=seed) for seed in range(tables)]
    for party in parties:
        party.tapped.subscribe(gauges.stopwatch.tapped)
    return parties


async def _lengthen_turns(store: Store, parties: Sequence[Party]) -> None:
    """On the usual clock a slow table is reminded of every turn, which is work that a quick one lacks."""
    for party in parties:

        def choose(change: Transaction, chat: int = party.chat.id) -> None:
            change.chat(chat).house = _SLOW_HOUSE

        await store.transact(party.chat.id, choose)


async def measure_bot(tables: int, pace: float, warm_up: float, seconds: float, workers: int = 1) -> Load:
    tell(f"{tables:,} tables at a pace of {pace:g} s, workers: {workers}. Warming up for {warm_up:.0f} s")
    load = Load(tables, pace)
    async with hosted(workers) as (rig, redis, gauges):
        parties = seat(rig.tg, gauges, tables, pace)
        if pace >= _SLOW_FROM:
            await _lengthen_turns(Store(redis, rig.tg.bot.id), parties)
        async with playing(parties, warm_up):
            await gauges.measure(load, seconds)
            load.table_bytes = await table_bytes(redis, parties)
            note_trouble(load, rig, never_dealt(parties))
    return load


def never_dealt(parties: Sequence[Party]) -> dict[str, int]:
    dealt = (party.counts or (party.screen and party.screen.stamp.deal) for party in parties)
    return {"tables never dealt": sum(not each for each in dealt)}


def note_trouble(load: Load, rig: Rig, counts: dict[str, int]) -> None:
    """`counts` are of what went wrong for the players."""
    counts = counts | {
        "errors in the bot's log": len(rig.errors),
        "deliveries failed": rig.tg.webhook.failures,
        "calls got a 429": rig.tg.flood.refusals,
    }
    load.trouble += [f"{count} {what}." for what, count in counts.items() if count]
    if load.trouble:
        logs = (entry for worker in rig.workers for entry in worker.logs)
        complaints = Counter(entry["message"] for entry in logs if entry["level"].lower() != "info")
        load.trouble += [f"The bot logged {text!r} ({times}×)." for text, times in complaints.most_common(3)]


async def measure_baseline(like: Load, seconds: float) -> Load:
    """Taps come at random moments, at the rate of `like` and from as many people and chats.

    No flood limit applies, since the baseline keeps no budget and would only be timed waiting.
    """
    tell(f"The baseline at {like.rate:.1f} taps/s. Warming up for {_BASELINE_WARM_UP} s")
    load, tg = Load(like.tables, like.pace), Telegram(limits=Limits.lifted(), keep_calls=1_000)
    tg.stale_grace = math.inf  # its players tap the board as it first stood
    command = (sys.executable, "-m", "benchmarks.load.baseline")
    with tempfile.TemporaryDirectory(prefix="cambio-baseline-") as folder:
        async with (
            serve(tg) as url,
            Process(folder, command, BOT_TOKEN=tg.token, BOT_API_URL=url, PORT=free_port()) as baseline,
        ):
            await until(lambda: tg.webhook.url or baseline.process.poll() is not None)
            if not tg.webhook.url:
                raise RuntimeError(f"The baseline did not start:\n{baseline.output}")
            gauges = Gauges(tg, {"bot": family(baseline.process.pid)})
            boards = []
            for number in range(like.tables):
                users = [tg.add_user(name) for name in NAMES[:SEATS]]
                chat = tg.add_group(f"Table {number}", users)
                tg.add_bot(chat, by=users[0])
                tg.say(users[0], chat, "/board")
                boards.append((users, await chat.wait_for(lambda message: message.buttons)))

            async def tap_away() -> None:
                loop, chance = asyncio.get_running_loop(), random.Random(0)
                due = loop.time()
                while True:
                    due += chance.expovariate(like.rate)
                    await asyncio.sleep(due - loop.time())
                    users, board = chance.choice(boards)
                    gauges.stopwatch.tapped(tg.tap(chance.choice(users), board, chance.choice(board.labels)))

            async with asyncio.TaskGroup() as group:
                tapping = group.create_task(tap_away())
                await asyncio.sleep(_BASELINE_WARM_UP)
                await gauges.measure(load, seconds)
                tapping.cancel()
            if "Traceback" in baseline.output:
                load.trouble.append("It logged an error.")
    if load.rate < like.rate / 2:
        load.trouble.append("It got too few taps to compare.")
    return load
