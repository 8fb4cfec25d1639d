"""A chat's records: showing them, closing a season, taking a name off, and forgetting a person."""

from functools import partial

from msgspec.structs import replace

from cambio_tg.bot.replies import Render, Reply
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens import menus, ranking
from cambio_tg.chat.screens.command_answers import as_message
from cambio_tg.chat.screens.keyboard import Screen, Where
from cambio_tg.chat.screens.own_results import ChatResults, own_results
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer
from cambio_tg.match.ids import User
from cambio_tg.service import players, results, reviews
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.words import Words
from cambio_tg.words.ranking import Records

from .handling import Bot

# A commit must hold all that it reads, and a chat's record can be 50 kB.
_CHATS_READ = 20


async def stats_command(bot: Bot, origin: Origin, payload: str) -> None:
    def render(tables: Tables, w: Words) -> Screen:
        if origin.private:
            return own_results(w, origin.user, _chats_of(tables, origin.user))
        asker = origin.person.user if origin.person else None
        return ranking.stats(w, _records(tables, origin), asker, Where(origin.table, bot.links))

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def season_command(bot: Bot, origin: Origin, payload: str) -> None:
    await _ask_admin(bot, origin, partial(_season, origin))


async def close_season_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    if not await bot.is_admin(origin):
        return await bot.popup(origin, CommandCode.ADMINS_ONLY)

    def close(tables: Tables) -> Records | CommandCode:
        before = _records(tables, origin)
        if tap.button.arg.partition("-")[0] != str(before.season):
            return CommandCode.SEASON_ALREADY_CLOSED
        if tap.button.arg != ranking.season_asked(before):
            return CommandCode.LEADER_CHANGED
        results.close_season(tables.records, tables.chat_id(origin.chat))
        return before

    closed = await bot.service.transact(origin.chat, close)
    if isinstance(closed, CommandCode):
        if closed is CommandCode.LEADER_CHANGED:
            await bot.replies.post(Reply(origin, partial(_season, origin), tap.message, managing=True))
        return await bot.popup(origin, closed)
    await bot.replies.post(Reply(origin, lambda _, w: ranking.season_closed(w, closed), tap.message))
    return await bot.popup(origin, CommandCode.SEASON_CLOSED)


async def strike_command(bot: Bot, origin: Origin, payload: str) -> None:
    await _ask_admin(bot, origin, partial(_names, origin, 0))


async def list_names_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    return await _turn_to(bot, origin, tap, partial(_names, origin, _number(tap)))


async def pick_name_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    def render(tables: Tables, w: Words) -> Screen:
        return ranking.ask_strike(w, _records(tables, origin), User(_number(tap)), origin.table.topic)

    return await _turn_to(bot, origin, tap, render)


async def strike_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    if not await bot.is_admin(origin):
        return await bot.popup(origin, CommandCode.ADMINS_ONLY)

    def strike(tables: Tables) -> None:
        chat = tables.chat_id(origin.chat)
        if tables.chat(chat).first_time(origin.update):
            results.strike(tables.records, chat, User(_number(tap)))

    await bot.service.transact(origin.chat, strike)
    await bot.replies.post(Reply(origin, lambda _, w: as_message(w, Answer(CommandCode.STRUCK)), tap.message))
    return await bot.popup(origin, CommandCode.STRUCK)


async def forget_command(bot: Bot, origin: Origin, payload: str) -> None:
    def render(_: Tables, w: Words) -> Screen:
        if origin.person is None:
            return as_message(w, Answer(CommandCode.NEEDS_A_PERSON))
        return menus.ask_forget(w, origin.person, origin.table.topic)

    await bot.replies.post(Reply(origin, render))


async def forget_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    if tap.button.arg != str(origin.user):
        return await bot.popup(origin, ChatCode.NOT_YOURS)
    # Worded first, since the language of a private chat is forgotten too.
    done = await bot.popup(origin, ChatCode.FORGOTTEN)
    await players.forget(bot.service, origin.user, origin.chat)
    await bot.replies.post(Reply(origin, None, tap.message))
    return done


async def _ask_admin(bot: Bot, origin: Origin, question: Render) -> None:
    if not origin.private and await bot.is_admin(origin):
        await bot.replies.post(Reply(origin, question, managing=True))
    else:
        refusal = Answer(CommandCode.GROUPS_ONLY if origin.private else CommandCode.ADMINS_ONLY)
        await bot.replies.post(Reply(origin, lambda _, w: as_message(w, refusal)))


async def _turn_to(bot: Bot, origin: Origin, tap: Tap, page: Render) -> Popup:
    if not await bot.is_admin(origin):
        return await bot.popup(origin, CommandCode.ADMINS_ONLY)
    await bot.replies.post(Reply(origin, page, tap.message, managing=True))
    return await bot.popup(origin, ChatCode.DISMISSED)


def _season(origin: Origin, tables: Tables, w: Words) -> Screen:
    return ranking.ask_season(w, _records(tables, origin), origin.table.topic)


def _names(origin: Origin, page: int, tables: Tables, w: Words) -> Screen:
    return ranking.list_names(w, _records(tables, origin), page, origin.table.topic)


def _chats_of(tables: Tables, user: User) -> list[ChatResults]:
    """Their private chat and their latest others. A group that became a supergroup is one chat."""
    ids = dict.fromkeys(map(tables.chat_id, [user, *tables.records.player(user).chats[-_CHATS_READ:]]))
    return [ChatResults((chat := tables.chat(id)).title, chat.stats, chat.practice) for id in ids]


def _number(tap: Tap) -> int:
    return int(tap.button.arg) if tap.button.arg.isdecimal() else 0


def _records(tables: Tables, origin: Origin) -> Records:
    """A seated player's name is taken from their seat, since a tap at a table updates only that."""
    chat = tables.chat(origin.chat)
    matches = [table.match for table in tables.in_chat(origin.chat) if table.match.active]
    seated = {seat.user: seat.name for match in matches for seat in match.seats if seat.user}
    stats = {user: replace(each, name=seated.get(user, each.name)) for user, each in chat.stats.items()}
    past = reviews.history(tables.records, tables.chat_id(origin.chat)).values()
    reviewed = {player.user: player.name for match in past for player in match.players if player.user}
    return Records(stats, chat.practice, chat.season, chat.champions, reviewed)
