import asyncio
import gc
import json
import logging

import pytest

from cambio_tg.server.logs import JsonLines
from cambio_tg.server.settings import read_settings

TOKEN = "123456:AAexample-token_0123456789"
log = logging.getLogger("cambio_tg.test")


@pytest.fixture
def logged(caplog):
    settings = read_settings({"BOT_TOKEN": TOKEN, "REDIS_URL": "redis://:p%40ssword@db"})
    caplog.handler.setFormatter(JsonLines(settings.secrets))
    return caplog


def test_an_entry_is_one_line_that_names_the_table_and_the_update(logged):
    log.warning("from %s", "Anna\nBen\u2028\x1b[2J", extra={"table": "-5:0", "update": 7})
    (line,) = logged.text.splitlines()
    assert line.isprintable()
    expected = {"level": "warning", "message": "from Anna\nBen\u2028\x1b[2J", "table": "-5:0", "update": 7}
    assert json.loads(line).items() >= expected.items()


def test_neither_the_token_nor_the_redis_password_is_logged(logged):
    log.error("%s %s p@ssword p%%40ssword", TOKEN, TOKEN.replace(":", "%3A"), extra={"record": TOKEN})
    entry = json.loads(logged.text)
    assert (entry["message"], entry["record"]) == ("[secret] [secret] [secret] [secret]", "[secret]")


def test_an_error_is_logged_by_its_type_and_its_stack_and_never_by_its_text(logged):
    try:
        try:
            raise KeyError("king of coins")
        except KeyError as error:
            raise ValueError("king of coins") from error
    except ValueError:
        log.exception("failed")
    entry = json.loads(logged.text)
    assert entry["error"] == "ValueError"
    assert "test_logs.py" in entry["stack"][0] and "caused by KeyError" in entry["stack"]
    assert "king" not in logged.text


async def test_what_the_event_loop_reports_quotes_no_card_either(logged):
    async def fail():
        raise ValueError("king of coins")

    # What earlier tests left behind can be logged too when it is collected.
    gc.collect()
    logged.clear()
    asyncio.get_running_loop().call_soon(int, "king of coins")
    await asyncio.wait([asyncio.create_task(fail())])
    await asyncio.sleep(0)
    gc.collect()
    assert [json.loads(line)["error"] for line in logged.text.splitlines()] == ["ValueError"] * 2
    assert "king" not in logged.text
