"""Showing and changing a chat's house rules, its language, and what only its admins may do."""

from functools import partial

from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens import settings
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Relabel, Tap
from cambio_tg.match.answers import Code
from cambio_tg.match.inputs import SetHouse
from cambio_tg.service.choices import read_choice
from cambio_tg.service.origin import Origin, chat_language, chat_words
from cambio_tg.service.submit import Tables
from cambio_tg.store.format import DAY
from cambio_tg.words import Words
from cambio_tg.words.rulebook import rulebook

from .handling import Bot
from .replies import Reply


async def rules_command(bot: Bot, origin: Origin, payload: str) -> None:
    def render(tables: Tables, w: Words) -> Screen:
        match = tables.get(origin.table).match
        playing = match.running and match.lesson_step is None
        return Screen(rulebook(w, match.house if playing else tables.chat(origin.chat).house))

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def rules_button(bot: Bot, origin: Origin, _: Tap) -> Popup:
    await rules_command(bot, origin, "")
    return await bot.popup(origin, ChatCode.SEE_BELOW)


async def settings_command(bot: Bot, origin: Origin, payload: str) -> None:
    managing = await bot.may_manage(origin)
    await bot.replies.post(Reply(origin, partial(_menu, origin, str(origin.user)), managing=managing))


async def settings_button(bot: Bot, origin: Origin, _: Tap) -> Popup:
    if refusal := await _refusal(bot, origin):
        return await bot.popup(origin, refusal)
    await bot.replies.post(Reply(origin, partial(_menu, origin, str(origin.user)), managing=True))
    return await bot.popup(origin, ChatCode.SEE_BELOW)


async def choose_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    field, _, word = tap.button.arg.partition("-")
    if refusal := await _refusal(bot, origin, field):
        return await bot.popup(origin, refusal)
    popup = await bot.service.transact(origin.chat, partial(_change, origin=origin, field=field, word=word))
    if popup is None:
        return await bot.popup(origin, ChatCode.UNKNOWN_BUTTON)
    await bot.replies.post(Reply(origin, partial(_menu, origin, origin.menu_of), tap.message, managing=True))
    return popup


async def _refusal(bot: Bot, origin: Origin, field: str = "") -> str | None:
    reserved = await bot.service.transact(origin.chat, lambda tables: tables.chat(origin.chat).admins_only)
    if field in settings.RESERVABLE or settings.SETTINGS_MENU in reserved:
        return None if await bot.is_admin(origin) else CommandCode.ADMINS_ONLY
    return None if await bot.may_manage(origin) else Code.NOT_ALLOWED


def _menu(origin: Origin, asker: str, tables: Tables, w: Words) -> Screen:
    return settings.menu(w, _in_force(tables, origin), origin.table, asker)


def _in_force(tables: Tables, origin: Origin) -> settings.InForce:
    chat = tables.chat(origin.chat)
    return settings.InForce(chat.house, chat_language(tables, origin), chat.admins_only)


def _change(tables: Tables, origin: Origin, field: str, word: str) -> Popup | None:
    """Says what is now in force, or gives None if the choice is not on the menu."""
    chat = tables.chat(origin.chat)
    choice = read_choice(chat.house, field, word)
    right = field in settings.RESERVABLE and word in settings.WHO and not origin.private
    if not (choice or right):
        return None
    if chat.first_time(origin.update):
        chat.active_day = tables.now // DAY
        if choice:
            chat.house, chat.language = choice.house, choice.language or chat.language
            for table in tables.in_chat(origin.chat):
                tables.submit(table, Relabel(language=word) if choice.language else SetHouse(chat.house))
        else:
            others = [each for each in chat.admins_only if each != field]
            chat.admins_only = [*others, field] if word == settings.ADMINS else others
    running = any(table.match.running for table in tables.in_chat(origin.chat))
    return settings.chosen(chat_words(tables, origin), _in_force(tables, origin), field, mid_match=running)
