"""One chaos run: seating the players, starting the faults, and judging each table at the end."""

import asyncio
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from cambio_tg.sandbox import Limits, Telegram
from tests.harness.audit import Audit, Finding, stray_boards, unsettled
from tests.harness.history import History, TableHistory
from tests.harness.players import Party
from tests.harness.promises import Promise
from tests.harness.reviews import Ask, check_reviews
from tests.harness.rig import Rig

from . import faults, sockets, tables
from .tables import EVERY_KIND, Kind

WORKERS = 3
_TABLES_A_SECOND = 8
_LOOK_LASTS = 15
_STALLED_AFTER = 120
# Errors that a worker should log, because the run really causes them.
_TRUE_ALARMS = re.compile(
    r"Telegram cannot deliver updates \((?!.*: 500 )|Telegram at \S+ does not answer"
    r"|Redis (cannot be reached|is still loading)"
)


@dataclass(frozen=True)
class Plan:
    deals: int = 3_000
    tables: int = 126
    seed: int = 1
    laps: float = 1
    # About how often Redis restarts, Redis is slow, and a worker freezes. One dies six times as often.
    faults_every: float = 60
    # Less than the turn clock, which runs out once the players have stopped.
    time_to_settle: float = 45
    sentinel: float | None = None  # by how many seconds the replicas lag at the failover
    embedded: bool = False  # one worker with no Redis, which is killed and started again
    kinds: tuple[Kind, ...] = EVERY_KIND


@dataclass
class Result:
    harm: faults.Harm = field(default_factory=faults.Harm)
    audit: Audit = field(default_factory=Audit)
    telegram: Counter[str] = field(default_factory=Counter)
    deals: Counter[Kind] = field(default_factory=Counter)
    taken_back: list[Finding] = field(default_factory=list)
    unchecked: set[Promise] = field(default_factory=set)
    at_risk: int = 0
    longest_look: float = 0
    strays: int = 0
    alarms: int = 0
    earned_429s: int = 0
    at_flood_limit: int = 0
    seconds: float = 0


async def run(plan: Plan, progress: Callable[[str], object] = lambda _: None) -> Result:
    result, rng, began = Result(), Random(plan.seed), time.time()
    harm, options = result.harm, dict[str, Any](SENDS_PER_SECOND=100_000)
    async with AsyncExitStack() as stack:
        if plan.sentinel is not None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cambio-sentinel-")))
            options["REDIS_URL"], servers = stack.enter_context(faults.replicated_redis(folder))
            # A live player's phone would send again what a failover took back, and so hide it.
            plan = replace(plan, kinds=(Kind.CHAT,))
        if plan.embedded:
            options["REDIS_URL"] = None
        options |= {"relayed": "REDIS_URL" not in options, "limits": Limits(bot_per_second=None)}
        rig = await stack.enter_async_context(
            Rig(1 if plan.embedded else WORKERS, seed=plan.seed, redis=faults.DURABLE, **options)
        )
        rig.tg.faults.latency, rig.tg.faults.jitter = faults.LATENCY, faults.JITTER
        history = History(rig.tg)
        rig.delivered.subscribe(lambda delivery: harm.deliveries.update([delivery.status]))
        if plan.sentinel is not None:
            troubles = [faults.fail_over(servers, plan.sentinel, harm)]
        elif plan.embedded:
            troubles = [faults.kill_the_only_worker(rig, rng, harm, plan.faults_every / 6)]
        else:
            troubles = [
                faults.upset_telegram(rig.tg, Random(rng.random())),
                faults.kill_workers(rig, Random(rng.random()), harm, plan.faults_every / 6),
                faults.restart_redis(rig, Random(rng.random()), harm, plan.faults_every),
                faults.slow_redis(rig, Random(rng.random()), harm, plan.faults_every),
                faults.freeze_workers(rig, Random(rng.random()), harm, plan.faults_every),
                faults.note_stalls(rig, harm),
            ]
        connect = partial(sockets.route, rig, harm, Random(rng.random()))
        seated = seat_parties(plan, rig.tg, history, connect, stack)
        await play(plan, history, troubles, progress)
        progress("The faults have ended, and the players have stopped. Judging ...")
        result.audit.outages = harm.outages + harm.stalls + harm.slow_spells
        result.audit.freezes = harm.freezes
        await judge(plan, rig.tg, history, seated, result, partial(sockets.look_back, rig, rng))
        if plan.embedded:
            result.unchecked = {Promise.RECOVERY}  # it needs a second worker
            result.audit.findings = [
                each for each in result.audit.findings if each.promise not in result.unchecked
            ]
        for entry in rig.errors:
            if _TRUE_ALARMS.match(entry["message"]):
                result.alarms += 1
            else:
                result.audit.findings.append(Finding(Promise.LOGS, "a worker", str(entry)))
    result.seconds = time.time() - began
    return result


def seat_parties(
    plan: Plan, tg: Telegram, history: History, connect: Callable[..., Any], stack: AsyncExitStack
) -> list[tuple[Kind, TableHistory]]:
    """The phones close with the stack."""
    seated = []
    for kind, party in tables.seat(tg, plan.kinds, plan.tables, plan.laps, plan.seed, connect):
        seated.append((kind, history.follow(party)))
        stack.push_async_exit(party.phones_open)
    return seated


async def play(
    plan: Plan,
    history: History,
    troubles: list[Coroutine[Any, Any, None]],
    progress: Callable[[str], object],
) -> None:
    """Plays until enough deals are counted, a scripted fault has ended, or no deal has ended for long."""
    parties = [table.party for table in history.tables]

    async def sit_down(party: Party, after: float) -> None:
        await asyncio.sleep(after)
        await party.play()

    async with asyncio.TaskGroup() as group:
        troubling = [group.create_task(trouble) for trouble in troubles]
        for number, party in enumerate(parties):
            group.create_task(sit_down(party, number / _TABLES_A_SECOND))
        deals = seconds = last_deal = 0
        while not any(task.done() for task in troubling) and seconds < last_deal + _STALLED_AFTER:
            await asyncio.sleep(1)
            before, deals, seconds = deals, sum(len(each.counted) for each in history.tables), seconds + 1
            last_deal = seconds if deals > before else last_deal
            if deals >= plan.deals and plan.sentinel is None:
                break
            if seconds % 20 == 0:
                progress(f"{seconds:4} s: {deals} deals")
        for party in parties:
            party.stop()
        # A task can lose its cancellation inside a Redis command.
        while going_on := [task for task in troubling if task.cancel()]:
            await asyncio.wait(going_on, timeout=5)


async def judge(
    plan: Plan,
    tg: Telegram,
    history: History,
    seated: list[tuple[Kind, TableHistory]],
    result: Result,
    ask: Ask,
) -> None:
    audit, waiting, stopped = result.audit, dict(enumerate(seated)), time.time()
    while waiting:
        await asyncio.sleep(1)
        overdue = time.time() > stopped + plan.time_to_settle
        for number, (kind, table) in list(waiting.items()):
            if not overdue and time.time() < table.last_active + _LOOK_LASTS:
                continue
            breach = unsettled(table)
            if breach is None or overdue:
                # Each table is judged as soon as it is at rest, before its clock times the players out.
                del waiting[number]
                before = audit.seen["deals"]
                audit.judge(table, breach)
                result.deals[kind] += audit.seen["deals"] - before
                result.strays += stray_boards(table)
                await asyncio.sleep(0)
    for _, table in seated:
        await check_reviews(audit, table, ask)
    result.telegram, result.earned_429s = tg.faults.counts, tg.flood.refusals
    result.longest_look, result.at_flood_limit = history.longest_look, history.at_flood_limit
    if failover := result.harm.failover:
        result.taken_back = audit.excuse((failover.cut, failover.killed))
        result.at_risk = history.moves_within((failover.cut, failover.killed))
