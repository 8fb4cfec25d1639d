"""Which handler a tap goes to, and the buttons beside the table. Each tap gets one answer."""

from collections.abc import Awaitable, Callable
from functools import partial

from cambio_tg.chat.buttons import Button, Verb, read_button
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.screens.popups import Popup, say
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.service import lobbies, players
from cambio_tg.service.origin import Origin, chat_language
from cambio_tg.service.submit import Tables
from cambio_tg.table_id import TableId
from cambio_tg.words import DEFAULT_LANGUAGE, Words, words

from . import house_rules
from .handling import Bot
from .replies import Reply
from .table_taps import tap_at_table
from .updates import CallbackQuery, Message

_REWRITE_THEIR_MESSAGE = (Verb.CHOOSE, Verb.FORGET, Verb.DISMISS, Verb.STOP, Verb.REMOVE)


async def answer_query(bot: Bot, update: int, query: CallbackQuery) -> Popup | None:
    person, message, button = query.sender.person(), query.message, read_button(query.data)
    if message is None or button is None or _forged(message, button, query.data):
        return say(words(person.language or DEFAULT_LANGUAGE), Answer(ChatCode.UNKNOWN_BUTTON))
    tap = Tap(update, query.id, person, button, message.message_id)
    handler = _BESIDE_THE_TABLE.get(button.verb)
    origin = Origin(update, TableId(message.chat.id, button.topic), person, message.title if handler else "")
    return await (handler or tap_at_table)(bot, origin, tap)


def _forged(message: Message, button: Button, data: str) -> bool:
    """An app can send any data with any message. Telegram's copy of an accessible one shows the truth."""
    if not message.date:
        return False
    return message.topic != button.topic or (
        button.verb in _REWRITE_THEIR_MESSAGE and not message.offers(data)
    )


async def _new_table(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    verb = tap.button.verb
    if verb is Verb.LESSON and not origin.private:
        return await _plain(bot, origin, ChatCode.UNKNOWN_BUTTON)
    rematch_of = tap.button.seen.match if verb is Verb.REMATCH else ""
    request = lobbies.TableRequest(
        origin, await bot.service.store.nearly_full(), True, rematch_of, verb is Verb.LESSON
    )
    answer, w = await bot.service.transact(
        origin.chat, lambda tables: (lobbies.ask_for_table(tables, request), _words(tables, origin))
    )
    return say(w, answer)


async def _rules(bot: Bot, origin: Origin, _: Tap) -> Popup:
    await bot.replies.post(house_rules.rules_in_force(origin))
    return await _plain(bot, origin, ChatCode.SEE_BELOW)


async def _settings(bot: Bot, origin: Origin, _: Tap) -> Popup:
    if not await bot.may_manage(origin):
        return await _plain(bot, origin, Code.NOT_ALLOWED)
    await bot.replies.post(house_rules.menu(origin, managing=True))
    return await _plain(bot, origin, ChatCode.SEE_BELOW)


async def _choose(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    if not await bot.may_manage(origin):
        return await _plain(bot, origin, Code.NOT_ALLOWED)
    chosen = await bot.service.transact(
        origin.chat, partial(house_rules.change_setting, origin=origin, choice=tap.button.arg)
    )
    if chosen is None:
        return await _plain(bot, origin, ChatCode.UNKNOWN_BUTTON)
    await bot.replies.post(house_rules.menu(origin, message=tap.message, managing=True))
    return Popup(chosen)


async def _forget(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    if tap.button.arg != str(origin.user):
        return await _plain(bot, origin, ChatCode.NOT_YOURS)
    await bot.service.transact(origin.chat, partial(players.forget, user=origin.user))
    await bot.replies.post(Reply(origin, None, tap.message))
    return await _plain(bot, origin, ChatCode.FORGOTTEN)


async def _dismiss(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    asker = tap.button.arg
    if asker and asker != str(origin.user):
        return await _plain(bot, origin, ChatCode.NOT_YOURS)
    if not asker and not await bot.may_manage(origin):
        return await _plain(bot, origin, Code.NOT_ALLOWED)
    await bot.replies.post(Reply(origin, None, tap.message, managing=not asker))
    return await _plain(bot, origin, ChatCode.DISMISSED)


async def _plain(bot: Bot, origin: Origin, code: str) -> Popup:
    return say(await bot.service.transact(origin.chat, partial(_words, origin=origin)), Answer(code))


def _words(tables: Tables, origin: Origin) -> Words:
    personal = None if origin.private or origin.person is None else origin.person.language
    return words(personal or chat_language(tables, origin))


_BESIDE_THE_TABLE: dict[Verb, Callable[[Bot, Origin, Tap], Awaitable[Popup | None]]] = {
    Verb.NEW_TABLE: _new_table,
    Verb.REMATCH: _new_table,
    Verb.LESSON: _new_table,
    Verb.RULES: _rules,
    Verb.SETTINGS: _settings,
    Verb.CHOOSE: _choose,
    Verb.FORGET: _forget,
    Verb.DISMISS: _dismiss,
}
