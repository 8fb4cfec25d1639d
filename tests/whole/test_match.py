"""The main job over real HTTP: two worker processes, a real Redis, and Telegram's own flood limits."""

import asyncio

import pytest

from tests.harness.audit import Audit
from tests.harness.history import History
from tests.harness.mixed import Company, MixedParty
from tests.harness.phones import over_websocket
from tests.harness.players import Style
from tests.harness.promises import Promise
from tests.harness.reading import WINNER
from tests.harness.rig import Rig
from tests.server.scene import PATIENT


@pytest.mark.slow
async def test_scripted_players_finish_a_match_on_two_workers(redis_url):
    async with Rig(2, REDIS_URL=redis_url + PATIENT) as rig:
        connect, workers = over_websocket(lambda: rig.workers[0].url), set()
        party = MixedParty(rig.tg, Company(2), Style(pace=0.3, laps=0), lambda _: connect, seed=1)
        table = History(rig.tg).follow(party)
        rig.delivered.subscribe(lambda delivery: workers.add((delivery.worker, delivery.status)))
        async with asyncio.timeout(600), party.phones_open:
            await party.play(matches=1)
            await party.witness.until(lambda view: view["stage"] == "over")
        assert rig.errors == []

    audit = Audit()
    audit.judge(table)
    assert [finding for finding in audit.findings if finding.promise is not Promise.RECOVERY] == []
    assert audit.seen["deals"] == 3
    assert workers == {(0, 200), (1, 200)}
    assert rig.tg.flood.refusals == 0

    count = party.screen
    totals = {
        name: sum(each.score(seat) for each in party.counts.values()) for name, seat in count.seats.items()
    }
    crowned = next(line for line in count.message.text.splitlines() if WINNER in line)
    assert {name for name in totals if name in crowned} == {
        name for name, total in totals.items() if total == min(totals.values())
    }
