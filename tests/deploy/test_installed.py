"""The built wheel, installed outside the checkout, as a platform runs it."""

import asyncio
import shutil
import subprocess
import sys
import sysconfig
import venv
from itertools import product
from zipfile import ZipFile

import pytest
from redis.asyncio import Redis

from tests.harness.phones import Phone, over_websocket, start_parameter
from tests.harness.processes import ROOT, Bot, Process
from tests.server.scene import PATIENT, Scene

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel):
    """Variables that put the installed command, and nothing else, on PATH."""
    home, path = wheel.parent / "venv", wheel.parent / "bin"
    venv.create(home, symlinks=True)
    install = ["--python", home / "bin/python", "install", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    # This lends the libraries without the checkout, since a folder named in a .pth file has its own ignored.
    (next(home.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    path.mkdir()
    (path / "cambio-tg").symlink_to(home / "bin/cambio-tg")
    return {"PATH": path, "PYTHONPATH": None}


def test_the_wheel_holds_the_translations_and_the_playgrounds_page(wheel):
    data = {file for kind in ("po", "html", "css", "js") for file in (ROOT / "cambio_tg").rglob(f"*.{kind}")}
    assert data and {file.relative_to(ROOT).as_posix() for file in data} <= set(ZipFile(wheel).namelist())


async def test_the_installed_command_runs_the_playground(installed, tmp_path):
    async with Process(tmp_path, ["cambio-tg", "playground", "--no-browser"], **installed) as playground:
        await playground.says("playground is at http://127.0.0.1:")
        assert await playground.stop() == 0


async def test_the_procfile_deploys_over_itself_within_herokus_smallest_redis(installed, tmp_path):
    shutil.copy(ROOT / "Procfile", tmp_path)
    async with Scene(tmp_path) as scene:
        redis, _ = scene.redis_with_tls("maxclients 20", "maxmemory 25mb", "requirepass hunter2")
        url = f"rediss://:hunter2@127.0.0.1:{redis.port}"
        dyno = installed | {"DYNO": "web.1", "WEB_CONCURRENCY": 2, "REDIS_URL": url + PATIENT}

        async def start_dyno():
            honcho = (sys.executable, "-m", "honcho", "start", "--no-prefix")
            bot = Bot(tmp_path, scene.api_url, honcho, **dyno)
            # honcho gives the bot a process group of its own, so only honcho can end it.
            scene.push_async_callback(bot.stop)
            await bot.start()
            return bot

        old = await start_dyno()
        lobby = await scene.open_lobby()
        new = await start_dyno()
        # A worker that takes one of these sockets holds a subscription too.
        start = start_parameter(lobby)
        for bot, user in product((old, new), (scene.anna, scene.ben, scene.cleo) * 4):
            connect = over_websocket(lambda bot=bot: bot.url)
            phone = await scene.enter_async_context(Phone(connect, scene.tg.launch_data(user), start))
        assert (await new.request("GET", "/app"))[0] == 200
        checks = [bot.request("GET", "/healthz") for bot in (old, new) for _ in range(100)]
        assert {status for status, _ in await asyncio.gather(*checks)} == {200}
        async with Redis.from_url(url, ssl_cert_reqs="none") as client:
            assert (await client.info())["rejected_connections"] == 0

        await old.stop()
        assert old.output.count("worker stopped") == 2
        await scene.join(scene.ben)
        await phone.until(lambda view: len(view["seats"]) == 2)
