"""The first calls of a start: checking the token, and telling Telegram where to deliver updates."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import msgspec
from telegram import User
from telegram.error import (
    BadRequest,
    Conflict,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
)

from cambio_tg.bot.api import TELEGRAM, Api, Transport, proxy_for
from cambio_tg.bot.updates import ALLOWED_UPDATES
from cambio_tg.chat.links import Links
from cambio_tg.problem import Problem
from cambio_tg.retry import retry
from cambio_tg.store.store import Store, Unavailable

from .settings import Settings

log = logging.getLogger(__name__)
T = TypeVar("T")

_PAUSES = (0.25, 0.5, 1.0, 2.0, 4.0)
_FLOOD_PAUSES = (1.0, 1.0, 2.0, 2.0, 4.0, 8.0, 15.0)
_MAX_CONNECTIONS = 100
_JUST_REGISTERED = 60
RETRY_EVERY = 10.0


class Introduction(NamedTuple):
    """`unresolved` is true if Telegram could not find the webhook's host yet, and so registered nothing."""

    links: Links
    unresolved: bool = False


@asynccontextmanager
async def open_api(settings: Settings) -> AsyncIterator[Api]:
    async with Transport() as transport:
        yield Api(settings.token, settings.api_url, transport)


def explain(error: TelegramError, settings: Settings) -> Problem:
    if isinstance(error, InvalidToken):
        also = "" if settings.api_url == TELEGRAM else ", and check BOT_API_URL"
        return Problem(
            f"Telegram refuses BOT_TOKEN. Copy the current token from https://t.me/BotFather{also}."
        )
    reason, proxy = one_line(error), proxy_for(settings.api_url)
    if "Certificate" in reason:
        cure = "Its certificate cannot be verified: set SSL_CERT_FILE to that of your proxy or server"
    elif proxy:
        variable = f"{settings.api_url.partition(':')[0].upper()}_PROXY"
        cure = f"Check the proxy in {variable}, which must be written as http://user:password@host:port"
    elif settings.api_url == TELEGRAM:
        cure = "Check this machine's network, and set HTTPS_PROXY if it needs an HTTP proxy"
    else:
        cure = "Check BOT_API_URL"
    return Problem(f"Telegram at {settings.api_url} does not answer ({reason}). {cure}.")


async def introduce(
    settings: Settings, api: Api, store: Store, *, remove_webhook: bool = False
) -> Introduction:
    """Checks the token, and sets the way in which updates arrive."""
    me = await _with_retries(settings, api.get_me)
    found = (await _with_retries(settings, api.get_webhook_info)).url
    if settings.public_url:
        if not await _with_retries(settings, lambda: _register_webhook(settings, api, store, found)):
            return Introduction(_links(settings, me), unresolved=True)
    elif remove_webhook:
        await _with_retries(settings, api.delete_webhook)
    elif found:
        raise webhook_in_the_way(found)
    if found and found != settings.webhook_url:
        log.warning("took the updates over from %s. A copy that runs there gets none now", host_of(found))
    return Introduction(_links(settings, me))


def _links(settings: Settings, me: User) -> Links:
    return Links(
        me.username or "",
        settings.live_url,
        settings.token.encode(),
        has_main_web_app=bool(me.has_main_web_app),
        supports_inline_queries=bool(me.supports_inline_queries),
    )


async def keep_registering(settings: Settings, api: Api) -> None:
    """A new address can take minutes to resolve, and Telegram remembers a failure for five more."""
    await asyncio.sleep(RETRY_EVERY)
    register = partial(api.set_webhook, **webhook_request(settings))
    await retry(register, TelegramError, repeat(RETRY_EVERY), partial(_say_unregistered, settings))
    log.info("registered the webhook %s", settings.webhook_url)


def webhook_request(settings: Settings) -> dict[str, Any]:
    return {
        "url": settings.webhook_url,
        "secret_token": settings.secret_token,
        "allowed_updates": ALLOWED_UPDATES,
        "max_connections": _MAX_CONNECTIONS,
    }


def host_of(url: str) -> str:
    """Only the host is safe to show: another program's webhook may have the token or a password in it."""
    return url.partition("://")[2].partition("/")[0].rpartition("@")[2]


def webhook_in_the_way(url: str) -> Problem:
    return Problem(
        f"This bot has a webhook at {host_of(url)}, so it cannot poll here. Use another bot's token, "
        "set PUBLIC_URL, or take its updates over with: cambio-tg serve --remove-webhook"
    )


async def _with_retries(settings: Settings, attempt: Callable[[], Awaitable[T]]) -> T:
    """A 429 is retried for longer than other errors, since copies that start together get it."""
    try:
        past_floods = partial(retry, attempt, RetryAfter, _FLOOD_PAUSES)
        return await retry(past_floods, (NetworkError, Forbidden, Conflict), _PAUSES)
    except TelegramError as error:
        raise explain(error, settings) from None


async def _register_webhook(settings: Settings, api: Api, store: Store, found: str) -> bool:
    """False if the host does not resolve yet. The call is skipped if another copy has just made it."""
    wanted = webhook_request(settings)
    key, digest = store.prefix + "webhook", sha256(msgspec.json.encode(wanted)).digest()
    with suppress(Unavailable):
        if found == settings.webhook_url and await store.ask(store.redis.get(key)) == digest:
            return True
    try:
        await api.set_webhook(**wanted)
    except BadRequest as error:
        if "resolve" in error.message.lower():
            _say_unregistered(settings, error)
            return False
        raise Problem(
            f"Telegram refuses the webhook {settings.webhook_url} ({one_line(error)}). "
            "Set PUBLIC_URL to a public https:// address on port 443, 80, 88 or 8443."
        ) from None
    with suppress(Unavailable):
        await store.ask(store.redis.set(key, digest, ex=_JUST_REGISTERED))
        secret = sha256(settings.secret_token.encode()).digest()
        if await store.ask(store.redis.getset(f"{key}:secret", secret)) not in (None, secret):
            log.warning("changed the webhook's secret. A copy that runs with the old one gets no updates now")
    return True


def _say_unregistered(settings: Settings, error: Exception) -> None:
    log.warning(
        "Telegram does not take the webhook %s yet (%s). A new address can need ten minutes; "
        "after that, check PUBLIC_URL and its DNS record. Trying again in %.0f s",
        settings.webhook_url,
        one_line(error),
        RETRY_EVERY,
    )


def one_line(error: object) -> str:
    return " ".join(str(error).split())[:200]
