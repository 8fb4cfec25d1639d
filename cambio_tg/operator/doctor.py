"""`cambio-tg doctor`: looks at everything that the bot depends on, changes nothing, and names each cure."""

import asyncio
from collections.abc import AsyncIterator
from typing import Literal

import aiohttp
from telegram import User
from telegram.error import TelegramError

from cambio_tg.bot.api import open_session
from cambio_tg.live.site import UPGRADE_DROPPED
from cambio_tg.problem import Problem
from cambio_tg.server.monitor import Webhook
from cambio_tg.server.registration import explain, host_of, one_line, open_api, webhook_in_the_way
from cambio_tg.server.settings import Settings
from cambio_tg.server.stores import describe_store
from cambio_tg.store import embedded

from .finding import Finding
from .redis_checks import check_redis
from .status import take_census

_RECENT_ERROR = 600
# An idle worker looks for work every six seconds.
_SECOND_LOOK = 7.0
_WRONG_PATH = "A proxy must pass the path on as it is, or without PUBLIC_URL's part of it, and add nothing."


async def doctor(settings: Settings) -> bool:
    """Prints a line for each finding, and says whether nothing failed."""
    healthy = True
    for check in (_platform, _telegram, check_redis if settings.redis else _embedded, _tables, _public_url):
        async for finding in check(settings):
            print(f"{finding.verdict:<5} {finding.subject:<12} {finding.text}", flush=True)
            healthy &= finding.verdict != "FAIL"
    return healthy


async def _platform(settings: Settings) -> AsyncIterator[Finding]:
    try:
        settings.refuse_fallbacks_on_a_platform()
    except Problem as problem:
        yield Finding("FAIL", "Platform", str(problem))


async def _telegram(settings: Settings) -> AsyncIterator[Finding]:
    try:
        async with open_api(settings) as api:
            me = await api.get_me()
            webhook = Webhook.read(await api.get_webhook_info())
    except TelegramError as error:
        yield Finding("FAIL", "Token", str(explain(error, settings)))
        return
    yield Finding("ok", "Token", f"It belongs to @{me.username}.")
    if me.can_join_groups is False:
        yield Finding("FAIL", "Groups", "The bot may not join groups. Send /setjoingroups to BotFather.")
    yield _webhook(settings, webhook)
    if webhook.error_age is not None:
        yield _last_error(webhook, webhook.error_age)
    yield _mini_app(settings, me)
    if me.supports_inline_queries:
        yield Finding("ok", "Inline mode", "It is on.")
    else:
        cure = "Send /setinline to BotFather, and restart the bot."
        yield Finding(
            "warn", "Inline mode", f"It is off, so the bot plays only in chats that it is in. {cure}"
        )


def _mini_app(settings: Settings, me: User) -> Finding:
    if not (url := settings.live_url):
        return Finding("ok", "Mini App", "There is no live table without a public URL on HTTPS.")
    if me.has_main_web_app:
        return Finding("ok", "Mini App", f"It is on. Its address in BotFather must be {url}.")
    return Finding(
        "warn",
        "Mini App",
        "It is off, so the way to the live table leads through the bot's DM. In BotFather choose /mybots, "
        f"Bot Settings, Configure Mini App, give it {url}, and restart the bot.",
    )


def _webhook(settings: Settings, webhook: Webhook) -> Finding:
    url = webhook.url
    if url == settings.webhook_url:
        found = f"It is {url}" if url else "None, as long polling needs"
        return Finding("ok", "Webhook", f"{found}. Updates waiting: {webhook.waiting}.")
    if not settings.public_url:
        return Finding("FAIL", "Webhook", str(webhook_in_the_way(url)))
    cure = f"the bot, which registers {settings.webhook_url}. Its log says if Telegram refuses that."
    if url:
        found = f"Telegram delivers to another address, at {host_of(url)}"
        return Finding("FAIL", "Webhook", f"{found}. Stop the copy that runs there, and restart {cure}")
    return Finding("FAIL", "Webhook", f"None is registered. Start {cure}")


def _last_error(webhook: Webhook, age: float) -> Finding:
    error = one_line(webhook.error)
    text = f"{age / 60:.0f} min ago a delivery failed: {error}."
    if age > _RECENT_ERROR and not webhook.waiting:
        return Finding("ok", "Last error", f"{text} Nothing waits now.")
    if "403" in error:
        cure = "Give every copy the same BOT_TOKEN and WEBHOOK_SECRET, and restart them."
    elif "503" in error:
        cure = "The bot was down, overloaded or without its Redis: see its log."
    elif "404" in error:
        cure = _WRONG_PATH
    else:
        cure = "Check that the bot runs, and that PUBLIC_URL leads to its PORT with a valid certificate."
    return Finding("FAIL" if webhook.waiting else "warn", "Last error", f"{text} {cure}")


async def _embedded(settings: Settings) -> AsyncIterator[Finding]:
    path = embedded.data_file(settings.bot_id)
    try:
        saved = embedded.read(path, settings.bot_id)
        embedded.try_writing(path)
    except Problem as problem:
        yield Finding("FAIL", "Store", str(problem))
        return
    holds = saved.summary() if saved else "nothing yet"
    yield Finding("ok", "Store", f"It is {describe_store(settings)}, and holds {holds}.")


async def _tables(settings: Settings) -> AsyncIterator[Finding]:
    try:
        census = await take_census(settings)
        if stalled := census.stalled:
            # A table that has only just woken from a long rest looks the same.
            await asyncio.sleep(_SECOND_LOOK)
            stalled &= (await take_census(settings)).stalled
    except Problem:
        return  # the store's own line has the cause
    if census.restrictions.maintenance:
        yield Finding("warn", "Maintenance", "New games are refused. To end it: cambio-tg maintenance off")
    if not stalled:
        yield Finding("ok", "Tables", f"{len(census.tables)} open, and none stalled.")
        return
    if stalled & census.late:
        cure = "No worker is waking them: start the bot, or see its log."
    else:
        cure = "Their boards do not reach Telegram: see the bot's log."
    # At home, a bot that is switched off is no fault.
    verdict: Literal["warn", "FAIL"] = "FAIL" if settings.redis else "warn"
    yield Finding(
        verdict, "Tables", f"{len(stalled)} stalled for over a minute, such as {min(stalled)}. {cure}"
    )


async def _public_url(settings: Settings) -> AsyncIterator[Finding]:
    if not settings.public_url:
        yield Finding("ok", "Public URL", "None is set, so the bot uses long polling.")
        return
    url = f"{settings.public_url}/healthz"
    cure = "Start the bot, and check that PUBLIC_URL leads to its PORT."
    try:
        async with (
            asyncio.timeout(10),
            open_session(url) as session,
            session.get(url, allow_redirects=False) as response,  # Telegram follows none either
        ):
            status, body = response.status, await response.content.read(100)
    except aiohttp.ClientSSLError:
        yield Finding(
            "FAIL", "Public URL", f"{url} has no valid certificate. Get one from a public authority."
        )
    except (aiohttp.ClientError, TimeoutError, ValueError):
        yield Finding("FAIL", "Public URL", f"{url} does not answer. {cure}")
    else:
        if (status, body) == (200, b"ok\n"):
            yield Finding("ok", "Public URL", f"{url} answers.")
            if settings.live_url:
                yield await _live_socket(f"{settings.live_url}/socket")
        elif status == 503 and b"store" in body:
            yield Finding(
                "FAIL", "Public URL", f"The bot at {url} cannot write to its store. Its log says why."
            )
        elif status == 404:
            yield Finding("FAIL", "Public URL", f"{url} answers 404. {_WRONG_PATH} {cure}")
        else:
            yield Finding("FAIL", "Public URL", f"{url} answers {status}, and not as this bot does. {cure}")


async def _live_socket(url: str) -> Finding:
    try:
        async with asyncio.timeout(10), open_session(url) as session, session.ws_connect(url):
            return Finding("ok", "Live table", f"{url} opens a WebSocket.")
    except (aiohttp.ClientError, TimeoutError) as error:
        found = f"answers {error.status}" if isinstance(error, aiohttp.ClientResponseError) else "is silent"
        return Finding("FAIL", "Live table", f"{url} {found}, and opens no WebSocket. {UPGRADE_DROPPED}")
