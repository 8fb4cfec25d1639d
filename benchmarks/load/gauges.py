"""Measuring from outside the bot: the system's accounts of its processes, Redis's, and Telegram's view."""

import asyncio
import gc
import math
import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import psutil
from redis.asyncio import Redis

from cambio_tg.match.race import GRACE
from cambio_tg.sandbox import Tap, Telegram
from cambio_tg.sandbox.taps import ANSWER_WITHIN
from tests.harness.players import Party
from tests.harness.rig import Delivery

from .figures import Held, Load, verdict_delays

_SAMPLE_EVERY, _TELL_EVERY, _TICK = 1.0, 15.0, 0.02
_began = time.monotonic()


def tell(news: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - _began), 60)
    print(f"{minutes:2}:{seconds:02} {news}", file=sys.stderr, flush=True)


def family(pid: int) -> list[psutil.Process]:
    """With its children, so that a supervisor and its workers all count."""
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def rss(processes: Sequence[psutil.Process]) -> int:
    return max(int(process.memory_info().rss) for process in processes)


class Watch(Protocol):
    """Counts and times what the players do, while it is `running`."""

    running: bool
    taps: int

    def collect(self) -> None: ...
    async def stop(self) -> None: ...
    def enter(self, load: Load) -> None: ...


class Stopwatch:
    """Times taps from the finger to the answer. One that gets none takes for ever.

    A slap that the bot holds for its grace is in `held` instead of `waits`: it comes back from the
    webhook with no answer in the response.
    """

    def __init__(self) -> None:
        self.running = False
        self.taps = 0
        self.waits: list[tuple[float, float]] = []
        self.held: list[Held] = []
        self._open: dict[bytes, Tap] = {}
        self._unanswered: dict[bytes, Delivery] = {}

    def tapped(self, tap: Tap) -> None:
        # Telegram drops a tap on a button that has gone, so the bot never hears of it.
        if self.running and not tap.dropped:
            self.taps += 1
            self._open[tap.body] = tap

    def delivered(self, delivery: Delivery) -> None:
        if delivery.status == 200 and not delivery.response and delivery.update in self._open:
            self._unanswered[delivery.update] = delivery

    def collect(self) -> None:
        """Keeps only the figures of the taps that are over, since half an hour's taps would fill memory."""
        expired = time.time() - ANSWER_WITHIN
        for tap in [tap for tap in self._open.values() if tap.answer or tap.time < expired]:
            answered = tap.answered_at or math.inf
            del self._open[tap.body]
            if delivery := self._unanswered.pop(tap.body, None):
                self.held.append(Held(tap.message.chat.id, delivery.began, delivery.ended, answered))
            else:
                self.waits.append((tap.time, answered - tap.time))

    async def stop(self) -> None:
        """Waits for the taps under way, or the slowest would be left out."""
        self.running = False
        while self._open:
            await asyncio.sleep(0.1)
            self.collect()

    def enter(self, load: Load) -> None:
        load.answers = [wait for _, wait in self.waits]
        load.verdicts = verdict_delays(self.held, GRACE / 1_000)


class _Reading(NamedTuple):
    at: float
    cpu: dict[str, float]
    driver: float
    machine: float
    reads: int
    calls: int


class Gauges:
    """`processes` are by kind, and those of the kind "bot" are the ones whose memory is sampled."""

    def __init__(
        self, tg: Telegram, processes: dict[str, list[psutil.Process]], redis: Redis | None = None
    ) -> None:
        self.stopwatch = Stopwatch()
        self._tg, self._processes, self._redis = tg, processes, redis

    async def measure(self, load: Load, seconds: float, watch: Watch | None = None) -> None:
        watch, bot = watch or self.stopwatch, self._processes["bot"]
        tell(f"  measuring for {seconds:.0f} s; pid {', '.join(str(process.pid) for process in bot)}")
        # A full collection of the simulated world would stall the driver, and count as the bot's delay.
        gc.freeze()
        first = await self._read()
        watch.running, told = True, first.at
        ticker = asyncio.create_task(_tick(load.lags))
        while (left := first.at + seconds - time.monotonic()) > 0:
            await asyncio.sleep(min(left, _SAMPLE_EVERY))
            watch.collect()
            gc.freeze()
            now = time.monotonic()
            load.rss.append((now - first.at, rss(bot)))
            if now >= told + max(_TELL_EVERY, seconds / 30):
                told, spent = now, sum(map(cpu, self._processes.values())) - sum(first.cpu.values())
                tell(
                    f"  {(now - first.at) / seconds:4.0%}: {watch.taps / (now - first.at):.0f} taps/s, "
                    f"{spent * 1_000 / max(1, watch.taps):.2f} ms CPU a tap, {load.rss[-1][1] / 1e6:.1f} MB"
                )
        last, load.taps = await self._read(), watch.taps
        await watch.stop()
        ticker.cancel()
        gc.unfreeze()

        load.seconds, load.calls = last.at - first.at, last.calls - first.calls
        load.cpu = {kind: last.cpu[kind] - first.cpu[kind] for kind in last.cpu}
        load.driver_cpu = last.driver - first.driver
        load.other_cpu = last.machine - first.machine - load.driver_cpu - sum(load.cpu.values())
        load.round_trips = max(0, last.reads - first.reads - 1)  # Less the reading itself.
        watch.enter(load)
        if lost := (load.answers + load.verdicts).count(math.inf):
            load.trouble.append(f"{lost} of {load.taps} taps got no answer.")

    async def _read(self) -> _Reading:
        # Redis counts each time that it reads from a client: once for a command, a script or a pipeline.
        reads = (await self._redis.info("stats"))["total_reads_processed"] if self._redis else 0
        times = psutil.cpu_times()
        return _Reading(
            time.monotonic(),
            {kind: cpu(processes) for kind, processes in self._processes.items()},
            time.process_time(),
            times.user + times.nice + times.system,
            reads,
            sends(self._tg),
        )


def sends(tg: Telegram) -> int:
    """The calls so far that count against a flood limit."""
    return sum(n for (method, _), n in tg.totals.items() if method.startswith(("send", "edit", "delete")))


async def table_bytes(redis: Redis, parties: Sequence[Party]) -> list[int]:
    """The sizes of the tables in a deal's last lap, or else of the tenth that have played the most turns.

    A table has every key that names its chat or a player of it, and an even share of all other keys.
    """
    late = [party for party in parties if party.screen and party.screen.caller]
    late = late or sorted(parties, key=lambda party: len(party.discards))[-len(parties) // 10 :]
    owners = {str(party.chat.id): party for party in parties}
    owners |= {str(player.user.id): party for party in parties for player in party.players}
    keys = list({key.decode() async for key in redis.scan_iter(count=1_000)})
    pipeline = redis.pipeline(transaction=False)
    for key in keys:
        pipeline.memory_usage(key, samples=0)
    sizes: Counter[Party | None] = Counter()
    for key, size in zip(keys, await pipeline.execute(), strict=True):
        sizes[next((owners[part] for part in key.split(":") if part in owners), None)] += size or 0
    return [sizes[party] + math.ceil(sizes[None] / len(parties)) for party in late]


async def _tick(lags: list[float]) -> None:
    """How late the driver's timers fire."""
    while True:
        due = time.monotonic() + _TICK
        await asyncio.sleep(_TICK)
        lags.append(max(0, time.monotonic() - due))
