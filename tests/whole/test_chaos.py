"""The chaos run, short. `python -m benchmarks.chaos` is the long one."""

from benchmarks.chaos.faults import RATES
from benchmarks.chaos.report import report
from benchmarks.chaos.run import Plan, run
from tests.harness.referee import Promise

SHORT = {"tables": 50, "laps": 0.5, "redis_restarts_every": 15}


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


async def test_a_broken_revision_check_is_caught():
    result = await run(Plan(deals=5, broken=True, time_to_settle=20, **SHORT | {"tables": 80}))

    print(report(result))
    # Boards and DMs get too little time to settle here, so they prove nothing.
    broken = {finding.promise for finding in result.audit.findings}
    assert broken & {Promise.MOVES, Promise.RACES, Promise.COUNTS}
