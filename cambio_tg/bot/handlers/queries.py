"""Which handler a tap goes to. Each tap gets one answer."""

from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from cambio_tg.bot.replies import Reply
from cambio_tg.bot.updates import CallbackQuery, Message
from cambio_tg.chat.buttons import Button, Verb, read_button
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Code
from cambio_tg.service import players
from cambio_tg.service.origin import Origin
from cambio_tg.table_id import TableId

from . import house_rules, inline, invitations, new_games, records, reviews
from .handling import Bot
from .table_taps import tap_at_table

_REWRITE_THEIR_MESSAGE = (
    Verb.CHOOSE,
    Verb.DONE,
    Verb.DISMISS,
    Verb.FORGET,
    Verb.STOP,
    Verb.REMOVE,
    Verb.LESSON,
    Verb.CLOSE_SEASON,
    Verb.LIST_NAMES,
    Verb.PICK_NAME,
    Verb.STRIKE,
    Verb.REVIEW,
)


async def answer_query(bot: Bot, update: int, query: CallbackQuery) -> Popup | None:
    if id := query.inline_table:
        return await inline.answer_tap(bot, update, query, id)
    person, message, button = query.sender.person(), query.message, read_button(query.data)
    if message is None or button is None or _forged(message, button, query.data):
        where = message.table if message else TableId(person.user)
        return await bot.popup(Origin(update, where, person), ChatCode.UNKNOWN_BUTTON)
    tap = Tap(update, query.id, person, button, message.message_id)
    origin = Origin(update, TableId(message.chat.id, button.topic), person)
    handler = _BESIDE_THE_TABLE.get(button.verb)
    if handler is None:
        return await tap_at_table(bot, origin, tap)
    await bot.service.transact(origin.chat, partial(players.note_name, origin=origin))
    return await handler(bot, replace(origin, title=message.title, menu_of=message.argument(Verb.DONE)), tap)


def _forged(message: Message, button: Button, data: str) -> bool:
    """An app can send any data with any message, so it is checked against Telegram's copy, if any."""
    if not message.date:
        return False
    return message.topic != button.topic or (
        button.verb in _REWRITE_THEIR_MESSAGE and not message.offers(data)
    )


async def _put_away(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    """Only its asker may dismiss a question. An admin or the table's opener may also close a menu."""
    asker = tap.button.arg
    if asker != str(origin.user):
        if asker and tap.button.verb is Verb.DISMISS:
            return await bot.popup(origin, ChatCode.NOT_YOURS)
        if not (await bot.may_manage(origin) or (not asker and await bot.is_seated(origin))):
            return await bot.popup(origin, ChatCode.NOT_YOURS if asker else Code.NOT_ALLOWED)
    await bot.replies.post(Reply(origin, None, tap.message))
    return await bot.popup(origin, ChatCode.DISMISSED)


_BESIDE_THE_TABLE: dict[Verb, Callable[[Bot, Origin, Tap], Awaitable[Popup | None]]] = {
    Verb.NEW_TABLE: new_games.button,
    Verb.REMATCH: new_games.button,
    Verb.LESSON: new_games.button,
    Verb.RULES: house_rules.rules_button,
    Verb.SETTINGS: house_rules.settings_button,
    Verb.CHOOSE: house_rules.choose_button,
    Verb.DONE: _put_away,
    Verb.DISMISS: _put_away,
    Verb.FORGET: records.forget_button,
    Verb.CLOSE_SEASON: records.close_season_button,
    Verb.LIST_NAMES: records.list_names_button,
    Verb.PICK_NAME: records.pick_name_button,
    Verb.REVIEW: reviews.turn_button,
    Verb.STRIKE: records.strike_button,
    Verb.TELL_ME: invitations.tell_me_button,
    Verb.ACCEPT: invitations.accept_button,
    Verb.BELL_OFF: invitations.off_button,
}
