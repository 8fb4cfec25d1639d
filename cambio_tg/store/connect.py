"""From `REDIS_URL` to a client, directly or through Sentinel."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import Connection, parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import Sentinel, SentinelConnectionPool
from redis.backoff import NoBackoff
from redis.exceptions import ReadOnlyError, RedisError

from cambio_tg.problem import Problem

from .diagnosis import URL_FORM, diagnose

# Two workers and the two that replace them in a deploy must fit in a small plan's 20 connections.
CONNECTIONS = 4
TIMEOUT = 3.0
_SENTINEL_TIMEOUT = 1.0
_SENTINEL_PORT = 26379
_SENTINEL_FORM = "redis+sentinel://:password@host1:26379,host2:26379/name"


@dataclass(frozen=True)
class Address:
    """`shown` is the URL without its secrets, and `options` are redis-py's."""

    shown: str
    options: dict[str, Any] = field(repr=False)
    sentinels: tuple[tuple[str, int], ...] = ()
    service: str = ""
    sentinel_password: str | None = field(default=None, repr=False)

    @property
    def passwords(self) -> list[str]:
        return [password for password in (self.options.get("password"), self.sentinel_password) if password]


class _SentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    """Waits for a free connection, where Sentinel's own pool would raise."""


def parse_address(url: str, *, self_signed: bool = False) -> Address:
    """`self_signed` skips the check of a TLS certificate, unless the URL asks for one."""
    scheme, _, rest = url.partition("://") if "://" in url else ("redis", "", url)
    scheme = scheme.lower().replace("valkey", "redis")
    # A bracket would be read as the start of an IPv6 address.
    login, at, place = rest.rpartition("@")
    rest = login.replace("[", "%5B").replace("]", "%5D") + at + place
    by_sentinel = scheme.endswith("+sentinel")
    try:
        address = (_through_sentinel if by_sentinel else _direct)(scheme, rest)
        if self_signed and scheme.startswith("rediss") and "ssl_ca_certs" not in address.options:
            address.options.setdefault("ssl_cert_reqs", "none")
        _try_options(address.options)
    except (ValueError, TypeError, RedisError):
        # The library's message can quote the password.
        raise Problem(
            f"REDIS_URL is not a Redis address. Write it as {_SENTINEL_FORM if by_sentinel else URL_FORM}, "
            "with any / ? # @ % or space in the password percent-encoded, "
            "and only redis-py's options after a ?."
        ) from None
    return address


def _direct(scheme: str, rest: str) -> Address:
    parts = urlsplit(f"{scheme}://{rest}")
    database = parts.path.strip("/")
    if scheme == "unix":
        well_formed = bool(database)
    else:
        well_formed = bool(parts.hostname) and (database or "0").isdecimal()
    if not well_formed or parts.fragment or " " in parts.netloc:
        raise ValueError
    shown = f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return Address(shown, dict(parse_url(f"{scheme}://{rest}")))


def _through_sentinel(scheme: str, rest: str) -> Address:
    place, _, query = rest.partition("?")
    authority, _, path = place.partition("/")
    login, _, hosts = authority.rpartition("@")
    service, _, database = path.partition("/")
    nodes = [urlsplit(f"//{host.strip()}") for host in hosts.split(",")]
    if not service or not all(node.hostname for node in nodes):
        raise ValueError
    options = _direct(scheme.removesuffix("+sentinel"), f"{login}@primary/{database}?{query}").options
    del options["host"]
    options.pop("sentinel_password", None)
    sentinels = tuple((str(node.hostname), node.port or _SENTINEL_PORT) for node in nodes)
    password = dict(parse_qsl(query)).get("sentinel_password")
    return Address(f"{scheme}://{hosts}/{path}", options, sentinels, service, password)


def _try_options(options: dict[str, Any]) -> None:
    """Raises for an unknown option, which redis-py would notice only at its first command."""
    for_the_pool = ("connection_class", "max_connections", "timeout")
    own = {name: value for name, value in options.items() if name not in for_the_pool}
    options.get("connection_class", Connection)(**own)


@asynccontextmanager
async def connect(address: Address, patience: float = TIMEOUT) -> AsyncIterator[Redis]:
    """A client that connects at its first command, and again after any failure."""
    options: dict[str, Any] = {
        "max_connections": CONNECTIONS,
        "timeout": patience,
        "socket_timeout": patience,
        "socket_connect_timeout": TIMEOUT,
        **address.options,
        "protocol": 2,
        "decode_responses": False,
        # A retry would run a script twice when only its reply was lost.
        "retry": Retry(NoBackoff(), 0),
        # This drops a connection to a primary that has become a replica.
        "retry_on_error": [ReadOnlyError],
    }
    async with AsyncExitStack() as stack:
        if address.sentinels:
            tls = {"ssl": True} if options.pop("connection_class", None) else {}
            asking = {name: value for name, value in options.items() if name.startswith("ssl_")} | tls
            asking |= {
                "password": address.sentinel_password,
                "socket_timeout": _SENTINEL_TIMEOUT,
                "socket_connect_timeout": _SENTINEL_TIMEOUT,
            }
            sentinel = await stack.enter_async_context(Sentinel(address.sentinels, sentinel_kwargs=asking))
            pool: BlockingConnectionPool = _SentinelPool(address.service, sentinel, **options, **tls)  # type: ignore[no-untyped-call]
        else:
            pool = BlockingConnectionPool(**options)
        yield await stack.enter_async_context(Redis.from_pool(pool))


async def reach(redis: Redis, address: Address) -> None:
    try:
        await redis.ping()
    except (RedisError, OSError) as error:
        raise Problem(f"Redis at {address.shown} {diagnose(error)}") from None
