"""A tap on a table's own message. A slap that waits for its verdict is answered later, by the sender."""

from functools import partial

from msgspec.structs import replace

from cambio_tg.bot.replies import Reply
from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.screens import about, menus
from cambio_tg.chat.screens.help import help_now
from cambio_tg.chat.screens.keyboard import Where
from cambio_tg.chat.screens.popups import Popup, say
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.seat_view import seat_view
from cambio_tg.service import lobbies, resuming
from cambio_tg.service.origin import Origin, chat_language
from cambio_tg.service.submit import Tables
from cambio_tg.service.usage import time_slap
from cambio_tg.table import Table
from cambio_tg.words import words

from .handling import Bot

# After one of these answers, the question that had the button is deleted.
_QUESTION_SETTLED = (Code.STOPPED, Code.LEFT, Code.ASK_AGAIN, Code.REMOVED)


async def tap_at_table(bot: Bot, origin: Origin, tap: Tap) -> Popup | None:
    if tap.button.verb in (Verb.STOP, Verb.REMOVE):
        tap = replace(tap, admin=await bot.is_admin(origin))
    answer, table, language = await bot.service.transact(origin.chat, partial(take, origin=origin, tap=tap))
    if tap.button.seen.race == menus.QUESTION:
        if answer.code in _QUESTION_SETTLED:
            await bot.replies.post(Reply(origin, None, tap.message, managing=True))
        elif answer.code == Code.PROPOSED and tap.button.verb is Verb.STOP:
            asked = menus.ask_to_agree(
                words(language), seat_view(table.match, None, bot.service.store.now()), origin.table.topic
            )
            await bot.replies.post(Reply(origin, lambda *_: asked, tap.message, managing=True))
    return put_in_words(bot, origin, answer, table, language)


def put_in_words(bot: Bot, origin: Origin, answer: Answer, table: Table, language: str) -> Popup | None:
    if answer.code == Code.PENDING:
        if (race := table.match.race) and race.shown_at:
            time_slap(bot.service.store.meter, "chat_slap", bot.service.store.now() - race.shown_at)
        return None
    w = words(language)
    view = seat_view(table.match, origin.user, bot.service.store.now())
    if answer.code == ChatCode.HELP:
        return help_now(w, view, origin.user, Where(table.id, bot.links))
    return say(w, answer, view, about.command("cambio", bot.username, private=origin.private))


def take(tables: Tables, origin: Origin, tap: Tap) -> tuple[Answer, Table, str]:
    table = tables.get(origin.table)
    if not table.exists:
        return Answer(ChatCode.EXPIRED), table, chat_language(tables, origin)
    if answer := resuming.tap_on_paused(tables, table, tap.button.seen.match, origin.user):
        return answer, table, table.chat.language
    if table.id != origin.table:
        tap = replace(tap, message=0)
    if tap.button.verb is Verb.JOIN:
        return lobbies.join(tables, table, tap, origin.request), table, table.chat.language
    return tables.submit(table, tap, origin.request), table, table.chat.language
