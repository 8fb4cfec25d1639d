"""`/rules`, `/settings` and the buttons of the settings menu, in a chat that the bot can post in."""

from functools import partial

from cambio_tg.bot.replies import Reply
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens import settings
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.service import choices
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.submit import Tables
from cambio_tg.words import Words
from cambio_tg.words.rulebook import rulebook

from .handling import Bot

# If a page of the menu will take longer than this, the popup says why.
_NOTICED = 4_000


async def rules_command(bot: Bot, origin: Origin, payload: str) -> None:
    def render(tables: Tables, w: Words) -> Screen:
        in_force = choices.in_force(tables, origin)
        return Screen(rulebook(w, in_force.playing or in_force.house))

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def rules_button(bot: Bot, origin: Origin, _: Tap) -> Popup:
    await rules_command(bot, origin, "")
    return await bot.popup(origin, ChatCode.SEE_BELOW)


async def settings_command(bot: Bot, origin: Origin, payload: str) -> None:
    managing = await bot.may_manage(origin)
    await bot.replies.post(Reply(origin, partial(_menu, origin, str(origin.user), ""), managing=managing))


async def settings_button(bot: Bot, origin: Origin, _: Tap) -> Popup:
    refusal = await bot.service.transact(origin.chat, partial(choices.lacks_right, origin=origin))
    if refusal and not await bot.is_admin(origin):
        return await bot.popup(origin, refusal.code)
    await bot.replies.post(Reply(origin, partial(_menu, origin, str(origin.user), ""), managing=True))
    return await bot.popup(origin, ChatCode.SEE_BELOW)


async def choose_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    field, _, word = tap.button.arg.partition("-")
    page = settings.page_after(field, word)

    def render(tables: Tables, w: Words) -> Screen:
        # One edit answers several quick taps, so it shows the page of the latest.
        message, latest = tables.chat(origin.chat).menu_page
        return _menu(origin, origin.menu_of, latest if message == tap.message else page, tables, w)

    def decide(tables: Tables, *, admin: bool = False) -> tuple[Answer, Popup, bool]:
        answer = choices.make_choices(tables, origin, {field: word}, tap.button.seen.race, admin=admin)
        w = chat_words(tables, origin)
        if answer.code != Code.OK:
            return answer, say_beside_table(w, answer), False
        tables.chat(origin.chat).menu_page = tap.message, page
        # A table with everyone at the live table makes no calls in the chat.
        busy = any(each.match.in_play and not each.match.all_live for each in tables.in_chat(origin.chat))
        budget = tables.records.budget(origin.chat)
        if field == settings.PAGE:
            shown_at = budget.idle_at() if busy else budget.unreserved_at(tables.now)
            if shown_at > tables.now + _NOTICED:
                return answer, settings.page_is_late(w), busy
        return answer, settings.chosen(w, choices.in_force(tables, origin), field), busy

    answer, popup, busy = await bot.service.transact(origin.chat, decide)
    if answer.code in choices.NEEDS_AN_ADMIN and await bot.is_admin(origin):
        answer, popup, busy = await bot.service.transact(origin.chat, partial(decide, admin=True))
    if answer.code in (Code.OK, CommandCode.CHANGED_MEANWHILE):
        await bot.replies.post(Reply(origin, render, tap.message, managing=True, browsing=busy))
    return popup


def _menu(origin: Origin, asker: str, page: str, tables: Tables, w: Words) -> Screen:
    return settings.menu(w, choices.in_force(tables, origin), origin.table, asker, page)
