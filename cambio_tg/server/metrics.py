"""Each worker adds its counts to one Redis hash, so any of them can report the sum of all."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from itertools import accumulate
from types import SimpleNamespace

from cambio_tg.problem import Problem
from cambio_tg.store.meter import BUCKETS
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.store.transaction import DUE

from .health import try_commit
from .watch import Watch

CONTENT_TYPE = b"text/plain; version=0.0.4; charset=utf-8"
FLUSH_EVERY = 5.0
_OVERDUE_AFTER = 1_000

# By the meter's name: the published name, and what it means.
COUNTERS = {
    "updates": ("cambio_updates", "Updates handled"),
    "refused": ("cambio_refused_updates", "Updates answered with 503"),
    "conflicts": ("cambio_conflicts", "Commits tried again because a record had changed"),
    "round_trips": ("cambio_redis_scripts", "Commits and claims sent to Redis"),
    "calls": ("cambio_telegram_calls", "Calls to the Bot API"),
    "floods": ("cambio_telegram_429s", "Calls that Telegram refused with 429"),
    "set_aside": ("cambio_records_set_aside", "Unreadable records set aside"),
    "errors": ("cambio_errors", "Unexpected errors"),
}
HISTOGRAMS = {
    "response": ("cambio_response_seconds", "From an update's arrival to its answer"),
    "board_delay": ("cambio_board_delay_seconds", "From a change to Telegram's accepting the board"),
    "verdict_delay": ("cambio_verdict_delay_seconds", "From the end of a slap's grace to its verdict"),
    "overdue": ("cambio_overdue_seconds", "How late due work was found"),
}


async def keep_flushing(store: Store) -> None:
    while True:
        await asyncio.sleep(FLUSH_EVERY)
        with suppress(Unavailable):
            await flush(store)


async def flush(store: Store) -> None:
    """Round trips alone wait for other news, so that an idle worker stays quiet."""
    if not store.meter.counts.keys() - {"round_trips"}:
        return
    counts = dict(store.meter.counts)
    store.meter.counts.clear()
    transaction = store.redis.pipeline()
    for name, count in counts.items():
        transaction.hincrbyfloat(_key(store), name, count)
    try:
        await store.ask(transaction.execute())
    except Unavailable:
        for name, count in counts.items():
            store.meter.counts[name] += count
        raise


async def render(store: Store, watch: Watch) -> bytes:
    # Most workers are never scraped, and need not carry this library.
    from prometheus_client import generate_latest
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

    # A full Redis refuses the write, and is when the figures are most wanted.
    with suppress(Unavailable):
        await flush(store)
    reading = store.redis.pipeline(transaction=False)
    reading.hgetall(_key(store))
    reading.zcard(store.prefix + DUE)
    reading.zcount(store.prefix + DUE, "-inf", store.now() - _OVERDUE_AFTER)
    stored, live, overdue = await store.ask(reading.execute())
    sums = defaultdict(float, {name.decode(): float(count) for name, count in stored.items()})

    families: list[Metric] = [
        GaugeMetricFamily("cambio_live_tables", "Tables with a clock or a delivery ahead", live),
        GaugeMetricFamily("cambio_overdue_tables", "Tables whose work is over a second late", overdue),
    ]
    families += [GaugeMetricFamily(*gauge) for gauge in await _alarms(store, watch)]
    families += [CounterMetricFamily(*COUNTERS[name], value=sums[name]) for name in COUNTERS]
    bounds = [*map(str, BUCKETS), "+Inf"]
    for name, (published, meaning) in HISTOGRAMS.items():
        totals = accumulate(sums[f"{name}:{index}"] for index in range(len(bounds)))
        buckets = list(zip(bounds, totals, strict=True))
        families.append(HistogramMetricFamily(published, meaning, buckets, sums[f"{name}:sum"]))
    return generate_latest(SimpleNamespace(collect=lambda: families))


async def _alarms(store: Store, watch: Watch) -> list[tuple[str, str, float]]:
    writable = False
    with suppress(Problem):
        await try_commit(store)
        writable = True
    gauges: list[tuple[str, str, float]] = [
        ("cambio_store_writable", "Whether the store took a trial commit", writable),
        ("cambio_telegram_reachable", "Whether Telegram answered the latest look", watch.answers),
        ("cambio_token_refused", "Whether Telegram refuses the token", watch.token_refused),
        ("cambio_webhook_lost", "Whether updates go to another copy, or come with its secret", watch.lost),
    ]
    if webhook := watch.webhook:
        gauges += [
            ("cambio_webhook_pending_updates", "Updates that wait at Telegram", webhook.waiting),
            ("cambio_webhook_failing", "Whether updates wait behind a failed delivery", webhook.failing),
        ]
    return gauges


def _key(store: Store) -> str:
    return store.prefix + "metrics"
