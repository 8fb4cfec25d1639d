"""What `cambio-tg doctor` checks of a Redis: commits, latency, persistence, eviction and memory."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from statistics import median
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError, ResponseError

from cambio_tg.problem import Problem
from cambio_tg.server.settings import Settings
from cambio_tg.store.connect import connect, reach
from cambio_tg.store.store import Store
from cambio_tg.store.trial import try_commit

from .finding import Finding

_SLOW_REDIS = 0.010
_NEARLY_FULL = 0.8


async def check_redis(settings: Settings) -> AsyncIterator[Finding]:
    assert settings.redis
    try:
        async with connect(settings.redis) as redis:
            await reach(redis, settings.redis)
            yield Finding("ok", "Redis", f"It answers at {settings.redis.shown}.")
            yield await _commit(Store(redis, settings.bot_id))
            yield await _latency(redis)
            facts = await _facts(redis)
    except Problem as problem:
        yield Finding("FAIL", "Redis", str(problem))
    except (RedisError, OSError) as error:
        yield Finding("FAIL", "Redis", f"It stopped answering ({type(error).__name__}). See its log.")
    else:
        yield _persistence(facts)
        yield _eviction(facts)
        if facts.get("maxmemory") and "used_memory" in facts:
            yield _memory(facts["used_memory"], facts["maxmemory"])


async def _commit(store: Store) -> Finding:
    try:
        await try_commit(store)
    except Problem as problem:
        return Finding("FAIL", "Commit", str(problem))
    try:
        await store.redis.publish(store.prefix + "trial", "")
    except ResponseError:
        cure = f"Allow PUBLISH and SUBSCRIBE, and add &{store.prefix}* to the user's ACL."
        return Finding("warn", "Commit", f"It works, but cannot be announced, so live tables lag. {cure}")
    return Finding("ok", "Commit", "A trial went through.")


async def _latency(redis: Redis) -> Finding:
    times = []
    for _ in range(9):
        began = time.perf_counter()
        await redis.ping()
        times.append(time.perf_counter() - began)
    text = f"A round trip takes {median(times) * 1_000:.1f} ms."
    if median(times) > _SLOW_REDIS:
        return Finding("warn", "Latency", f"{text} Every tap waits for it: run Redis in the bot's region.")
    return Finding("ok", "Latency", text)


async def _facts(redis: Redis) -> dict[str, Any]:
    """Hosts forbid CONFIG, and some INFO too."""
    facts: dict[str, Any] = {}
    with suppress(ResponseError):
        facts |= await redis.info()
    with suppress(ResponseError):
        for setting in ("save", "appendfsync"):
            facts[setting] = (await redis.config_get(setting)).get(setting)
    return facts


def _persistence(facts: dict[str, Any]) -> Finding:
    if "err" in (facts.get("aof_last_write_status"), facts.get("rdb_last_bgsave_status")):
        return Finding("FAIL", "Persistence", "Its last write to disk failed. Free some space there.")
    if facts.get("aof_enabled"):
        return _syncing(facts.get("appendfsync"))
    if facts.get("save"):
        risk = "It only takes snapshots, so a crash takes back minutes of play."
    elif facts.get("save") == "":
        risk = "It saves nothing, so a restart loses every game and record."
    else:
        risk = "It shows no append-only file, so a restart may lose games and records."
    cure = "Set appendonly yes and appendfsync always, or take a plan that persists."
    return Finding("warn", "Persistence", f"{risk} {cure}")


def _syncing(appendfsync: str | None) -> Finding:
    if appendfsync == "always":
        return Finding("ok", "Persistence", "Every move is on its disk before the bot answers it.")
    crash = "a crash of its machine takes back"
    if appendfsync == "everysec":
        risk = f"With appendfsync everysec, {crash} up to 2 s of moves that were answered."
    elif appendfsync == "no":
        risk = f"With appendfsync no, {crash} about 30 s of moves that were answered."
    else:
        risk = f"It does not tell its appendfsync. With the usual everysec, {crash} up to 2 s of play."
    return Finding("warn", "Persistence", f"{risk} Set appendfsync always, if your host allows it.")


def _eviction(facts: dict[str, Any]) -> Finding:
    policy, cure = facts.get("maxmemory_policy"), "Set maxmemory-policy to noeviction."
    if policy == "noeviction":
        return Finding("ok", "Eviction", "It is off.")
    if policy is None:
        return Finding("warn", "Eviction", f"Redis does not tell its policy. {cure}")
    return Finding("FAIL", "Eviction", f"With {policy}, a full Redis deletes running games. {cure}")


def _memory(used: int, most: int) -> Finding:
    text = f"{used / 2**20:.1f} of {most / 2**20:.1f} MB are in use."
    if used > _NEARLY_FULL * most:
        return Finding("warn", "Memory", f"{text} A nearly full Redis refuses new tables: raise maxmemory.")
    return Finding("ok", "Memory", text)
