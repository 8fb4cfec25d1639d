"""Bringing the board back down when chat has pushed it up, and mending one that looks wrong.

In privacy mode the bot cannot see the chat. Its only measure is the gap between the ids of two boards,
so it posts again about once a lap while the gaps are wide, and rarely while they are not.
"""

from cambio_tg.match.state import Match, Stage
from cambio_tg.table_id import TableId

from .budget import Budget, Urgency
from .signals import Tap
from .stored import Board, Chat

_BURIED_UNDER = 4
# Between two boards in a chat that was quiet: in this deal, and in an earlier one.
_QUIET_LAPS, _ONCE_QUIET_LAPS = 4, 2
_SHORTEST_LAP = 4
_PLAYER_MAY_ASK_EVERY = 10_000
_ONLOOKER_MAY_ASK_EVERY = 60_000
_APPS_CATCH_UP = 3_000


def after_draw(board: Board, match: Match, table: TableId) -> None:
    board.draws_since_post += 1
    lap = max(_SHORTEST_LAP, len(match.order))
    worth_a_look = not table.private and (board.busy or (match.deal and match.deal.caller is None))
    probe = worth_a_look and board.draws_since_post > lap * board.laps_per_post
    if probe or (board.buried and (table.private or board.draws_since_post > len(match.order) // 2)):
        board.outdate(Urgency.SOON if board.busy or board.buried else Urgency.LATER, anew=True)


def before_race(board: Board) -> None:
    """A board should not move as people take aim, unless they asked for it. The next draw tries again."""
    if not board.summoned:
        board.anew = 0


def posted(chat: Chat, match: Match, message: int) -> None:
    board = chat.board
    if board.message and board.draws_since_post:
        board.busy = message - board.message > _BURIED_UNDER
        board.laps_per_post = 1 if board.busy else _QUIET_LAPS
    elif not board.message:
        # A new deal's board, or a new lobby. The gap since the last count can only show a busy chat.
        quiet = match.stage is Stage.DEAL and message - board.kept <= _BURIED_UNDER
        board.laps_per_post = min(board.laps_per_post, _ONCE_QUIET_LAPS if quiet else 1)
    chat.clean_up(board.message)
    board.message, board.draws_since_post, board.buried, board.summoned = message, 0, False, False


def hear_chatter(board: Board, message: int) -> None:
    if board.message and message - board.message >= _BURIED_UNDER:
        board.buried = True


def summon(board: Board, budget: Budget, now: int, *, playing: bool) -> None:
    """An onlooker only gets calls that the game has no use for."""
    if playing:
        allowed = now >= board.asked_at + _PLAYER_MAY_ASK_EVERY
    else:
        allowed = now >= max(budget.free_at(Urgency.SPARE), board.asked_at + _ONLOOKER_MAY_ASK_EVERY)
    if (allowed or budget.private) and board.message:
        board.asked_at, board.summoned = now, playing
        board.outdate(Urgency.SOON if playing else Urgency.LATER, anew=True)


def heal(chat: Chat, match: Match, tap: Tap, now: int) -> None:
    """A player's tap shows which message they see, and which discard is on it."""
    board, seen = chat.board, tap.button.seen
    if not board.message or board.behind:
        return
    may_ask = now >= max(board.shown_at + _APPS_CATCH_UP, board.asked_at + _PLAYER_MAY_ASK_EVERY)
    if seen.deal > match.deal_number and tap.message > board.message and may_ask:
        # A board from a deal that has not begun: a failover of Redis took the deal back.
        board.asked_at = now
        board.outdate(Urgency.SOON, anew=True)
        chat.clean_up(tap.message, keep=True)
    elif tap.message != board.message:
        known = any(each.message == tap.message for each in chat.cleanups)
        if board.strays and tap.message > board.kept and not known:
            board.strays -= 1
            chat.clean_up(tap.message)
    elif may_ask and (seen.deal, seen.race) != (match.deal_number, match.race.token if match.race else ""):
        board.asked_at = now
        board.outdate(Urgency.SOON)
