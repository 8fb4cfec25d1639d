import asyncio
import json
import re
import stat
import subprocess

import pytest
from redis import Redis

from cambio_tg import cli
from cambio_tg.operator.backups import back_up
from cambio_tg.problem import Problem
from cambio_tg.sandbox import TOKEN
from cambio_tg.server.settings import Settings
from cambio_tg.store.connect import parse_address
from tests.harness.processes import COMMAND, Process, free_port, until
from tests.server.scene import BOT_ID

pytestmark = pytest.mark.slow


async def test_a_game_moves_from_the_embedded_store_to_a_hosted_one(scene, redis_url):
    at_home = await scene.bot(PUBLIC_URL=None)
    await scene.open_lobby()
    await scene.join(scene.ben)
    await at_home.stop()

    status, output = await scene.run("backup", "games.backup")
    assert status == 0 and output.startswith("Saved 1 table, 1 chat")
    assert stat.S_IMODE((scene.folder / "games.backup").stat().st_mode) == 0o600
    assert (await scene.run("restore", "games.backup", REDIS_URL=redis_url))[0] == 0

    await scene.bot(REDIS_URL=redis_url)
    await scene.join(scene.cleo)
    await scene.shows("Anna", "Ben", "Cleo")
    assert "--overwrite" in await scene.refusal("restore", "games.backup", REDIS_URL=redis_url)
    assert "--overwrite" in await scene.refusal("backup", "games.backup", REDIS_URL=redis_url)


async def test_a_running_bots_backup_can_be_piped_into_the_embedded_store(scene, redis_url):
    hosted = await scene.bot(REDIS_URL=redis_url)
    await scene.open_lobby()

    def pipe(command, content, **variables):
        options = {"env": hosted.variables | variables, "cwd": scene.folder, "input": content}
        return subprocess.run([*COMMAND, command, "-"], capture_output=True, check=True, **options).stdout

    content = await asyncio.to_thread(pipe, "backup", b"")
    await asyncio.to_thread(pipe, "restore", content, REDIS_URL="")
    await hosted.kill()
    await scene.bot(PORT=hosted.port)
    assert "You are 🐼" in (await (await scene.join(scene.ben)).answered()).text


def test_a_wiped_store_never_replaces_a_good_backup(tmp_path, redis_url):
    file = tmp_path / "games.backup"

    def nightly(token=TOKEN):
        return back_up(Settings(token=token, redis=parse_address(redis_url)), str(file), overwrite=True)

    with Redis.from_url(redis_url) as redis:
        redis.mset({f"{BOT_ID}:player:{user}": "x" for user in range(10)})
        assert "10 players" in nightly()
        redis.delete(f"{BOT_ID}:player:0")
        assert "9 players" in nightly()
        good = file.read_bytes()

        redis.flushall()
        with pytest.raises(Problem, match="9 players, so it was not replaced"):
            nightly()
        with pytest.raises(Problem, match="store is empty"):
            nightly("7:another")
        redis.set(f"{BOT_ID}:player:77", "a newcomer since")
        with pytest.raises(Problem, match="restore that file"):
            nightly()
    assert file.read_bytes() == good


async def test_two_processes_never_share_the_embedded_stores_file(scene):
    await scene.bot(PUBLIC_URL=None)
    await scene.open_lobby()
    assert (await scene.run("backup", "games.backup"))[0] == 0
    assert "Another cambio-tg is using" in await scene.refusal("serve")
    assert "Another cambio-tg is using" in await scene.refusal("restore", "games.backup", "--overwrite")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("restore missing", "missing cannot be read"),
        ("restore notes", "notes is damaged, or is not a backup"),
        ("backup no/such/folder", "cannot be written"),
    ],
)
async def test_a_file_that_cannot_be_used_is_named(scene, redis_url, arguments, cause):
    (scene.folder / "notes").write_text("milk, eggs")
    assert cause in await scene.refusal(*arguments.split(), REDIS_URL=redis_url)


async def test_the_doctor_finds_a_sound_bot_sound_and_changes_nothing(scene):
    redis = scene.redis("appendonly yes", "appendfsync always", "maxmemory 25mb")
    bot = await scene.bot(REDIS_URL=redis.url)
    found = await scene.examine(REDIS_URL=redis.url, PUBLIC_URL=bot.url)
    assert "round trip takes" in found.pop("Latency")
    assert re.match(f"warn.*Configure Mini App.*{bot.url}/app", found.pop("Mini App"))
    assert re.match("warn.*/setinline", found.pop("Inline mode"))
    subjects = "Token, Webhook, Redis, Commit, Persistence, Eviction, Memory, Tables, Public URL, Live table"
    assert ", ".join(found) == subjects
    assert all(text.startswith("ok") for text in found.values())
    assert len(scene.calls("setWebhook")) == 1


async def test_the_doctor_names_the_cure_for_a_bot_that_is_down_on_a_redis_meant_for_caching(scene):
    redis = scene.redis("maxmemory-policy allkeys-lru", "maxmemory 1mb")
    bot = await scene.bot()
    await bot.stop()
    scene.tg.say(scene.anna, scene.group, "/cambio")
    await until(lambda: "refused" in scene.tg.webhook.info().get("last_error_message", ""))

    found = await scene.examine(REDIS_URL=redis.url, PUBLIC_URL=bot.url)

    assert re.match("FAIL.*Connection refused.*Check that the bot runs", found["Last error"])
    assert re.match("warn.*saves nothing.*appendonly yes", found["Persistence"])
    assert re.match("FAIL.*allkeys-lru.*noeviction", found["Eviction"])
    assert re.match("warn.*raise maxmemory", found["Memory"])
    assert re.match("FAIL.*does not answer.*Start the bot", found["Public URL"])
    assert "--remove-webhook" in (await scene.examine())["Webhook"]


async def test_the_doctor_goes_on_after_a_failure(scene):
    nowhere = f"redis://127.0.0.1:{free_port()}"
    found = await scene.examine(BOT_TOKEN=TOKEN + "x", REDIS_URL=nowhere, PUBLIC_URL=scene.api_url)
    assert re.match("FAIL.*BotFather", found["Token"])
    assert re.match("FAIL.*cannot be reached", found["Redis"])
    assert re.match("FAIL.*answers 404", found["Public URL"])


async def test_the_doctor_says_what_a_host_does_not_tell(scene):
    redis = scene.redis(
        'rename-command CONFIG ""', 'rename-command INFO ""', "user default on nopass ~* resetchannels +@all"
    )
    found = await scene.examine(REDIS_URL=redis.url)
    assert re.match("warn.*shows no append-only file", found["Persistence"])
    assert re.match("warn.*cannot be announced", found["Commit"])
    assert re.match("warn.*does not tell", found["Eviction"])


async def test_the_doctor_sees_the_steps_that_were_taken_in_botfather(scene):
    scene.tg.main_app, scene.tg.inline_mode = "/app", True
    found = await scene.examine(PUBLIC_URL=scene.api_url)
    assert found["Mini App"].startswith("ok") and found["Inline mode"].startswith("ok")


async def test_the_doctor_tries_to_write_where_the_embedded_store_would(scene):
    command = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *COMMAND, "doctor"]
    doctor = Process(scene.folder, command, BOT_TOKEN=TOKEN, BOT_API_URL=scene.api_url)
    assert await doctor.run() == 1
    assert re.search("FAIL +Store +Games cannot be kept in .*room to spare", doctor.output)


async def test_the_doctor_names_a_stolen_webhook_and_stalled_tables(scene, redis_url):
    scene.tg.webhook.url = f"https://thief.test/{TOKEN}"
    with Redis.from_url(redis_url) as redis:
        redis.zadd(f"{BOT_ID}:due", {"-5:0": 1})
    found = await scene.examine(REDIS_URL=redis_url, PUBLIC_URL=scene.api_url)
    assert re.match("FAIL.*another address, at thief.test. Stop the copy", found["Webhook"])
    assert re.match("FAIL: 1 stalled.*-5:0. No worker", found["Tables"])


async def test_on_the_embedded_store_status_reads_the_file_and_an_order_waits_for_the_bot_to_stop(scene):
    bot = await scene.bot(PUBLIC_URL=None)
    await scene.open_lobby()
    status, output = await scene.run("status")
    assert status == 0 and f"{scene.group.id}:0  Friends  lobby · 1 seated" in output
    assert "Stop it first" in await scene.refusal("block", scene.group.id)

    await bot.stop()
    assert "ended 1 table. The bot has left it." in (await scene.run("block", scene.group.id))[1]
    found = json.loads((await scene.run("status", scene.group.id, "--json"))[1])
    assert found["blocked"] and [row["stage"] for row in found["tables"]] == ["stopped"]


async def test_on_redis_each_order_reaches_the_running_bot(scene, redis_url):
    await scene.bot(REDIS_URL=redis_url, PRIVACY_CONTACT="Eva <eva@example.org>")
    await scene.open_lobby()
    await scene.join(scene.ben)
    scene.tg.say(scene.anna, scene.group, "/privacy")
    await scene.group.wait_for(lambda message: "Eva <eva@example.org>" in message.text)

    async def order(*arguments):
        status, output = await scene.run(*arguments, REDIS_URL=redis_url)
        assert status == 0, output
        return output

    await order("forget", scene.ben.id)
    await scene.group.wait_for(lambda message: "🦊 Anna" in message.text and "Ben" not in message.text)
    await order("maintenance", "on", "Back at six")
    # This returns once every worker knows of both.
    await order("block", scene.cleo.id)
    assert "blocked" in (await scene.tap_join(scene.cleo, await scene.shows("Anna")).answered()).text
    other = scene.add_group()
    scene.tg.say(scene.anna, other, "/cambio")
    await other.wait_for(lambda message: message.text == "Back at six")
    assert f"Unblocked user {scene.cleo.id}" in await order("unblock", scene.cleo.id)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((f"block {id}", "An id is a whole number") for id in ("@anna", "0", "1.5", "-100x", "9" * 17, "")),
        ("block 1 2", "unrecognized arguments: 2"),
        ("unblock −5", "is not an id"),
        ("forget ٥", "is not an id"),
        ("status Friends", "is not an id"),
        ("status -1002000000003:0", "An id is a whole number"),
        ("status --jsn", "--jsn"),
        ("maintenance soon", "choose from"),
    ],
)
def test_a_bad_argument_gets_one_line_before_any_store_is_opened(typed, cause, tmp_path, monkeypatch, capsys):
    variables = {"BOT_TOKEN": TOKEN, "BOT_API_URL": f"http://127.0.0.1:{free_port()}"}
    monkeypatch.setattr("os.environ", variables | {"XDG_DATA_HOME": str(tmp_path)})
    monkeypatch.setattr("sys.argv", ["cambio-tg", *typed.split()])
    monkeypatch.setattr(cli, "start_logging", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stopped:
        cli.main()
    line = capsys.readouterr().err.removesuffix("\n") or stopped.value.code
    assert stopped.value.code and cause in line and "\n" not in line and not list(tmp_path.iterdir())
