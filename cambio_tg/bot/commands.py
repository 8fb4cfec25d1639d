"""The commands."""

from collections.abc import Awaitable, Callable
from functools import partial
from html import escape

from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.screens import about, menus
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import say
from cambio_tg.chat.screens.ranking import stats
from cambio_tg.chat.screens.way_in import way_in
from cambio_tg.chat.signals import AnonymousStop
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.seat_view import SeatView, seat_view
from cambio_tg.service import lobbies, players
from cambio_tg.service.origin import Origin, chat_language
from cambio_tg.service.spare import Rank
from cambio_tg.service.submit import Tables
from cambio_tg.words import Words, words

from . import house_rules
from .handling import Bot
from .replies import Reply


async def cambio(bot: Bot, origin: Origin, payload: str, *, lesson: bool = False) -> None:
    request = lobbies.TableRequest(origin, await bot.service.store.nearly_full(), lesson=lesson)
    answer, language = await bot.service.transact(
        origin.chat, lambda tables: (lobbies.ask_for_table(tables, request), chat_language(tables, origin))
    )
    if answer.code == ChatCode.STORE_FULL:
        bot.replies.post_unmetered(origin, _refusal(words(language), answer))
    elif answer.code in lobbies.REFUSALS:
        await bot.replies.post(Reply(origin, lambda _, w: _refusal(w, answer), rank=Rank.NOTICE))


async def start(bot: Bot, origin: Origin, payload: str) -> None:
    """A link's payload only chooses a greeting, so a link that is passed on gives nothing away."""
    if not origin.private:
        await bot.replies.post(Reply(origin, lambda _, w: about.welcome(w, origin.table.topic)))
        return
    await bot.service.transact(origin.chat, partial(players.dm_opened, user=origin.user))
    if payload == "learn":
        await cambio(bot, origin, "", lesson=True)
    elif (table := bot.links.table(payload)) and (page := bot.links.page(table)):
        await bot.replies.post(Reply(origin, lambda _, w: way_in(w, page)))
    else:
        await bot.replies.post(
            Reply(origin, lambda _, w: about.start(w, bot.username, from_lobby=payload == "dm"))
        )


async def help_(bot: Bot, origin: Origin, payload: str) -> None:
    def render(_: Tables, w: Words) -> Screen:
        return about.help_page(w, bot.username, origin.table.topic, private=origin.private)

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def rules(bot: Bot, origin: Origin, payload: str) -> None:
    await bot.replies.post(house_rules.rules_in_force(origin))


async def settings_(bot: Bot, origin: Origin, payload: str) -> None:
    await bot.replies.post(house_rules.menu(origin, managing=await bot.may_manage(origin)))


async def stats_(bot: Bot, origin: Origin, payload: str) -> None:
    def render(tables: Tables, w: Words) -> Screen:
        chat = tables.chat(origin.chat)
        return stats(w, chat.stats, chat.practice, origin.person.user if origin.person else None)

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def privacy(bot: Bot, origin: Origin, payload: str) -> None:
    await bot.replies.post(
        Reply(origin, lambda _, w: about.privacy(w, bot.username, private=origin.private), by_dm=True)
    )


async def forget(bot: Bot, origin: Origin, payload: str) -> None:
    if origin.person is not None:
        await bot.replies.post(
            Reply(origin, lambda _, w: menus.ask_forget(w, origin.user, origin.table.topic), insist=True)
        )


async def stop(bot: Bot, origin: Origin, payload: str) -> None:
    answer = origin.anonymous_admin and await bot.service.submit(origin.table, AnonymousStop(origin.update))
    if not answer or answer.code != Code.STOPPED:
        await _ask(bot, origin, partial(menus.ask_stop, anonymous=origin.anonymous_admin))


async def remove(bot: Bot, origin: Origin, payload: str) -> None:
    await _ask(bot, origin, menus.ask_remove)


async def _ask(bot: Bot, origin: Origin, question: Callable[[Words, SeatView, int], Screen]) -> None:
    allowed = await bot.may_manage(origin)

    def render(tables: Tables, w: Words) -> Screen:
        view = seat_view(tables.get(origin.table).match, None, tables.now)
        if not view.active:
            return about.no_game(w, origin.table.topic)
        return question(w, view, origin.table.topic) if allowed else _refusal(w, Answer(Code.NOT_ALLOWED))

    await bot.replies.post(Reply(origin, render, managing=allowed))


def _refusal(w: Words, answer: Answer) -> Screen:
    return Screen(escape(say(w, answer).text, quote=False))


COMMANDS: dict[str, Callable[[Bot, Origin, str], Awaitable[None]]] = {
    "cambio": cambio,
    "start": start,
    "help": help_,
    "rules": rules,
    "settings": settings_,
    "stats": stats_,
    "privacy": privacy,
    "forget": forget,
    "stop": stop,
    "remove": remove,
}
