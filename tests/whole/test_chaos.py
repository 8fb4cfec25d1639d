"""The chaos run, short. `python -m benchmarks.chaos` is the long one."""

import pytest

from benchmarks.chaos.broken import run_broken
from benchmarks.chaos.faults import RATES
from benchmarks.chaos.report import report
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.tables import Kind
from tests.harness.referee import Promise
from tests.harness.virtual_time import simulated


@pytest.mark.slow
async def test_every_promise_holds_while_workers_redis_and_telegram_fail():
    result = await run(Plan(deals=60, tables=42, laps=0.5, faults_every=30))

    print(report(result))
    assert result.audit.findings == []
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
    result = await run_broken(Plan(deals=4, tables=3, kinds=(kind,)), unchecked=0.2)

    assert Promise.MOVES in {finding.promise for finding in result.audit.findings}


@simulated
async def test_with_every_revision_checked_no_kind_of_table_breaks_a_promise():
    result = await run_broken(Plan(deals=14, tables=8), unchecked=0)

    assert result.audit.findings == []
    assert set(+result.deals) == set(Kind)
    assert "Not checked" in report(result)
