"""The chaos run, short. `python -m benchmarks.chaos` is the long one."""

from benchmarks.chaos.broken import run_broken
from benchmarks.chaos.faults import RATES
from benchmarks.chaos.report import report
from benchmarks.chaos.run import Plan, run
from tests.harness.referee import Promise
from tests.harness.virtual_time import simulated

SHORT = {"tables": 50, "laps": 0.5, "faults_every": 15}


async def test_every_promise_holds_while_workers_redis_and_telegram_fail():
    result = await run(Plan(deals=25, **SHORT))

    print(report(result))
    assert result.audit.findings == []
    assert result.audit.seen["deals"] >= 25
    assert result.audit.seen["races"] > 0
    assert len(result.harm.kills) >= 4
    assert result.harm.outages
    assert result.harm.deliveries[503] > 0
    assert set(result.telegram) == set(RATES)


@simulated
async def test_a_broken_revision_check_is_caught():
    result = await run_broken(Plan(deals=6, tables=6, laps=1))

    assert Promise.MOVES in {finding.promise for finding in result.audit.findings}


@simulated
async def test_the_same_run_with_every_revision_checked_breaks_no_promise():
    result = await run_broken(Plan(deals=6, tables=6, laps=1), unchecked=0)

    assert result.audit.findings == []
    assert result.audit.seen["deals"] >= 6
