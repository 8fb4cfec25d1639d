"""Whether the store takes a commit. A ping would not tell: a full or read-only Redis answers it."""

from hashlib import sha1
from typing import Protocol, runtime_checkable

from redis.exceptions import (
    NoPermissionError,
    NoScriptError,
    OutOfMemoryError,
    ReadOnlyError,
    RedisError,
    ResponseError,
)

from cambio_tg.problem import Problem
from cambio_tg.store.connect import DISK_UNWRITABLE, IS_A_CLUSTER
from cambio_tg.store.store import Store

# A commit in small, with each kind of command that one uses. It leaves nothing behind.
_TRIAL = """
redis.call('TIME')
redis.call('SET', KEYS[1], '1', 'PX', 1000)
redis.call('GET', KEYS[1])
redis.call('MGET', KEYS[1])
redis.call('DEL', KEYS[1])
redis.call('ZADD', KEYS[2], 0, 'trial')
redis.call('ZRANGEBYSCORE', KEYS[2], 0, 0)
redis.call('ZRANGE', KEYS[2], 0, 0)
redis.call('ZCARD', KEYS[2])
redis.call('ZPOPMIN', KEYS[2])
redis.call('ZREM', KEYS[2], 'trial')
"""
_SHA = sha1(_TRIAL.encode()).hexdigest()


@runtime_checkable
class _KeptInAFile(Protocol):
    """The embedded store, which a hosted worker never imports."""

    async def try_saving(self) -> None: ...


async def try_commit(store: Store) -> None:
    """Raises a `Problem` that names the cause and the cure."""
    keys = store.prefix + "trial", store.prefix + "trial:schedule"
    try:
        try:
            await store.redis.evalsha(_SHA, len(keys), *keys)
        except NoScriptError:
            await store.redis.eval(_TRIAL, len(keys), *keys)
    except (RedisError, OSError) as error:
        raise Problem(f"Redis {_diagnosis(error, store.prefix)}") from None
    if isinstance(store.redis, _KeptInAFile):
        await store.redis.try_saving()


def _diagnosis(error: Exception, prefix: str) -> str:
    text = str(error).lower()
    if not isinstance(error, ResponseError):
        return f"does not answer ({type(error).__name__}). Check that it runs, and see its log."
    if isinstance(error, OutOfMemoryError) or "maxmemory" in text:
        return "is full, and takes no writes. Raise maxmemory, or take a larger plan."
    if isinstance(error, ReadOnlyError):
        return "is a read-only replica. Point REDIS_URL at its primary."
    if "misconf" in text:
        return DISK_UNWRITABLE
    if "replicas" in text:
        return "takes no writes until more replicas follow it. Start them, or lower min-replicas-to-write."
    if "slot" in text or "cluster" in text or type(error).__name__ in ("MovedError", "AskError"):
        return IS_A_CLUSTER
    if isinstance(error, NoPermissionError) and "key" in text:
        return f"forbids this user the bot's keys. Add ~{prefix}* to the user's ACL."
    if isinstance(error, NoPermissionError) or "unknown command" in text:
        return "forbids scripts. Allow EVAL and EVALSHA, with the ACL in docs/operating.md."
    if "can't run this command" in text or "acl" in text or "permission" in text:
        return "forbids a command that the bot needs. Give the user the ACL in docs/operating.md."
    return f"refuses a commit ({' '.join(str(error).split())[:100]}). See its log."
