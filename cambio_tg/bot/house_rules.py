"""Showing and changing a chat's house rules and language."""

from cambio_tg.chat.screens import menus
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.signals import Relabel
from cambio_tg.match.house import choose
from cambio_tg.match.inputs import SetHouse
from cambio_tg.service.origin import Origin, chat_language
from cambio_tg.service.submit import Tables
from cambio_tg.store.format import DAY
from cambio_tg.words import LANGUAGES, Words, words
from cambio_tg.words.rulebook import rulebook, setting

from .replies import Reply


def menu(origin: Origin, *, message: int = 0, managing: bool) -> Reply:
    def render(tables: Tables, w: Words) -> Screen:
        return menus.settings(
            w, tables.chat(origin.chat).house, chat_language(tables, origin), origin.table.topic
        )

    return Reply(origin, render, message, managing)


def rules_in_force(origin: Origin) -> Reply:
    def render(tables: Tables, w: Words) -> Screen:
        match = tables.get(origin.table).match
        playing = match.running and match.lesson_step is None
        return Screen(rulebook(w, match.house if playing else tables.chat(origin.chat).house))

    return Reply(origin, render, by_dm=True)


def change_setting(tables: Tables, origin: Origin, choice: str) -> str | None:
    """Code what is now in force, or return None if the choice is not on the menu."""
    chat, (field, _, word) = tables.chat(origin.chat), choice.partition("-")
    house = choose(chat.house, field, word)
    if house is not None:
        chat.house = house
    elif field == menus.LANGUAGE and word in LANGUAGES:
        chat.language = word
    else:
        return None
    chat.active_day = tables.now // DAY

    for table in tables.in_chat(origin.chat):
        tables.submit(table, SetHouse(chat.house) if house else Relabel(language=word))
    if house is None:
        return words(word)("Language: {value}", value=menus.language_name(word))
    return setting(
        words((origin.person and origin.person.language) or chat_language(tables, origin)), house, field
    )
