"""Asking for a table: `/cambio`, `🃏 New game`, `🔁 Rematch` and the lesson."""

from dataclasses import dataclass

from cambio_tg import receipts
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.signals import Relabel, Summon
from cambio_tg.chat.taps import BOUNCE
from cambio_tg.match import inputs
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.state import Lobby, Stage
from cambio_tg.store.format import DAY
from cambio_tg.table import Table

from .origin import Origin, chat_language
from .players import admit
from .submit import Tables

# A chat's topics share twenty calls a minute, so more tables than this could hardly move.
MAX_TABLES = 5
# Tables where the bot may not write take none of those calls, but they do take room.
_MOST_UNREACHABLE = 20
# A new table would only slow the others, and its own lobby would stand still for longer than this.
_BUSY_BEYOND = 5_000
REFUSALS = (
    ChatCode.BUSY,
    ChatCode.STORE_FULL,
    ChatCode.CHAT_FULL,
    ChatCode.TOO_MANY_TABLES,
    ChatCode.MAINTENANCE,
)


@dataclass(frozen=True)
class TableRequest:
    """`rematch_of` is the id of the match whose players should be seated again."""

    origin: Origin
    store_full: bool
    tapped: bool = False
    rematch_of: str = ""
    lesson: bool = False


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
    if match.unreachable:
        tables.submit(table, inputs.Reachable())
    in_lesson = match.lesson_step is not None and match.active
    if request.lesson and in_lesson and tables.now < match.moved_at + BOUNCE:
        return Answer(Code.DEALING)
    # A lesson, or a lobby in a private chat, is nothing that anyone would miss.
    disposable = in_lesson or (request.lesson and match.stage is Stage.LOBBY)
    if match.active and not disposable:
        if request.tapped and match.stage is Stage.LOBBY and origin.person:
            if not admit(tables, origin.user, table):
                return Answer(ChatCode.TOO_MANY_TABLES)
            return tables.submit(table, inputs.Join(origin.person, inputs.Seen(match.id)), origin.request)
        tables.submit(table, Summon(origin.user))
        return Answer(ChatCode.TABLE_IN_USE)
    if match.next_lobby is not None or (request.lesson and match.last_count_unshown):
        return Answer(ChatCode.ONE_MOMENT)
    if tables.steering.maintenance:
        return Answer(ChatCode.MAINTENANCE, text=tables.steering.maintenance)
    return Answer(ChatCode.STORE_FULL) if request.store_full else _open(tables, request, table)


def _open(tables: Tables, request: TableRequest, table: Table) -> Answer:
    origin, chat = request.origin, tables.chat(table.id.chat)
    if tables.records.message_backlog > _BUSY_BEYOND:
        return Answer(ChatCode.BUSY)
    others = [each for each in tables.in_chat(table.id.chat) if each is not table and each.match.active]
    reachable = sum(not each.match.unreachable for each in others)
    if reachable >= MAX_TABLES or len(others) >= MAX_TABLES + _MOST_UNREACHABLE:
        return Answer(ChatCode.CHAT_FULL)
    if origin.person and not admit(tables, origin.user, table):
        return Answer(ChatCode.TOO_MANY_TABLES)

    chat.topics = [*(each.id.topic for each in others), table.id.topic]
    chat.active_day, language = tables.now // DAY, chat_language(tables, origin)
    if not origin.private:
        chat.language = language
    tables.submit(table, Relabel(origin.title, language))
    if request.lesson and origin.person:
        return tables.submit(table, inputs.StartLesson(origin.person), origin.request)
    lobby = Lobby(
        chat.house, origin.person, request.rematch_of == table.match.id, with_computer=origin.private
    )
    return tables.submit(table, inputs.Open(lobby), origin.request)
