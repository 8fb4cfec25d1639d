"""Inline mode: offering a lobby to whoever types the bot's name, and answering taps on what they post."""

from msgspec.structs import replace

from cambio_tg.bot import methods
from cambio_tg.bot.updates import CallbackQuery, InlineQuery
from cambio_tg.chat.buttons import Verb, read_button
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens import settings
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.inline import posted_lobby
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.chat.stored import ONLY_MESSAGE
from cambio_tg.match.answers import Answer, Code
from cambio_tg.service import inline_tables
from cambio_tg.service.origin import Origin, chat_language
from cambio_tg.service.submit import Tables
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import words

from . import table_taps
from .handling import Bot

# Telegram does not give the title of an inline message's chat.
_TITLE = "Cambio"
_MENU = {
    Verb.SETTINGS: inline_tables.open_menu,
    Verb.CHOOSE: inline_tables.take_choice,
    Verb.DONE: inline_tables.close_menu,
}
# The usual words for these speak of commands, of admins or of other messages.
_REWORDED: dict[str, str] = {
    Code.MATCH_OVER: CommandCode.OLD_GAME,
    Code.NOT_ALLOWED: CommandCode.OPENER_ONLY,
    Code.LOBBY_FOLLOWS: ChatCode.ONE_MOMENT,
    Code.RESUMING: CommandCode.TRYING_AGAIN,
    ChatCode.EXPIRED: CommandCode.POST_ANOTHER,
}


async def offer_lobby(bot: Bot, update: int, query: InlineQuery) -> None:
    """Whatever is typed after the bot's name, there is one result."""
    user = query.sender.user
    origin = Origin(update, TableId(user), query.sender.person())
    language = await bot.service.transact(user, lambda tables: chat_language(tables, origin))
    w = words(language)
    title = w("🃏 Play Cambio here")
    description = w("A memory card game for 2 to 10 players. Tap to send it.")
    call = methods.offer(query.id, title, description, posted_lobby(w, language))
    bot.replies.running.start(bot.replies.call(user, call))


async def answer_tap(bot: Bot, update: int, query: CallbackQuery, id: TableId) -> Popup | None:
    person, button = query.sender.person(), read_button(query.data)
    if button is None or button.topic:
        return await bot.popup(Origin(update, id, person), ChatCode.UNKNOWN_BUTTON)
    tap = Tap(update, query.id, person, button, ONLY_MESSAGE)
    opening = inline_tables.may_open(tap)
    store_full = opening and await bot.service.store.nearly_full()

    def decide(tables: Tables) -> tuple[Answer, Table, str]:
        table = tables.get(id)
        origin, answer = Origin(update, table.id, person, _TITLE), None
        if opening:
            answer = inline_tables.open_table(tables, table, origin, tap, store_full=store_full)
        elif table.exists and button.verb in _MENU:
            answer = _MENU[button.verb](tables, table, origin, tap)
        if answer is None:
            return table_taps.take(tables, origin, tap)
        return answer, table, table.chat.language if table.exists else chat_language(tables, origin)

    answer, table, language = await bot.service.transact(id.chat, decide)
    w, match = words(language), table.match
    if button.verb is Verb.CHOOSE and answer.code == Code.OK:
        return settings.chosen(w, settings.at_table(match, language), button.arg.partition("-")[0])
    answer = replace(answer, code=_REWORDED.get(answer.code, answer.code))
    if answer.code == CommandCode.OPENER_ONLY and (opener := match.seat_of(match.opener)):
        answer = replace(answer, badge=opener.badge)
    if isinstance(answer.code, CommandCode):
        return say_beside_table(w, answer, bot.username)
    return table_taps.put_in_words(bot, Origin(update, table.id, person), answer, table, language)
