"""Asking for a table: `/cambio`, `🃏 New game`, `🔁 Rematch` and the lesson."""

from msgspec import Struct

from cambio_tg import receipts
from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens.settings import OPENING
from cambio_tg.chat.signals import Relabel, Summon, Tap
from cambio_tg.chat.stored import BOUNCE
from cambio_tg.match import inputs
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Lobby, Match, Stage
from cambio_tg.receipts import RequestId
from cambio_tg.store.format import DAY
from cambio_tg.table import Table

from . import bells
from .origin import Origin, chat_language
from .players import admit, takes_room
from .submit import Tables

# A chat's topics share twenty calls a minute, so more tables than this could hardly move.
MAX_TABLES = 5
# Idle tables make none of those calls, but each is read whenever the chat's tables are.
_MOST_IDLE = 20
# When calls wait longer than this, a new table is refused, since it would slow the others further.
_BUSY_BEYOND = 5_000
REFUSALS = (
    ChatCode.BUSY,
    ChatCode.STORE_FULL,
    ChatCode.CHAT_FULL,
    ChatCode.TOO_MANY_TABLES,
    ChatCode.MAINTENANCE,
)


class TableRequest(Struct, frozen=True):
    """`instead_of` is the id of the match that the button was under: one to play again, or to end.

    `admin` is set once Telegram has said so, after the answer `ADMINS_OPEN`.
    """

    origin: Origin
    store_full: bool = False
    tapped: bool = False
    instead_of: str = ""
    rematch: bool = False
    lesson: bool = False
    admin: bool = False
    match: str = ""  # the new match's id, if a posted inline message already names it


def ask_for_table(tables: Tables, request: TableRequest) -> Answer:
    answer = _ask(tables, request)
    if answer.code in REFUSALS:
        tables.records.warn("lobbies_refused", request.origin.table, f"refused a lobby ({answer.code})")
    return answer


def _ask(tables: Tables, request: TableRequest) -> Answer:
    origin = request.origin
    table = tables.get(origin.table)
    match = table.match
    if first := receipts.first_answer(table.receipts, origin.request):
        return first
    if match.active and not _replaces(request, match):
        return _in_use(tables, request, table)
    in_lesson = match.active and match.lesson_step is not None
    if request.lesson and in_lesson and tables.now < match.moved_at + BOUNCE:
        return Answer(Code.DEALING)  # the second half of a double tap
    if OPENING in tables.chat(origin.chat).admins_only and not request.admin:
        return Answer(CommandCode.ADMINS_OPEN)
    if match.unreachable:
        tables.submit(table, inputs.Reachable())
    if match.next_lobby is not None or (request.lesson and match.result_unshown):
        return Answer(ChatCode.ONE_MOMENT)
    if tables.restrictions.maintenance:
        return Answer(ChatCode.MAINTENANCE, text=tables.restrictions.maintenance)
    return Answer(ChatCode.STORE_FULL) if request.store_full else _open(tables, request, table)


def join_lobby(tables: Tables, origin: Origin, person: Person) -> Answer:
    table = tables.get(origin.table)
    return join(tables, table, inputs.Join(person, inputs.Seen(table.match.id)), origin.request)


def join(tables: Tables, table: Table, asked: inputs.Join | Tap, request: RequestId | None) -> Answer:
    """Every Join comes through here. One that names an earlier match is refused by the match itself."""
    seen = asked.button.seen if isinstance(asked, Tap) else asked.seen
    if table.match.active and seen.match == table.match.id and not admit(tables, asked.person.user, table):
        return Answer(ChatCode.TOO_MANY_TABLES)
    return tables.submit(table, asked, request)


def _replaces(request: TableRequest, match: Match) -> bool:
    """Whether an active match makes way. `/cambio` never ends one: it brings the board down."""
    in_lesson = match.lesson_step is not None
    if request.lesson:
        return in_lesson or match.stage is Stage.LOBBY or request.instead_of == match.id
    return request.tapped and not request.rematch and (in_lesson or match.gives_way)


def _in_use(tables: Tables, request: TableRequest, table: Table) -> Answer:
    origin, match = request.origin, table.match
    if match.unreachable:
        tables.submit(table, inputs.Reachable())
    if request.lesson:
        return Answer(CommandCode.MATCH_OR_LESSON)
    if request.tapped and match.stage is Stage.LOBBY and origin.person:
        return join_lobby(tables, origin, origin.person)
    if tables.submit(table, Summon(origin.user)).code == ChatCode.SEE_BELOW and not request.tapped:
        return Answer(ChatCode.SEE_BELOW)
    return Answer(CommandCode.IN_THE_GAME if match.present_seat_of(origin.user) else CommandCode.GAME_IS_ON)


def _open(tables: Tables, request: TableRequest, table: Table) -> Answer:
    origin, chat = request.origin, tables.chat(table.id.chat)
    if max(tables.backlog.delay, tables.backlog.messages) > _BUSY_BEYOND:
        return Answer(ChatCode.BUSY)
    others = [each for each in tables.in_chat(table.id.chat) if each is not table and each.match.active]
    idle = [each for each in others if not takes_room(each.match)]
    if len(others) - len(idle) >= MAX_TABLES:
        return Answer(ChatCode.CHAT_FULL)
    if origin.person and not admit(tables, origin.user, table):
        return Answer(ChatCode.TOO_MANY_TABLES)
    for old in sorted(idle, key=lambda each: -each.match.moved_at)[_MOST_IDLE:]:
        tables.submit(old, inputs.Close())

    language = chat.language or chat_language(tables, origin)
    chat.topics = [*(each.id.within for each in others if each.match.active), table.id.within]
    chat.active_day = tables.now // DAY
    if not origin.private:
        chat.language = language
    if table.id.can_post and origin.title and not origin.private:
        chat.title = origin.title
    rematch = request.rematch and request.instead_of == table.match.id
    own_house = table.match.own_house if rematch else None
    keeps_language = own_house is not None and not origin.private
    tables.submit(table, Relabel(origin.title, "" if keeps_language else language))
    if request.lesson and origin.person:
        return tables.submit(table, inputs.StartLesson(origin.person, chat.house), origin.request)
    bells.lobby_opened(chat, origin.user, tables.now)
    lobby = Lobby(
        own_house or chat.house,
        origin.person,
        rematch,
        origin.private,
        counts_wait=not table.id.can_post,
        id=request.match,
        own_house=own_house is not None,
    )
    return tables.submit(table, inputs.Open(lobby), origin.request)
