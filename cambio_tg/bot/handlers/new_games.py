"""`/cambio`, and the buttons that ask for a table."""

from functools import partial

from msgspec.structs import replace

from cambio_tg.bot.replies import Reply, count_summons
from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens import menus
from cambio_tg.chat.screens.command_answers import as_message, say_beside_table
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Chatter, Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.service import lobbies
from cambio_tg.service.lobbies import TableRequest
from cambio_tg.service.origin import Origin, chat_words
from cambio_tg.service.submit import Tables
from cambio_tg.words import Words

from .handling import Bot


async def command(bot: Bot, origin: Origin, payload: str, *, lesson: bool = False) -> None:
    """The lobby or the board answers the command. It gets a reply only if neither will be posted."""
    answer, w = await _ask(bot, TableRequest(origin, lesson=lesson))
    if answer.code == ChatCode.STORE_FULL:
        bot.replies.post_unmetered(origin, as_message(w, answer))
    elif answer.code in (*lobbies.REFUSALS, ChatCode.ONE_MOMENT, CommandCode.ADMINS_OPEN):
        await bot.replies.post(Reply(origin, lambda _, w: as_message(w, answer), refusal=True))
    elif answer.code == ChatCode.SEE_BELOW:
        await bot.service.transact(origin.chat, partial(count_summons, origin=origin))
    elif answer.code in (CommandCode.GAME_IS_ON, CommandCode.IN_THE_GAME):
        await bot.service.submit(origin.table, Chatter(origin.message))
        pointer = Answer(CommandCode.JUST_ABOVE)
        await bot.replies.post(Reply(origin, lambda _, w: as_message(w, pointer), to_board=True))


async def button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    verb, match = tap.button.verb, tap.button.seen.match
    if verb is Verb.LESSON and not origin.private:
        return await bot.popup(origin, ChatCode.UNKNOWN_BUTTON)
    request = TableRequest(origin, tapped=True, lesson=verb is Verb.LESSON, instead_of=match)
    answer, w = await _ask(bot, replace(request, rematch=verb is Verb.REMATCH))
    if request.lesson and match and answer.code == Code.DEALING:
        await bot.replies.post(Reply(origin, None, tap.message))
    return say_beside_table(w, answer)


async def _ask(bot: Bot, request: TableRequest) -> tuple[Answer, Words]:
    origin = request.origin

    def decide(tables: Tables) -> tuple[Answer, Words]:
        return lobbies.ask_for_table(tables, request), chat_words(tables, origin)

    def question(tables: Tables, w: Words) -> Screen:
        return menus.ask_lesson(w, tables.get(origin.table).match.id, origin.user)

    request = replace(request, store_full=await bot.service.store.nearly_full())
    answer, w = await bot.service.transact(origin.chat, decide)
    if answer.code == CommandCode.ADMINS_OPEN and await bot.is_admin(origin):
        request = replace(request, admin=True)
        answer, w = await bot.service.transact(origin.chat, decide)
    if answer.code == CommandCode.MATCH_OR_LESSON:
        await bot.replies.post(Reply(origin, question))
    return answer, w
