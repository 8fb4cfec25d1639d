"""Whether the store takes a commit. A ping would not tell: a full or read-only Redis answers it."""

from redis.exceptions import RedisError

from cambio_tg.problem import Problem

from .diagnosis import diagnose
from .store import Store

# A small commit, with each kind of command that a real one uses. It leaves nothing behind.
_TRIAL = """
redis.call('TIME')
redis.call('SET', KEYS[1], '1', 'PX', 1000)
redis.call('GET', KEYS[1])
redis.call('MGET', KEYS[1])
redis.call('DEL', KEYS[1])
redis.call('ZADD', KEYS[2], 0, 'trial')
redis.call('ZRANGEBYSCORE', KEYS[2], 0, 0)
redis.call('ZRANGE', KEYS[2], 0, 0)
redis.call('ZREM', KEYS[2], 'trial')
"""


async def try_commit(store: Store) -> None:
    """Raises a `Problem` that names the cause and the cure."""
    try:
        await store.redis.register_script(_TRIAL)([store.prefix + "trial", store.prefix + "trial:schedule"])
    except (RedisError, OSError) as error:
        raise Problem(f"Redis {diagnose(error, store.prefix)}") from None
    store.try_saving()
