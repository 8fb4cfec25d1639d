"""Each worker adds its counts to one Redis hash, so any of them can report the sum of all."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from importlib.metadata import version
from itertools import accumulate
from types import SimpleNamespace

from cambio_tg.problem import Problem
from cambio_tg.service.census import WEEK, Census
from cambio_tg.store.backup import MATCHES
from cambio_tg.store.format import DAY
from cambio_tg.store.meter import BUCKETS
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.store.transaction import DUE
from cambio_tg.store.trial import try_commit

from .monitor import Monitor

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
FLUSH_EVERY = 5.0
_OVERDUE_AFTER = 1_000
_LAST_UPDATE = "last_update"

_Gauge = tuple[str, str, float]

# By the meter's name: the published name, and what it means.
COUNTERS = {
    "updates": ("cambio_updates", "Updates handled"),
    "refused": ("cambio_refused_updates", "Updates answered with 503"),
    "conflicts": ("cambio_conflicts", "Commits tried again because a record had changed"),
    "round_trips": ("cambio_redis_scripts", "Commits and claims sent to Redis"),
    "calls": ("cambio_telegram_calls", "Calls to the Bot API"),
    "floods": ("cambio_telegram_429s", "Calls that Telegram refused with 429"),
    "failed_calls": ("cambio_telegram_failed_calls", "Calls that failed, or were refused without a 429"),
    "bot_barred": ("cambio_bot_barred", "Times that a group muted or removed the bot"),
    "tables_barred": ("cambio_tables_barred", "Tables paused since the bot may not write there"),
    "lobbies_refused": ("cambio_lobbies_refused", "Requests for a new game that were refused"),
    "replies_dropped": ("cambio_replies_dropped", "Replies given up since the whole bot had no room"),
    "outages": ("cambio_clocks_forgiven", "Turn clocks started again since updates did not arrive"),
    "tables_failed": ("cambio_tables_failed", "Tables that an error paused"),
    "tables_resumed": ("cambio_tables_resumed", "Tables that played on after an error had paused them"),
    "set_aside": ("cambio_records_set_aside", "Unreadable records set aside"),
    "deals": ("cambio_deals", "Deals begun"),
    "matches": ("cambio_matches", "Matches begun"),
    "matches_finished": ("cambio_matches_finished", "Matches played to their last count"),
    "sockets": ("cambio_sockets", "Sockets admitted to a live table"),
    "sockets_refused": ("cambio_sockets_refused", "Sockets that were told why they get no view"),
    "sockets_cut": ("cambio_sockets_cut", "Sockets closed for silence, flooding or a frame that is none"),
    "errors": ("cambio_errors", "Unexpected errors"),
}
HISTOGRAMS = {
    "response": ("cambio_response_seconds", "From an update's arrival to its answer"),
    "board_delay": ("cambio_board_delay_seconds", "From a change to Telegram's accepting the board"),
    "verdict_delay": ("cambio_verdict_delay_seconds", "From the end of a slap's grace to its verdict"),
    "overdue": ("cambio_overdue_seconds", "How late due work was found"),
    "chat_slap": (
        "cambio_chat_slap_seconds",
        "From a discard's being shown to a right slap's arrival by chat",
    ),
    "live_slap": ("cambio_live_slap_seconds", "The reaction that a live table measured for a right slap"),
}


async def keep_flushing(store: Store) -> None:
    while True:
        await asyncio.sleep(FLUSH_EVERY)
        with suppress(Unavailable):
            await flush(store)


async def flush(store: Store) -> None:
    """Nothing is sent if only round trips were counted, so that an idle worker leaves Redis alone."""
    if not store.meter.counts.keys() - {"round_trips"}:
        return
    counts = dict(store.meter.counts)
    store.meter.counts.clear()
    transaction = store.redis.pipeline()
    for name, count in counts.items():
        transaction.hincrbyfloat(_key(store), name, count)
    if "updates" in counts:
        transaction.hset(_key(store), _LAST_UPDATE, str(store.now()))
    if "matches" in counts:
        today = f"{store.prefix}{MATCHES}:{store.now() // DAY}"
        transaction.incrby(today, int(counts["matches"]))
        transaction.pexpire(today, (WEEK + 1) * DAY)
    try:
        await store.ask(transaction.execute())
    except Unavailable:
        for name, count in counts.items():
            store.meter.counts[name] += count
        raise


async def render(store: Store, monitor: Monitor, census: Census | None) -> bytes:
    # The import is late to save memory, since most workers are never scraped.
    from prometheus_client import generate_latest
    from prometheus_client.core import (
        CounterMetricFamily,
        GaugeMetricFamily,
        HistogramMetricFamily,
        InfoMetricFamily,
        Metric,
    )

    # A full Redis refuses the write, but that is when the figures are needed most.
    with suppress(Unavailable):
        await flush(store)
    reading = store.redis.pipeline(transaction=False)
    reading.hgetall(_key(store))
    reading.zcard(store.prefix + DUE)
    reading.zcount(store.prefix + DUE, "-inf", store.now() - _OVERDUE_AFTER)
    stored, live, overdue = await store.ask(reading.execute(), save=False)
    sums = defaultdict(float, {name.decode(): float(count) for name, count in stored.items()})

    families: list[Metric] = [
        GaugeMetricFamily("cambio_live_tables", "Tables with a clock or a delivery ahead", live),
        GaugeMetricFamily("cambio_overdue_tables", "Tables whose work is over a second late", overdue),
    ]
    gauges = await _alarms(store, monitor) + await _memory(store) + (_tables(census) if census else [])
    if _LAST_UPDATE in sums:
        age = max(0, store.now() - sums[_LAST_UPDATE]) / 1_000
        gauges.append(("cambio_last_update_age_seconds", "Since any worker last took an update", age))
    families += [GaugeMetricFamily(*gauge) for gauge in gauges]
    families.append(
        InfoMetricFamily("cambio_build", "This worker's release", {"version": version("cambio-tg")})
    )
    families += [CounterMetricFamily(*COUNTERS[name], value=sums[name]) for name in COUNTERS]
    bounds = [*map(str, BUCKETS), "+Inf"]
    for name, (published, meaning) in HISTOGRAMS.items():
        totals = accumulate(sums[f"{name}:{index}"] for index in range(len(bounds)))
        buckets = list(zip(bounds, totals, strict=True))
        families.append(HistogramMetricFamily(published, meaning, buckets, sums[f"{name}:sum"]))
    return generate_latest(SimpleNamespace(collect=lambda: families))


async def _alarms(store: Store, monitor: Monitor) -> list[_Gauge]:
    writable = False
    with suppress(Problem):
        await try_commit(store)
        writable = True
    gauges: list[_Gauge] = [
        ("cambio_store_writable", "Whether the store took a trial commit", writable),
        ("cambio_telegram_reachable", "Whether Telegram answered the latest look", monitor.answers),
        ("cambio_token_refused", "Whether Telegram refuses the token", monitor.token_refused),
        ("cambio_webhook_lost", "Whether updates go to another copy, or come with its secret", monitor.lost),
    ]
    if webhook := monitor.webhook:
        gauges += [
            ("cambio_webhook_pending_updates", "Updates that wait at Telegram", webhook.waiting),
            ("cambio_webhook_failing", "Whether updates wait behind a failed delivery", webhook.failing),
        ]
    return gauges


async def _memory(store: Store) -> list[_Gauge]:
    try:
        memory = await store.ask(store.redis.info("memory"))
    except Unavailable:
        return []  # the embedded store has no INFO, and some hosts forbid it
    return [
        ("cambio_redis_memory_bytes", "What Redis uses", memory.get("used_memory", 0)),
        ("cambio_redis_memory_limit_bytes", "Redis's maxmemory, or 0 for none", memory.get("maxmemory", 0)),
    ]


def _tables(census: Census) -> list[_Gauge]:
    paused = sum(row.paused is not None for row in census.tables)
    return [
        ("cambio_players_today", "People who played since midnight, UTC", census.players.today),
        ("cambio_players_week", "People who played in the last seven days", census.players.week),
        ("cambio_paused_tables", "Tables where all are away, or the bot may not write", paused),
        ("cambio_failed_tables", "Paused tables that wait for a corrected release", len(census.failed)),
        ("cambio_stalled_tables", "Tables whose work or board is over a minute late", len(census.stalled)),
        ("cambio_queued_sends", "Boards and verdicts that Telegram has yet to accept", census.queued_sends),
        ("cambio_maintenance", "Whether new games are refused", bool(census.restrictions.maintenance)),
    ]


def _key(store: Store) -> str:
    return store.prefix + "metrics"
