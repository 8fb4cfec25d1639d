"""The alert rules, run by promtool on what the bot's own `/metrics` says while something is broken."""

import asyncio
import json
import re
import subprocess

import pytest
from redis.exceptions import ReadOnlyError

from cambio_tg.bot.api import Api
from cambio_tg.server import metrics
from cambio_tg.server.monitor import Monitor
from cambio_tg.server.process import in_background
from cambio_tg.server.settings import Settings
from cambio_tg.service import census
from cambio_tg.store.store import Store
from tests.harness.club import Link, Wire, club
from tests.harness.processes import ROOT, need
from tests.harness.virtual_time import run
from tests.server.scene import samples

RULES = ROOT / "deploy/alerts.yml"
ALERTS = re.findall(r"alert: (\w+)", RULES.read_text())


def promtool(*arguments):
    checked = subprocess.run([need("promtool"), *arguments], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def assert_firing(folder, series, minute, expected):
    """`series` has each metric's values, a minute apart."""
    inputs = [{"series": f'{name}{{job="cambio"}}', "values": values} for name, values in series.items()]
    check = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
        "eval_time": f"{minute}m",
        "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in expected],
    }
    test = {"interval": "1m", "input_series": inputs, "promql_expr_test": [check]}
    file = folder / "test.json"
    file.write_text(json.dumps({"rule_files": [str(RULES)], "evaluation_interval": "30s", "tests": [test]}))
    promtool("test", "rules", file)


async def nothing(here, store):
    pass


async def a_revoked_token(here, store):
    here.tg.revoke_token()


async def a_stolen_webhook(here, store):
    here.tg.webhook.url = "https://thief.test/telegram"


async def an_unwritable_store(here, store):
    async def refuse(*_):
        raise ReadOnlyError

    store.redis.evalsha = refuse


async def workers_that_wake_no_table(here, store):
    await here.kill_workers()


async def scrapes_around(failure):
    """One scrape before the failure, and then one a minute. A game is under way in all but the token's."""
    async with club(1, errors_expected=failure is not nothing) as here:
        tg, series = here.tg, {}
        if failure is not a_revoked_token:
            await here.playing()
        store = Store(Link(here.server), tg.bot.id)
        await store.set_clock()
        tg.webhook.url = "https://bot.test/telegram"
        settings = Settings(token=tg.token, public_url="https://bot.test")
        monitor = Monitor(settings, Api(tg.token, "http://telegram.test", Wire(tg)))
        async with in_background(monitor.run()):
            await asyncio.sleep(1)
            for minute in range(6):
                text = await metrics.render(store, monitor, await census.of_store(store))
                for name, value in samples(text.decode()).items():
                    series.setdefault(name, ["_"] * 6)[minute] = str(value)
                if minute == 0:
                    await failure(here, store)
                await asyncio.sleep(60)
    return {name: " ".join(values) for name, values in series.items()} | {"up": "1x5"}


def test_the_rules_are_sound_and_each_has_its_line_in_the_runbook():
    promtool("check", "rules", "--lint-fatal", RULES)
    assert re.findall(r"^\| `(Cambio\w+)`", (ROOT / "docs/runbook.md").read_text(), re.M) == ALERTS


def test_the_rules_ask_only_for_metrics_that_the_manual_lists():
    manual = (ROOT / "docs/operating.md").read_text()
    assert [name for name in re.findall(r"cambio_\w+", RULES.read_text()) if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("failure", "alerts"),
    [
        (nothing, []),
        (a_revoked_token, ["CambioTokenRefused"]),
        (a_stolen_webhook, ["CambioWebhookLost"]),
        (an_unwritable_store, ["CambioStoreUnwritable"]),
        (workers_that_wake_no_table, ["CambioTablesStalled"]),
    ],
)
def test_a_failure_fires_its_own_alert_within_five_minutes(tmp_path, failure, alerts):
    assert_firing(tmp_path, run(scrapes_around(failure)), 5, alerts)


@pytest.mark.parametrize(
    ("series", "alerts"),
    [
        ({"up": "1 0x130"}, ["CambioDown"]),
        ({"up": "1"}, ["CambioDown"]),
        ({"cambio_telegram_reachable": "0x130"}, ["CambioTelegramUnreachable"]),
        ({"cambio_webhook_failing": "1x130"}, ["CambioWebhookFailing"]),
        ({"cambio_webhook_pending_updates": "0+5x130"}, ["CambioWebhookFailing"]),
        (
            {"cambio_redis_memory_bytes": "81x130", "cambio_redis_memory_limit_bytes": "100x130"},
            ["CambioRedisNearlyFull"],
        ),
        ({"cambio_redis_memory_bytes": "81x130", "cambio_redis_memory_limit_bytes": "0x130"}, []),
        ({"cambio_records_set_aside_total": "0x120 1x10"}, ["CambioErrors"]),
        ({"cambio_failed_tables": "1x130"}, ["CambioTablesFailed"]),
        ({"cambio_tables_failed_total": "0x120 1x10"}, ["CambioTablesFailed"]),
        ({"cambio_maintenance": "1x130"}, ["CambioInMaintenance"]),
        ({"up": "1x124 0 1x5", "cambio_stalled_tables": "0x124 1 0x5"}, []),
    ],
)
def test_lasting_trouble_fires_an_alert_and_a_restart_does_not(tmp_path, series, alerts):
    assert_firing(tmp_path, {"up": "1x130"} | series, 125, alerts)
