import asyncio
import re
import socket

import aiohttp
import pytest

from cambio_tg.bot.profile import profile_calls, profile_digest
from cambio_tg.sandbox import TOKEN, webhook
from tests.harness.processes import COMMAND, Process, free_port, until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"BOT_TOKEN": None}, "BOT_TOKEN is not set.*BotFather"),
        ({"BOT_TOKEN": "my-token"}, "BOT_TOKEN is not a bot's token.*BotFather"),
        ({"BOT_TOKEN": TOKEN + "x"}, "Telegram refuses BOT_TOKEN.*BotFather"),
        ({"DYNO": "web.1"}, "REDIS_URL is not set.*Heroku"),
    ],
)
async def test_a_start_that_cannot_work_stops_with_the_cause_and_the_cure(scene, variables, cause):
    assert re.search(cause, await scene.refusal("serve", **variables))


async def test_an_unreachable_redis_stops_the_start(scene):
    place = f"127.0.0.1:{free_port()}"
    line = await scene.refusal("serve", REDIS_URL=f"redis://:hunter2@{place}")
    assert f"Redis at redis://{place} cannot be reached" in line and "hunter2" not in line


@pytest.mark.parametrize("command", ["serve", "playground"])
async def test_a_taken_port_stops_the_start_before_telegram_hears_of_it(scene, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in await scene.refusal(command, PORT=port)
    assert not scene.tg.calls


async def test_a_telegram_that_stays_away_stops_the_start(scene):
    line = await scene.refusal("serve", BOT_API_URL=f"http://127.0.0.1:{free_port()}")
    assert "does not answer" in line and "BOT_API_URL" in line


async def test_a_flaky_telegram_does_not_stop_the_start(scene):
    scene.tg.faults.once("502", "getMe")
    scene.tg.faults.once("429", "setWebhook", seconds=1)
    scene.tg.faults.once("502", "setMyCommands")
    bot = await scene.bot()
    await scene.open_lobby()
    assert [call.status for call in scene.calls("setWebhook")] == [429, 200]
    await bot.says("could not publish the command menu")


async def test_the_start_prints_the_mode_the_store_and_the_link(scene):
    redis = scene.redis("requirepass hunter2")
    bot = await scene.bot(REDIS_URL=f"redis://:hunter2@127.0.0.1:{redis.port}")
    for fact in (
        f"webhook at {bot.url}/telegram",
        f"Redis at {redis.url}",
        "https://t.me/CambioBot?startgroup",
    ):
        assert fact in bot.output
    assert "hunter2" not in bot.output and TOKEN not in bot.output


async def test_processes_that_start_together_agree_on_the_webhook_and_publish_one_menu(scene, redis_url):
    port = free_port()
    shared = {"REDIS_URL": redis_url, "PUBLIC_URL": f"http://127.0.0.1:{port}"}
    scene.tg.say(scene.anna, scene.group, "/cambio")
    await asyncio.gather(scene.bot(PORT=port, **shared), scene.bot(**shared))
    await scene.shows("Anna")
    registered = len(scene.calls("setWebhook"))

    await scene.bot(**shared)
    await until(lambda: scene.tg.profile.commands)

    assert len(scene.calls("setWebhook")) == registered
    assert len({str(call.params) for call in scene.calls("setWebhook")}) == 1
    assert not scene.calls("deleteWebhook")
    menus = [str(call.params) for call in scene.calls("setMyCommands")]
    assert len(menus) == len(set(menus))


async def test_a_new_secret_is_registered_at_once(scene, redis_url):
    first = await scene.bot(REDIS_URL=redis_url, WEBHOOK_SECRET="one")
    before = scene.tg.webhook.secret
    await first.stop()
    second = await scene.bot(REDIS_URL=redis_url, WEBHOOK_SECRET="two+/=", PORT=first.port)
    assert "changed the webhook's secret" in second.output and "secret" not in first.output
    assert scene.tg.webhook.secret != before
    await scene.open_lobby()


async def test_with_no_command_a_token_in_a_dotenv_file_runs_the_bot(scene):
    (scene.folder / ".env").write_text(f"\ufeffBOT_TOKEN = bot{TOKEN}\r\nBOT_API_URL={scene.api_url}/\r\n")
    async with Process(scene.folder, COMMAND, BOT_API_URL=scene.api_url) as bot:
        await bot.says("long polling")
        await scene.open_lobby()


async def playground_page(process):
    await process.says("Ctrl-C")
    url = re.search(r"http://127\.0\.0\.1:\d+\S*", process.output)[0]
    async with aiohttp.ClientSession() as session, session.get(url) as response:
        assert (response.status, response.content_type) == (200, "text/html")
    return url


async def test_with_no_command_and_no_token_the_playground_opens_in_the_browser(tmp_path):
    async with Process(tmp_path, COMMAND, BROWSER="echo opened %s") as playground:
        await playground.says(f"opened {await playground_page(playground)}")
        assert "BotFather" in playground.output


async def test_the_playground_touches_neither_the_real_token_nor_a_store(scene):
    port = free_port()
    real = {"BOT_TOKEN": TOKEN, "BOT_API_URL": scene.api_url, "REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
    command = [*COMMAND, "playground", "--no-browser"]
    async with Process(scene.folder, command, PORT=port, BROWSER="echo opened %s", **real) as playground:
        assert f":{port}" in await playground_page(playground)
        assert await playground.stop() == 0
    assert not scene.tg.calls and not playground.logs and "opened" not in playground.output
    assert not list(scene.folder.rglob("*.sqlite"))


async def test_a_start_at_home_leaves_the_profile_alone_once_it_is_published(scene):
    bot = await scene.bot(PUBLIC_URL=None)
    published = profile_digest().encode()
    await until(lambda: any(published in file.read_bytes() for file in scene.folder.rglob("*.sqlite*")))
    await scene.open_lobby()
    await bot.stop()
    await bot.start()
    await scene.join(scene.ben)
    assert sum(call.method.startswith("setMy") for call in scene.tg.calls) == len(profile_calls())


async def test_an_address_that_does_not_resolve_yet_does_not_stop_the_start(scene, monkeypatch):
    monkeypatch.setattr(webhook, "UNRESOLVED_FOR", 0)
    scene.tg.webhook.unresolved.add("127.0.0.1")
    bot = await scene.bot()
    assert "resolve host" in bot.output and "Trying again in 10 s" in bot.output
    assert (await bot.request("GET", "/healthz"))[0] == 200
    scene.tg.webhook.unresolved.clear()
    await scene.open_lobby()
