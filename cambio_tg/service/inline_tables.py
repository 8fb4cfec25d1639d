"""A tap on an inline message. It opens the table, and stands in for the commands that no one can send."""

from msgspec.structs import replace

from cambio_tg.chat.buttons import Verb, first_match
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens.settings import page_after
from cambio_tg.chat.signals import ShowMenu, Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.inputs import Seen
from cambio_tg.match.state import Stage
from cambio_tg.table import Table
from cambio_tg.words import LANGUAGES

from .choices import make_choices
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
    if tables.chat(origin.chat).first_time(origin.update):
        tables.submit(table, ShowMenu(""))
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
    if table.chat.menu is None:
        return Answer(CommandCode.MENU_CLOSED)
    field, _, word = tap.button.arg.partition("-")
    return make_choices(tables, origin, {field: word}, tap.button.seen.race, page=page_after(field, word))
