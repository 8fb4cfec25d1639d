"""What the doctor says that a crash of Redis would take back."""

import re

import pytest

from cambio_tg.operator.redis_checks import check_redis
from cambio_tg.sandbox import TOKEN
from cambio_tg.server.settings import Settings
from cambio_tg.store.connect import parse_address
from tests.harness.processes import RedisServer


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("appendfsync always", "ok Every move is on its disk"),
        ("appendfsync everysec", "warn .*takes back up to 2 s.*Set appendfsync always"),
        ("appendfsync no", "warn .*takes back about 30 s.*Set appendfsync always"),
        ('rename-command CONFIG ""', "warn It does not tell.*takes back up to 2 s"),
    ],
)
async def test_an_append_only_file_is_sound_only_if_every_write_is_synced(tmp_path, option, said):
    with RedisServer(tmp_path, "appendonly yes", option) as redis:
        settings = Settings(token=TOKEN, redis=parse_address(redis.url))
        found = {each.subject: f"{each.verdict} {each.text}" async for each in check_redis(settings)}
    assert re.match(said, found["Persistence"])
