import asyncio
import os
import signal
import socket
import sys

import pytest

from tests.harness.processes import until
from tests.server.scene import PATIENT

pytestmark = pytest.mark.slow

# A busy machine can need longer to wind down than a platform allows.
UNHURRIED = "worker._FINISH_UPDATES = pool._KILL_AFTER = 50"
IMPATIENT = "process.HUNG_AFTER = 5"


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def altered(folder, *statements):
    """The bot's command, with these run first."""
    script = folder / "altered.py"
    imports = "from cambio_tg import cli\nfrom cambio_tg.server import pool, process, worker"
    script.write_text("\n".join([imports, *statements, "if __name__ == '__main__': cli.main()"]))
    return sys.executable, script, "serve"


async def begin_delivery(scene, bot, tap):
    """Returns once the bot has taken the request, and waits for its body."""
    reader, writer = await asyncio.open_connection("127.0.0.1", bot.port)
    head = f"X-Telegram-Bot-Api-Secret-Token: {scene.tg.webhook.secret}\r\nContent-Length: {len(tap.body)}"
    writer.write(f"POST /telegram HTTP/1.1\r\nHost: bot\r\nExpect: 100-continue\r\n{head}\r\n\r\n".encode())
    assert b" 100 " in await reader.readuntil(b"\r\n\r\n")
    return reader, writer


@pytest.mark.parametrize(("workers", "how"), [(1, signal.SIGTERM), (2, signal.SIGTERM), (2, signal.SIGINT)])
async def test_a_stop_finishes_a_taken_update_and_leaves_the_webhook(scene, redis_url, workers, how):
    command = altered(scene.folder, UNHURRIED)
    bot = await scene.bot(REDIS_URL=redis_url + PATIENT, WEB_CONCURRENCY=workers, command=command)
    tap = scene.tap_join(scene.ben, await scene.open_lobby(), queue=False)
    reader, writer = await begin_delivery(scene, bot, tap)

    os.killpg(bot.process.pid, how)  # to every process, as Heroku and a terminal do
    await until(lambda: is_closed(bot.port))
    writer.write(tap.body)

    assert (await reader.read()).startswith(b"HTTP/1.1 200")
    writer.close()
    assert await bot.ended() == 0
    assert bot.output.count("worker stopped") == workers
    assert {entry["level"] for entry in bot.logs} == {"info"}
    assert scene.tg.webhook.url == f"{bot.url}/telegram"
    await bot.start()
    await scene.shows("Ben")


async def test_sigterm_does_not_wait_for_a_call_that_hangs(scene, redis_url):
    no_timeout = "from cambio_tg.bot.api import Api\nApi.call.__defaults__ = (600,)"
    bot = await scene.bot(REDIS_URL=redis_url, command=altered(scene.folder, no_timeout))
    lobby = await scene.open_lobby()
    scene.tg.faults.once("hang", "editMessageText", seconds=600)
    scene.tap_join(scene.ben, lobby)
    await until(lambda: scene.calls("editMessageText"))
    assert await bot.stop() == 0
    assert scene.calls("editMessageText")[0].status == 0


async def test_sigterm_does_not_wait_for_a_redis_that_hangs(scene, redis_server):
    bot = await scene.bot(REDIS_URL=redis_server.url + PATIENT)
    tap = scene.tap_join(scene.ben, await scene.open_lobby(), queue=False)
    await scene.tg.delivered()
    redis_server.process.send_signal(signal.SIGSTOP)
    reader, writer = await begin_delivery(scene, bot, tap)
    writer.write(tap.body)
    assert await bot.stop() == 0
    assert await reader.read() == b"", "with no answer, Telegram delivers it again"
    writer.close()


async def test_a_dead_worker_is_replaced_and_no_worker_outlives_the_supervisor(scene, redis_url):
    bot = await scene.bot(REDIS_URL=redis_url, WEB_CONCURRENCY='"2"')  # as `docker --env-file` passes it
    await scene.open_lobby()
    for pid in bot.workers:
        os.kill(pid, signal.SIGKILL)
    await scene.join(scene.ben)
    await bot.says("worker started", times=4)
    assert len(bot.workers) == 2

    await bot.stop(signal.SIGKILL)
    await until(lambda: not bot.workers)
    assert bot.output.count("worker stopped") == 2


async def test_the_embedded_store_keeps_a_game_through_ctrl_c_and_through_a_crash(scene):
    bot = await scene.bot(PUBLIC_URL=None, command=altered(scene.folder, UNHURRIED))
    await scene.open_lobby()
    assert await bot.stop(signal.SIGINT) == 0
    assert not scene.tg.updates.pending and "Traceback" not in bot.output

    await bot.start()
    await scene.join(scene.ben)
    await bot.kill()

    await bot.start()
    await scene.join(scene.cleo)
    await scene.shows("Anna", "Ben", "Cleo")


async def test_a_hung_worker_is_replaced(scene, redis_url):
    bot = await scene.bot(REDIS_URL=redis_url, WEB_CONCURRENCY=2, command=altered(scene.folder, IMPATIENT))
    hung, sound = bot.workers
    os.kill(hung, signal.SIGSTOP)
    await bot.says("worker started", times=3)
    assert f"WORKER TIMEOUT (pid:{hung})" in bot.output
    assert hung not in bot.workers and sound in bot.workers


async def test_a_lone_worker_that_hangs_exits_so_that_its_host_starts_it_again(scene, redis_url):
    hang = "import signal, time\nsignal.signal(signal.SIGUSR1, lambda *_: time.sleep(600))"
    bot = await scene.bot(REDIS_URL=redis_url, command=altered(scene.folder, IMPATIENT, hang))
    assert await bot.stop(signal.SIGUSR1) == 1
    assert "has hung" in bot.output
