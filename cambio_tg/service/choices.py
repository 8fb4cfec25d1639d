"""Changing the settings, from any menu or form: who may, whose settings change, and when it is refused."""

from collections.abc import Mapping
from zlib import crc32

from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens.settings import (
    ADMINS,
    PAGE,
    RESERVABLE,
    SAVE,
    SETTINGS_MENU,
    WHO,
    InForce,
    Scope,
    at_table,
)
from cambio_tg.chat.signals import Relabel, ShowMenu
from cambio_tg.game import OutOfRange
from cambio_tg.match.answers import OK, Answer, Code
from cambio_tg.match.house import BadChoice, House, NoGame, choose_all
from cambio_tg.match.inputs import FollowChat, SetHouse
from cambio_tg.store.format import DAY
from cambio_tg.store.records import ChatRecord
from cambio_tg.words import LANGUAGES
from cambio_tg.words.settings import LANGUAGE, why_refused

from .origin import Origin, chat_language, chat_words
from .submit import Tables

# After one of these answers, ask Telegram whether the person is an admin, and if so try again.
NEEDS_AN_ADMIN = (Code.NOT_ALLOWED, CommandCode.ADMINS_ONLY)
_MOST_QUICK_EDITS = 16


def in_force(tables: Tables, origin: Origin) -> InForce:
    """The settings of the table that is open here, or else the chat's."""
    chat, match = tables.chat(origin.chat), tables.get(origin.table).match
    language = chat_language(tables, origin)
    if not match.takes_house_rules:
        return InForce(chat.house, language, chat.admins_only)
    scope = Scope.TABLE if chat.saved_by_admin else Scope.TABLE_AND_CHAT
    return at_table(match, language)._replace(admins_only=chat.admins_only, scope=scope)


def lacks_right(tables: Tables, origin: Origin, fields: tuple[str, ...] = ()) -> Answer | None:
    """Why someone who is not an admin may not change these settings, if they may not."""
    match = tables.get(origin.table).match
    locked = SETTINGS_MENU in tables.chat(origin.chat).admins_only
    if locked or any(field in (SAVE, *RESERVABLE) for field in fields):
        return Answer(CommandCode.ADMINS_ONLY)
    return None if match.takes_house_rules and match.opener == origin.user else Answer(Code.NOT_ALLOWED)


def make_choices(
    tables: Tables,
    origin: Origin,
    choices: Mapping[str, str],
    shown: str,
    *,
    admin: bool = False,
    page: str | None = None,
) -> Answer:
    """Make all of the choices, or none.

    `shown` is the fingerprint of the settings that the person saw. Buttons from before version 3 have none.
    `page` is where the menu on an inline message turns if the choices are made.
    """
    chat, before = tables.chat(origin.chat), in_force(tables, origin)
    if not origin.table.has_admins and any(field in (SAVE, *RESERVABLE) for field in choices):
        return Answer(ChatCode.UNKNOWN_BUTTON)
    if not admin and (refusal := lacks_right(tables, origin, tuple(choices))):
        return refusal
    if origin.update in chat.receipts:
        return OK
    locks = {field: word for field, word in choices.items() if field in RESERVABLE}
    rules = {field: word for field, word in choices.items() if field not in (LANGUAGE, SAVE, PAGE, *locks)}
    language = choices.get(LANGUAGE, "")
    try:
        if (LANGUAGE in choices and language not in LANGUAGES) or not set(locks.values()) <= set(WHO):
            raise BadChoice
        house = choose_all(before.house, rules)
    except BadChoice:
        return Answer(ChatCode.UNKNOWN_BUTTON)
    except (OutOfRange, NoGame) as error:
        return Answer(CommandCode.CHOICE_REFUSED, text=why_refused(chat_words(tables, origin), error))
    changing = bool(rules or language or SAVE in choices)
    if changing and not _saw_what_is_in_force(chat, origin, shown, before.fingerprint):
        return Answer(CommandCode.CHANGED_MEANWHILE)

    chat.first_time(origin.update)
    chat.active_day = tables.now // DAY
    if page is not None:
        # This comes first because it delays the next edit, which then shows both the page and the change.
        tables.submit(tables.get(origin.table), ShowMenu(page))
    if locks:
        kept = [each for each in chat.admins_only if each not in locks]
        chat.admins_only = kept + [field for field, word in locks.items() if word == ADMINS]
    if rules or language:
        _change_table(tables, origin, before, house, choices, admin=admin)
    if SAVE in choices or (changing and before.scope is not Scope.TABLE):
        chat.house = house
        chat.language = language or (before.language if SAVE in choices else chat.language)
    if SAVE in choices or (changing and before.scope is Scope.CHAT):
        # A private chat has nobody else whose choices could replace its owner's.
        chat.saved_by_admin = not origin.private
    return OK


def _change_table(
    tables: Tables, origin: Origin, before: InForce, house: House, choices: Mapping[str, str], *, admin: bool
) -> None:
    table, language = tables.get(origin.table), choices.get(LANGUAGE, "")
    if before.scope is not Scope.CHAT:
        impartial = admin and table.match.seat_of(origin.user) is None
        tables.submit(table, SetHouse(house, tuple(choices), impartial))
    elif table.exists:
        tables.submit(table, FollowChat())
    if language:
        for each in list(tables.in_chat(origin.chat)) if before.scope is Scope.CHAT else [table]:
            tables.submit(each, Relabel(language=language))


def _saw_what_is_in_force(chat: ChatRecord, origin: Origin, shown: str, current: str) -> bool:
    """Whether nobody else has changed the settings since this person saw them. If so, note their edit.

    A menu follows its taps with a delay, so a person's own latest edits do not count against them.
    """

    def mark(fingerprint: str) -> int:
        return crc32(f"{origin.table} {origin.user} {fingerprint}".encode())

    own = chat.quick_edits[1:] if chat.quick_edits[:1] == [mark("")] else []
    if shown not in ("", current) and mark(shown) not in own:
        return False
    chat.quick_edits = [mark(""), *own[1 - _MOST_QUICK_EDITS :], mark(current)]
    return True
