"""What the chaos run does to the bot. Each function goes on until it is cancelled, or its script ends."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from redis.asyncio import Redis
from redis.exceptions import RedisError

from cambio_tg.sandbox import Telegram
from cambio_tg.sandbox.chats import Signal
from tests.harness.history import Span
from tests.harness.processes import RedisServer, until
from tests.harness.rig import Rig

# As in deploy/compose.yaml.
DURABLE = ("appendonly yes", "appendfsync always")
# The chance at each update or call. A hang lasts 8 s, a 429 closes the chat for 5 s, and a delay is 1 s.
RATES = {
    "repeat": 0.05,
    "delay": 0.03,
    "lose_riding": 0.01,
    "hang": 0.005,
    "lose_reply": 0.01,
    "429": 0.005,
    "502": 0.01,
}
LATENCY, JITTER = 0.05, 0.1
# A frozen worker is sent deliveries until it holds about its share of Telegram's connections.
_FREEZE_NOTICED_AFTER = 0.5
# On either side of the 3 s for which a worker waits for Redis, and of a lease's 4 s.
_REDIS_DELAYS, _SLOW_FOR = (0.1, 0.5, 1.5, 2.5, 4.5), 5
_SERVICE = "cambio"
_BEFORE_FAILOVER, _AFTER_FAILOVER = 40, 90


class Failover(NamedTuple):
    """When the replicas were cut off, when the primary died, and when it had a successor."""

    cut: float
    killed: float
    healed: float


@dataclass
class Harm:
    kills: list[float] = field(default_factory=list)
    outages: list[Span] = field(default_factory=list)
    stalls: list[Span] = field(default_factory=list)
    freezes: list[Span] = field(default_factory=list)
    slow_spells: list[Span] = field(default_factory=list)
    ailing: list[int] = field(default_factory=list)  # the workers that are frozen, or hear Redis late
    fell_ill: Signal[int] = field(default_factory=Signal)
    frozen: int | None = None
    sockets: int = 0
    failover: Failover | None = None
    deliveries: Counter[int] = field(default_factory=Counter)  # by status


async def upset_telegram(tg: Telegram, rng: Random) -> None:
    faults = tg.faults
    faults.rates = dict(RATES)
    try:
        while True:
            # The random repeats race their originals. These come when the game has moved on.
            faults.once("repeat", "callback_query", seconds=rng.uniform(1, 8))
            await asyncio.sleep(0.5)
    finally:
        faults.clear()


async def kill_workers(rig: Rig, rng: Random, harm: Harm, every: float) -> None:
    """Aims at a worker that has just been sent an update, and so is committing it or acting on it."""
    async with asyncio.TaskGroup() as restarts:
        while True:
            await asyncio.sleep(every * rng.uniform(0.5, 1.5))
            worker = await rig.sending.next()
            await asyncio.sleep(rng.uniform(0, 0.01))
            if worker != harm.frozen and worker in rig.up and {*rig.up} - {worker, harm.frozen}:
                harm.kills.append(time.time())
                await rig.kill(worker)
                restarts.create_task(_restart(rig, worker))


async def kill_the_only_worker(rig: Rig, rng: Random, harm: Harm, every: float) -> None:
    """Every other kill comes the moment that it has answered a tap. The rest come while it works on one."""
    while True:
        await asyncio.sleep(every * rng.uniform(0.5, 1.5))
        if len(harm.kills) % 2:
            await rig.sending.next()
            await asyncio.sleep(rng.uniform(0, 0.01))
        else:
            while not (await rig.delivered.next()).response:
                pass
        harm.kills.append(began := time.time())
        try:
            await rig.kill(0)
            await rig.start(0)
        except asyncio.CancelledError:
            # The tables are judged once they are at rest, and that needs a running worker.
            if not rig.up:
                await rig.workers[0].kill()
                await rig.start(0)
            raise
        finally:
            harm.outages.append((began, time.time()))


async def _restart(rig: Rig, worker: int) -> None:
    """A start that meets no Redis ends, so it is tried again, as a platform would."""
    while True:
        with suppress(AssertionError):
            return await rig.start(worker)


async def freeze_workers(rig: Rig, rng: Random, harm: Harm, every: float) -> None:
    """Stops a worker until all its leases have run out. It then goes on where it was."""
    while True:
        await asyncio.sleep(every * rng.uniform(0.4, 0.8))
        worker = None
        while worker not in rig.up or len(rig.up) < 2:
            worker = await rig.sending.next()
            await asyncio.sleep(rng.uniform(0, 0.01))
        began, harm.frozen = time.time(), worker
        try:
            with _ailing(harm, worker):
                await rig.freeze(worker, rng.uniform(17, 23), _FREEZE_NOTICED_AFTER)
        finally:
            harm.frozen = None
            harm.freezes.append((began, time.time()))


async def slow_redis(rig: Rig, rng: Random, harm: Harm, every: float) -> None:
    """One worker's commands take effect at once, but their replies reach it late or never."""
    while True:
        await asyncio.sleep(every * rng.uniform(0.7, 1.3))
        began, rig.relay.delay = time.time(), rng.choice(_REDIS_DELAYS)
        try:
            with _ailing(harm, 0):
                await asyncio.sleep(_SLOW_FOR)
        finally:
            rig.relay.delay = 0
            harm.slow_spells.append((began, time.time()))


@contextmanager
def _ailing(harm: Harm, worker: int) -> Iterator[None]:
    harm.ailing.append(worker)
    harm.fell_ill.emit(worker)
    try:
        yield
    finally:
        harm.ailing.remove(worker)


async def restart_redis(rig: Rig, rng: Random, harm: Harm, every: float) -> None:
    while True:
        await asyncio.sleep(every * rng.uniform(0.7, 1.3))
        began = time.time()
        rig.redis.stop()
        try:
            await asyncio.sleep(rng.uniform(0.2, 2))
        finally:
            rig.redis.start()
            await until(lambda: _is_primary(rig.redis))
            harm.outages.append((began, time.time()))


async def note_stalls(rig: Rig, harm: Harm) -> None:
    """Redis answers nobody while it waits for a busy disk. That is an outage too, though not one of ours."""
    async with Redis(host="127.0.0.1", port=rig.redis.port, retry=None) as redis:
        while True:
            began = time.time()
            await asyncio.sleep(0.2)
            with suppress(RedisError):
                await redis.ping()
            if time.time() > began + 1:
                harm.stalls.append((began, time.time()))


class Replicated(NamedTuple):
    url: str
    servers: list[RedisServer]


@contextmanager
def replicated_redis(folder: Path) -> Iterator[Replicated]:
    """A primary, two replicas and three Sentinels, which give the primary up after a second's silence."""
    with ExitStack() as stack:
        options = (*DURABLE, "repl-diskless-sync-delay 0")
        primary = stack.enter_context(RedisServer(folder, *options))
        follow = f"replicaof 127.0.0.1 {primary.port}"
        replicas = [stack.enter_context(RedisServer(folder, *options, follow)) for _ in range(2)]
        watch = (
            f"sentinel monitor {_SERVICE} 127.0.0.1 {primary.port} 2",
            f"sentinel down-after-milliseconds {_SERVICE} 1000",
            f"sentinel failover-timeout {_SERVICE} 5000",
        )
        sentinels = [stack.enter_context(RedisServer(folder, *watch, sentinel=True)) for _ in range(3)]
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in sentinels)
        yield Replicated(f"redis+sentinel://{hosts}/{_SERVICE}", [primary, *replicas])


async def fail_over(servers: list[RedisServer], lag: float, harm: Harm) -> None:
    """Kills the primary, after it has been cut off from its replicas for `lag` seconds."""
    primary, *replicas = servers

    async def succeeded() -> bool:
        return any([await _is_primary(replica) for replica in replicas])

    await asyncio.sleep(_BEFORE_FAILOVER)
    cut = time.time()
    if lag:
        async with Redis(host="127.0.0.1", port=primary.port) as redis:
            await redis.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
            await redis.client_kill_filter(_type="replica")
        await asyncio.sleep(lag)
    killed = time.time()
    primary.stop()
    await until(succeeded)
    harm.outages.append((killed, time.time()))
    harm.failover = Failover(cut, killed, time.time())
    await asyncio.sleep(_AFTER_FAILOVER)


async def _is_primary(server: RedisServer) -> bool:
    with suppress(RedisError):
        async with Redis(host="127.0.0.1", port=server.port, retry=None) as redis:
            return await redis.ping() and (await redis.info("replication"))["role"] == "master"
    return False
