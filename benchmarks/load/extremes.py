"""A worker with nothing to do, and one with too much."""

import asyncio
import random
import time
from collections import Counter

from msgspec.structs import replace

from cambio_tg.store.store import Store
from cambio_tg.store.transaction import DUE, Transaction
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from tests.harness import virtual_time
from tests.harness.club import club
from tests.harness.players import Party
from tests.harness.reading import LOOK

from .chat_targets import RECOVERY_WITHIN
from .figures import Idle, Surge, percentile, recovery
from .gauges import family, rss, tell
from .play import SEATS, hosted, playing, seat

PAUSED_TABLES = 10_000
_IDLE_SETTLES = 10
# Four times what Telegram would ever open. Its own queue holds back any load that keeps to its limit.
SURGE_CONNECTIONS = 400
_SURGE_TABLES, _SURGE_WARM_UP, _SURGE_LASTS = 50, 20, 12
_PROMPT = 1.0


def paused_table() -> tuple[Table, int | None]:
    """A table whose players walked away in mid-deal an hour ago, and in how many ms it is next due."""

    async def walk_away() -> tuple[Table, int | None]:
        async with club(workers=1) as here:
            party, store = Party(here.tg, SEATS), here.workers[0].store
            asyncio.get_running_loop().call_later(60, party.stop)
            await party.play()
            await asyncio.sleep(3_600)
            table = (
                await store.transact(party.chat.id, lambda change: change.table(TableId(party.chat.id)))
            ).result
            due = await store.next_due()
            if not table.match.all_asleep:
                raise RuntimeError("A table that its players left has not paused")
            return table, None if due is None else due - store.now()

    return virtual_time.run(walk_away())


async def measure_idle(table: Table, due_in: int | None, seconds: float) -> Idle:
    """Redis counts the commands, those inside scripts too."""
    tell(f"An idle worker: storing {PAUSED_TABLES:,} copies of a paused table")
    async with hosted() as (rig, redis, _):
        await rig.kill(0)
        store = Store(redis, rig.tg.bot.id)
        await store.set_clock()
        for chat in range(-PAUSED_TABLES, 0):

            def copy(change: Transaction, chat: int = chat) -> None:
                change.put_table(replace(table, id=TableId(chat)))
                change.wake_table_at(TableId(chat), None if due_in is None else change.now + due_in)

            await store.transact(chat, copy)
        await rig.start(0)
        await asyncio.sleep(_IDLE_SETTLES)
        tell(f"  counting for {seconds:.0f} s; pid {rig.workers[0].process.pid}")
        before, began = (await redis.info("stats"))["total_commands_processed"], time.monotonic()
        await asyncio.sleep(seconds)
        after, lasted = (await redis.info("stats"))["total_commands_processed"], time.monotonic() - began
        if (await rig.workers[0].request("GET", "/healthz"))[0] != 200:
            raise RuntimeError("The worker was quiet because it is unwell")
        stored = len(await redis.keys(f"{store.prefix}table:*"))
    return Idle(stored, lasted, after - before - 1)  # Less the first reading.


async def measure_surge(pace: float) -> Surge:
    """While tables play, further taps of theirs are posted past Telegram's queue, as fast as they return."""
    tell(f"Beyond capacity: {_SURGE_TABLES} tables. Warming up for {_SURGE_WARM_UP} s")
    async with hosted() as (rig, redis, gauges):
        tg, worker, watch = rig.tg, family(rig.workers[0].process.pid), gauges.stopwatch
        parties, chance = seat(tg, gauges, _SURGE_TABLES, pace), random.Random(0)
        headers = {"X-Telegram-Bot-Api-Secret-Token": tg.webhook.secret or ""}
        statuses: Counter[int] = Counter()
        taken: list[tuple[float, float]] = []

        async def press(start: float) -> None:
            while (began := time.time()) < start + _SURGE_LASTS:
                party = chance.choice(parties)
                if party.screen is None or LOOK not in party.screen.message.labels:
                    await asyncio.sleep(0)
                    continue
                tap = tg.tap(chance.choice(party.players).user, party.screen.message, LOOK, queue=False)
                try:
                    status, _ = await tg.post(tg.webhook.url, headers, tap.body)
                except OSError:
                    status = 0
                statuses[status] += 1
                if status == 200:
                    taken.append(((began - start) / _SURGE_LASTS, time.time() - began))

        async with playing(parties, _SURGE_WARM_UP):
            tell(f"  {SURGE_CONNECTIONS} connections for {_SURGE_LASTS} s; pid {worker[0].pid}")
            watch.running, before, start = True, rss(worker), time.time()
            await asyncio.gather(*(press(start) for _ in range(SURGE_CONNECTIONS)))
            tell("  watching it recover")
            await asyncio.sleep(RECOVERY_WITHIN + 10)
            await watch.stop()
            overdue = await redis.zcount(f"{tg.bot.id}:{DUE}", "-inf", (time.time() - _PROMPT) * 1_000)
            # The worker's watch on its webhook rightly reports the 503s.
            errors = [entry for entry in rig.errors if "503 Service Unavailable" not in entry["message"]]
            return Surge(
                taken=statuses[200],
                refused=statuses[503],
                failed=statuses.total() - statuses[200] - statuses[503] + len(errors),
                early=percentile((wait for part, wait in taken if part < 1 / 3), 50),
                late=percentile((wait for part, wait in taken if part > 2 / 3), 50),
                recovery=recovery(watch.waits, start + _SURGE_LASTS, _PROMPT),
                overdue=overdue,
                rss_before=before,
                rss_after=rss(worker),
            )
