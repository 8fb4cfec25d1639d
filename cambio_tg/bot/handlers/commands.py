"""The commands."""

from collections.abc import Awaitable, Callable

from cambio_tg.bot.replies import Reply
from cambio_tg.chat.codes import CommandCode
from cambio_tg.chat.links import BELL, CARDS_BY_DM, ReviewId
from cambio_tg.chat.screens import about, menus
from cambio_tg.chat.screens.command_answers import as_message
from cambio_tg.chat.screens.keyboard import Screen, Where
from cambio_tg.chat.signals import AnonymousStop
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.inputs import Break, Seen
from cambio_tg.match.seat_view import seat_view
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, supported, words

from . import house_rules, invitations, new_games, records, reviews
from .handling import Bot


async def start(bot: Bot, origin: Origin, payload: str) -> None:
    """A link's payload only chooses what to show. It gives no seat, since a link can be passed on."""
    greeting, _, argument = payload.partition("-")
    if not origin.private:
        await bot.replies.post(Reply(origin, lambda _, w: about.welcome(w, origin.table.topic)))
    elif payload == "learn":
        await new_games.command(bot, origin, "", lesson=True)
    elif review := ReviewId.of(payload):
        await reviews.show(bot, origin, review)
    elif (table := bot.links.table(payload)) and (page := bot.links.page(table)):
        await bot.replies.post(
            Reply(origin, lambda tables, w: about.way_in(_words_of(tables, table) or w, page))
        )
    elif greeting == BELL:
        await invitations.greet(bot, origin, argument)
    elif greeting == CARDS_BY_DM:
        language = supported(argument)
        await bot.replies.post(
            Reply(origin, lambda _, w: about.cards_by_dm(words(language) if language else w))
        )
    else:
        await bot.replies.post(Reply(origin, lambda _, w: about.start(w, bot.links, payload)))


def _words_of(tables: Tables, id: TableId) -> Words | None:
    table = tables.get(id)
    return words(table.chat.language) if table.exists else None


async def help_(bot: Bot, origin: Origin, payload: str) -> None:
    def render(_: Tables, w: Words) -> Screen:
        return about.help_page(w, bot.username, origin.table.topic, private=origin.private)

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def privacy(bot: Bot, origin: Origin, payload: str) -> None:
    def render(_: Tables, w: Words) -> Screen:
        return about.privacy(w, bot.username, bot.contact, private=origin.private)

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def break_(bot: Bot, origin: Origin, payload: str) -> None:
    def decide(tables: Tables) -> Answer | None:
        table = tables.get(origin.table)
        if not table.match.active:
            return None
        if origin.person is None:
            return Answer(CommandCode.NEEDS_A_PERSON)
        seen = Seen(table.match.id, table.match.deal_number)
        return tables.submit(table, Break(origin.person, seen), origin.request)

    answer = await bot.service.transact(origin.chat, decide)

    def render(_: Tables, w: Words) -> Screen:
        return as_message(w, answer) if answer else about.no_game(w, Where(origin.table, bot.links))

    await bot.replies.post(Reply(origin, render))


async def stop(bot: Bot, origin: Origin, payload: str) -> None:
    answer = origin.anonymous_admin and await bot.service.submit(origin.table, AnonymousStop(origin.update))
    if answer and answer.code == Code.STOPPED:
        return
    await _ask(bot, origin, menus.ask_stop)


async def remove(bot: Bot, origin: Origin, payload: str) -> None:
    await _ask(bot, origin, menus.ask_remove)


async def too_late(bot: Bot, origin: Origin, payload: str) -> None:
    """For any command that waited so long that its sender has probably gone."""
    await bot.replies.post(Reply(origin, lambda _, w: about.was_away(w, origin.table.topic), for_all=True))


async def _ask(bot: Bot, origin: Origin, question: Callable[..., Screen | None]) -> None:
    admin, user = await bot.is_admin(origin), origin.person and origin.person.user

    def ask(tables: Tables, w: Words) -> Screen | None:
        match = tables.get(origin.table).match
        return question(w, seat_view(match, None, tables.now), origin.table.topic, user, admin=admin)

    def render(tables: Tables, w: Words) -> Screen:
        if not tables.get(origin.table).match.active:
            return about.no_game(w, Where(origin.table, bot.links))
        return ask(tables, w) or as_message(w, Answer(Code.NOT_ALLOWED))

    await bot.replies.post(Reply(origin, render, managing=admin or await bot.is_seated(origin)))


COMMANDS: dict[str, Callable[[Bot, Origin, str], Awaitable[None]]] = {
    "cambio": new_games.command,
    "start": start,
    "help": help_,
    "rules": house_rules.rules_command,
    "settings": house_rules.settings_command,
    "stats": records.stats_command,
    "history": reviews.history_command,
    "season": records.season_command,
    "strike": records.strike_command,
    "privacy": privacy,
    "forget": records.forget_command,
    "break": break_,
    "stop": stop,
    "remove": remove,
}
