"""A tap on an inline message. It opens the table, and stands in for the commands that no one can send."""

from msgspec.structs import replace

from cambio_tg.chat.buttons import Verb, first_match
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.signals import MenuChoice, ShowMenu, Tap
from cambio_tg.match.answers import OK, Answer, Code
from cambio_tg.match.inputs import Seen
from cambio_tg.match.state import Stage
from cambio_tg.store.format import DAY
from cambio_tg.table import Table
from cambio_tg.words import LANGUAGES

from .choices import read_choice
from .lobbies import TableRequest, ask_for_table
from .origin import Origin
from .submit import Tables

_FIRST_JOINS = {Seen(first_match(language)): language for language in LANGUAGES}


def may_open(tap: Tap) -> bool:
    verb = tap.button.verb
    return verb in (Verb.REMATCH, Verb.NEW_TABLE) or (verb is Verb.JOIN and tap.button.seen in _FIRST_JOINS)


def open_table(tables: Tables, table: Table, origin: Origin, tap: Tap, *, store_full: bool) -> Answer | None:
    """None for a Join that finds the table already made."""
    verb, seen, match = tap.button.verb, tap.button.seen, table.match
    request = TableRequest(origin, store_full, tapped=True)
    if verb is Verb.JOIN:
        if table.exists:
            return None
        # The lobby stays in the language that it was posted in, unless its chat has one.
        origin = replace(origin, person=replace(tap.person, language=_FIRST_JOINS[seen]))
        return ask_for_table(tables, replace(request, origin=origin, match=seen.match))
    # A new lobby takes the place of the last count, so only that count's own Rematch may ask for one.
    stale = seen.match != match.id if verb is Verb.REMATCH else match.stage is Stage.OVER
    if stale and table.exists and match.stage is not Stage.LOBBY:
        return Answer(Code.MATCH_OVER)
    return ask_for_table(tables, replace(request, rematch=verb is Verb.REMATCH, instead_of=seen.match))


def open_menu(tables: Tables, table: Table, origin: Origin, tap: Tap) -> Answer:
    match = table.match
    if tap.button.seen.match != match.id or not match.active:
        return Answer(Code.MATCH_OVER)
    if match.stage is Stage.DEAL or tap.button.seen.deal != match.deal_number:
        return Answer(Code.ALREADY_DEALT)
    if origin.user != match.opener:
        return Answer(Code.NOT_ALLOWED)
    if (chat := tables.chat(origin.chat)).first_time(origin.update):
        tables.submit(table, ShowMenu(chat.house if match.running else match.house))
    return Answer(CommandCode.MENU_OPENED)


def close_menu(tables: Tables, table: Table, origin: Origin, _: Tap) -> Answer:
    """Any player may, since the menu hides the table from all of them."""
    if table.chat.menu is None:
        return Answer(CommandCode.MENU_CLOSED)
    if table.match.present_seat_of(origin.user) is None:
        return Answer(Code.NOT_ALLOWED)
    if tables.chat(origin.chat).first_time(origin.update):
        tables.submit(table, ShowMenu(None))
    return Answer(ChatCode.DISMISSED)


def take_choice(tables: Tables, table: Table, origin: Origin, tap: Tap) -> Answer:
    """The chat keeps it for its next lobbies. Its other tables, with their own openers, do not change."""
    if table.chat.menu is None:
        return Answer(CommandCode.MENU_CLOSED)
    if origin.user != table.match.opener:
        return Answer(Code.NOT_ALLOWED)
    chat, (field, _, word) = tables.chat(origin.chat), tap.button.arg.partition("-")
    choice = read_choice(table.chat.menu.house, field, word)
    if choice is None:
        return Answer(ChatCode.UNKNOWN_BUTTON)
    if chat.first_time(origin.update):
        chat.active_day = tables.now // DAY
        chat.house, chat.language = choice.house, choice.language or chat.language
        tables.submit(table, MenuChoice(chat.house, choice.language or table.chat.language))
    return OK
