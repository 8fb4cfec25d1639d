"""`cambio-tg status`: what the bot is doing, for a person or for a script."""

import json
import time
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import msgspec
from telegram.error import TelegramError

from cambio_tg.server.monitor import Webhook
from cambio_tg.server.registration import explain, host_of, one_line, open_api
from cambio_tg.server.settings import Settings
from cambio_tg.server.stores import describe_store
from cambio_tg.service import census
from cambio_tg.service.census import Census, PausedRow, TableRow
from cambio_tg.store import embedded
from cambio_tg.table_id import INLINE

from .opening import open_for_a_command

_TELEGRAM_WAITS = 5.0
_UNITS = (("d", 86_400), ("h", 3_600), ("min", 60))


async def status(settings: Settings, chat: int | None, *, as_json: bool) -> str:
    counted = await take_census(settings, chat)
    counted.tables.sort(key=lambda row: (-(row.last_move or 0), row.table))
    facts: dict[str, Any]
    if chat is None:
        facts = {
            "version": version("cambio-tg"),
            "webhook": await _webhook(settings),
            "store": describe_store(settings),
            "maintenance": counted.restrictions.maintenance or None,
            "blocked": sorted(counted.restrictions.blocked),
            "players": counted.players,
            "matches": counted.matches,
            "unreadable": counted.unreadable,
        }
    else:
        facts = {"chat": chat, "blocked": chat in counted.restrictions.blocked}
    facts |= {"paused_by_errors": counted.paused, "set_aside": counted.set_aside}
    if as_json:
        return json.dumps(msgspec.to_builtins(facts | {"tables": counted.tables}), indent=2)
    heading = _about_the_bot(facts, counted) if chat is None else _about_a_chat(facts)
    lines = [f"{name + ':':<13}{text}" for name, text in heading]
    lines.append(f"{'Tables:':<13}{len(counted.tables)}")
    lines += [f"  {_describe(row, counted.now // 1_000)}" for row in counted.tables]
    if counted.paused:
        lines.append(f"{'Paused:':<13}{len(counted.paused)}, by an error")
        lines += [f"  {_describe_paused(row, counted.now // 1_000)}" for row in counted.paused]
    if counted.set_aside:
        lines.append(f"{'Set aside:':<13}{len(counted.set_aside)}, which this release cannot read")
        lines += [f"  {name}" for name in counted.set_aside]
    # Titles and names are players' text, so a terminal's control characters are taken out.
    return "\n".join("".join(char for char in line if char.isprintable()) for line in lines)


async def take_census(settings: Settings, chat: int | None = None) -> Census:
    if not settings.redis:
        saved = embedded.read(embedded.data_file(settings.bot_id), settings.bot_id)
        return census.of_file(saved, int(time.time() * 1_000), chat)
    async with open_for_a_command(settings) as store:
        return await census.of_store(store, chat)


async def _webhook(settings: Settings) -> dict[str, Any]:
    try:
        async with open_api(settings) as api:
            webhook = Webhook.read(await api.get_webhook_info(read_timeout=_TELEGRAM_WAITS))
    except TelegramError as error:
        return {"url": None, "ours": None, "waiting": None, "error": str(explain(error, settings))}
    ours = webhook.url == settings.webhook_url
    return {
        "url": webhook.url if ours else host_of(webhook.url),
        "ours": ours,
        "waiting": webhook.waiting,
        "error": one_line(webhook.error) if webhook.failing else None,
    }


def _about_the_bot(facts: dict[str, Any], counted: Census) -> Iterator[tuple[str, str]]:
    yield "Version", facts["version"]
    webhook = facts["webhook"]
    if webhook["url"] is None:
        yield "Webhook", f"unknown. {webhook['error']}"
    else:
        whose = "" if webhook["ours"] else ", which is not what these settings ask for"
        failing = f". Deliveries fail: {webhook['error']}" if webhook["error"] else ""
        url = webhook["url"] or ("none (long polling)" if webhook["ours"] else "none")
        yield "Webhook", f"{url}{whose}; {webhook['waiting']} waiting{failing}"
    yield "Store", facts["store"]
    if facts["maintenance"]:
        yield "Maintenance", facts["maintenance"]
    if facts["blocked"]:
        yield "Blocked", ", ".join(map(str, facts["blocked"]))
    for name, span in (("Players", counted.players), ("Matches", counted.matches)):
        yield name, f"{span.today} today, {span.week} this week"
    if counted.unreadable:
        yield "Unreadable", f"{counted.unreadable} of the records"


def _about_a_chat(facts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "Chat", f"{facts['chat']}{', blocked' if facts['blocked'] else ''}"


def _describe(row: TableRow, now: int) -> str:
    parts = [
        f"{row.stage} {row.deal}" if row.stage in ("deal", "count") else row.stage,
        f"{row.players} seated",
        row.mover and f"{row.mover} to move",
        row.last_move and f"last move {_age(now - row.last_move)} ago",
        row.paused and f"paused: {row.paused}",
        row.stalled and "STALLED",
    ]
    title = f"(in chat {row.chat})" if row.table.startswith(INLINE) else row.title or "(no title)"
    return f"{row.table}  {title}  {' · '.join(str(part) for part in parts if part)}"


def _describe_paused(row: PausedRow, now: int) -> str:
    waits_for = "a player's tap" if row.may_play_on else "a corrected release"
    when = f"{row.error} {_age(now - row.since)} ago"
    return f"{row.table}  {row.title or '(no title)'}  {when} · waits for {waits_for}"


def _age(seconds: int) -> str:
    return next(
        (f"{seconds // size} {unit}" for unit, size in _UNITS if seconds >= size), f"{max(0, seconds)} s"
    )
