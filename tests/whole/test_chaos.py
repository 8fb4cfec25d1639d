"""The chaos run, short. `python -m benchmarks.chaos` is the long one."""

import pytest

from benchmarks.chaos.faults import RATES
from benchmarks.chaos.report import report
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.tables import Kind
from benchmarks.chaos.virtual import run_virtual
from cambio_tg.chat import outbox
from tests.harness import virtual_time
from tests.harness.promises import Promise
from tests.harness.virtual_time import simulated


@pytest.mark.slow
async def test_nothing_is_lost_while_workers_redis_and_telegram_fail():
    """How long real processes take depends on the machine. Virtual time holds the bot to its 10 s, below."""
    result = await run(Plan(deals=60, tables=42, laps=0.5, faults_every=30))

    print(report(result))
    assert [each for each in result.audit.findings if each.promise is not Promise.RECOVERY] == []
    assert result.audit.seen["deals"] >= 60
    assert result.audit.seen["live deals"] > 0
    assert result.audit.seen["races"] > 0
    assert len(result.harm.kills) >= 4
    assert result.harm.outages
    assert result.harm.freezes
    assert result.harm.slow_spells
    assert result.harm.deliveries[503] > 0
    assert set(result.telegram) == set(RATES)


@pytest.mark.parametrize("kind", [Kind.CHAT, Kind.MIXED], ids=lambda kind: kind.name)
@simulated
async def test_a_broken_revision_check_is_caught(kind):
    result = await run_virtual(Plan(deals=4, tables=3, kinds=(kind,)), unchecked=0.2)

    assert Promise.MOVES in {finding.promise for finding in result.audit.findings}


@simulated
async def test_every_kind_of_table_keeps_every_promise_while_workers_die_and_telegram_fails():
    result = await run_virtual(Plan(deals=14, tables=8, faults_every=30), faulty=True)

    assert result.audit.findings == []
    assert result.audit.seen["reviews"] == result.audit.seen["deals"]
    assert set(+result.deals) == set(Kind)
    assert len(result.harm.kills) >= 10
    assert "Not checked" in report(result)


@simulated
async def test_topics_that_fill_their_forums_flood_limit_keep_every_promise():
    plan = Plan(deals=8, tables=2, laps=0.5, faults_every=30, kinds=(Kind.TOPIC,))

    result = await run_virtual(plan, faulty=True)

    assert result.audit.findings == []
    assert result.at_flood_limit > 0


@simulated
async def test_a_dead_workers_calls_that_nobody_takes_over_in_time_are_caught(monkeypatch):
    monkeypatch.setattr(outbox, "LEASE_LASTS", 20_000)

    result = await run_virtual(Plan(deals=6, tables=3, faults_every=30, kinds=(Kind.CHAT,)), faulty=True)

    assert Promise.RECOVERY in {finding.promise for finding in result.audit.findings}


def test_a_run_in_virtual_time_is_the_same_every_time():
    plan = Plan(deals=2, tables=2, faults_every=30, kinds=(Kind.MIXED,))

    first, second = (virtual_time.run(run_virtual(plan, faulty=True)).audit.waits for _ in range(2))

    assert first == second != []
