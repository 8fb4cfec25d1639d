"""Real processes on loopback, for tests and benchmarks: Redis, and the bot as an operator starts it.

    async with serve(tg) as api_url, Bot(folder, api_url, REDIS_URL=redis_url, WEB_CONCURRENCY=2) as bot:
        ...

pytest loads this module as a plugin, so every test can ask for `redis_server` and `redis_url`.
"""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import pytest

from cambio_tg.sandbox import TOKEN

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "cambio_tg")
PATIENCE = 60

_ports_given = set()


def need(program):
    """The program's path. Without it the test is skipped, except in CI, where it fails."""
    if path := shutil.which(program):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not on PATH")
    pytest.skip(f"{program} is not on PATH")


def free_port():
    """A port below those that the system hands out, which therefore stays free while its server restarts."""
    first = 10_000 + os.getpid() % 100 * 200
    for port in range(first, 32_000):
        with socket.socket() as probe, contextlib.suppress(OSError):
            if port not in _ports_given:
                probe.bind(("127.0.0.1", port))
                _ports_given.add(port)
                return port
    raise RuntimeError("No port is free")


async def until(condition, within=PATIENCE):
    """Waits for a plain or async function to return something true, and returns that."""
    async with asyncio.timeout(within):
        while True:
            value = condition()
            if value := await value if asyncio.iscoroutine(value) else value:
                return value
            await asyncio.sleep(0.02)


class RedisServer:
    """`options` are lines of redis.conf. `{port}` in them is this server's. It can stop and start again."""

    def __init__(self, folder, *options, sentinel=False):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.folder = Path(tempfile.mkdtemp(prefix="redis-", dir=folder))
        lines = ["bind 127.0.0.1", "port {port}", *([] if sentinel else ['save ""']), *options]
        (self.folder / "redis.conf").write_text("\n".join(lines).replace("{port}", str(self.port)) + "\n")
        self._command = [need("redis-server"), "redis.conf", *(["--sentinel"] if sentinel else [])]
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        log = self.folder / "redis.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self._command, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return
            time.sleep(0.01)
        self.stop()
        raise RuntimeError(f"redis-server did not start:\n{log.read_text()}")

    def stop(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        self.process.wait()


@pytest.fixture
def redis_server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


class Process:
    """A command that runs in `folder`, which is also its home. It inherits none of the bot's variables."""

    def __init__(self, folder, command, **variables):
        self.folder, self.command = Path(folder), [str(part) for part in command]
        inherited = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        given = inherited | {"HOME": folder, "XDG_DATA_HOME": folder, "PYTHONPATH": ROOT} | variables
        self.variables = {name: str(value) for name, value in given.items() if value is not None}
        if "BOT_TOKEN" in self.variables:
            assert "//127.0.0.1:" in self.variables["BOT_API_URL"], "a token goes only to the simulation"
        self.process = None

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def output(self):
        """Both streams, since the latest start."""
        return self._log.read_text(errors="replace")

    @property
    def logs(self):
        lines = self.output.splitlines(keepends=True)
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}\n")]

    async def start(self):
        self.launch()

    def launch(self):
        descriptor, name = tempfile.mkstemp(prefix="output-", suffix=".log", dir=self.folder)
        self._log = Path(name)
        with os.fdopen(descriptor, "ab") as output:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    async def says(self, text, times=1):
        def said():
            ended = self.process.poll() is not None
            found = self.output.count(text) >= times
            assert found or not ended, f"ended without saying {text!r}:\n{self.output}"
            return found

        await until(said)

    async def ended(self):
        """Waits for the exit status."""
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode

    async def run(self):
        """Runs a command that ends by itself, and gives its exit status."""
        self.launch()
        try:
            return await self.ended()
        finally:
            await self.kill()

    async def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return await self.ended()

    async def kill(self):
        """`kill -9`, for its workers too."""
        if self.process and (self.process.poll() is None or self.workers):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            await self.ended()

    @property
    def workers(self):
        """The process ids of the workers that have started and still live."""
        started = [entry["pid"] for entry in self.logs if entry["message"] == "worker started"]
        return [pid for pid in started if _lives_in(pid, self.process.pid)]


def _lives_in(pid, group):
    try:
        if os.getpgid(pid) != group:
            return False
        status = Path(f"/proc/{pid}/status")
        return not status.exists() or "(zombie)" not in status.read_text()
    except OSError:
        return False


class Bot(Process):
    """`cambio-tg serve` by webhook, against the simulated Telegram. With `PUBLIC_URL=None` it polls."""

    def __init__(self, folder, api_url, command=(*COMMAND, "serve"), **variables):
        self.port = variables.get("PORT") or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        usual = {"BOT_TOKEN": TOKEN, "BOT_API_URL": api_url, "PUBLIC_URL": self.url}
        super().__init__(folder, command, **usual | {"HOST": "127.0.0.1", "PORT": self.port} | variables)

    async def start(self):
        """Returns when every worker serves."""
        self.launch()
        several = "REDIS_URL" in self.variables and "PUBLIC_URL" in self.variables
        workers = int(self.variables.get("WEB_CONCURRENCY", "1").strip('"')) if several else 1
        await self.says("worker started", workers)
        await self.says("?startgroup")

    async def request(self, method, path, **options):
        """Gives the status and the text."""
        async with (
            aiohttp.ClientSession() as session,
            session.request(method, self.url + path, **options) as response,
        ):
            return response.status, await response.text()
