"""Bringing the board back down when chat has pushed it up, and repairing one that looks wrong.

In privacy mode the bot cannot see the chat, so it posts the board again about once a lap, if calls are to
spare. In a supergroup the gap between the ids of two boards then tells whether the chat is busy, and if so
the next lap's board does not wait for spare calls. Elsewhere ids are shared with the bot's other chats, so
only the messages that reach it count.
"""

from cambio_tg.match.state import Match, Stage
from cambio_tg.match.waits import slaps_end
from cambio_tg.table_id import TableId

from .buttons import NAME_THE_RACE
from .signals import Tap
from .stored import AT_ONCE, MINOR, Board, Chat

BURIED_UNDER = 4
# Most messages that reach the bot are commands, and each gets a short reply. After two of them the board
# moves if the budget has room. After four it no longer waits for a calm budget.
_PUSHED_UP_BY_HEARD, _BURIED_UNDER_HEARD = 2, 4
_SHORTEST_LAP = 4
_PLAYER_MAY_ASK_EVERY = 10_000
_ONLOOKER_MAY_ASK_EVERY = 60_000
_LONGEST_WAIT_FOR_SLAPS = 7_000
_APPS_CATCH_UP = 3_000


def after_draw(board: Board, match: Match, table: TableId, now: int) -> None:
    """Nobody is aiming at a card now, so this is the moment to move the board."""
    if not table.can_post:
        return
    board.draws_since_post += 1
    lap = max(_SHORTEST_LAP, len(match.order))
    worth_moving = not table.private and (board.busy or (match.deal and match.deal.caller is None))
    lap_passed = worth_moving and board.draws_since_post > lap
    pushed_up = board.buried or board.heard >= _PUSHED_UP_BY_HEARD
    if lap_passed or (pushed_up and (table.private or board.draws_since_post > len(match.order) // 2)):
        board.outdate(now + (AT_ONCE if board.busy or board.buried else MINOR), anew=True)


def before_race(board: Board) -> None:
    """A board should not move as people aim at a card, unless asked to. The next draw tries again."""
    if not board.summoned:
        board.anew = 0


def posted(chat: Chat, match: Match, table: TableId, message: int, now: int) -> None:
    board = chat.board
    if table.supergroup and board.message and board.draws_since_post:
        board.busy = _unheard(board, message) > BURIED_UNDER
    chat.clean_up(board.message)
    board.message, board.posted_at, board.draws_since_post = message, now, 0
    board.heard, board.buried, board.summoned = 0, False, False


def hear_chatter(board: Board, table: TableId, message: int) -> None:
    if 0 < board.message < message and not board.buried:
        far_below = table.supergroup and _unheard(board, message) >= BURIED_UNDER
        board.heard += 1
        board.buried = far_below or board.heard >= _BURIED_UNDER_HEARD


def _unheard(board: Board, message: int) -> int:
    """The gap between the board and this message, without the commands in it and their replies."""
    return message - (board.message or board.kept) - 2 * board.heard


def summon(board: Board, match: Match, table: TableId, now: int, *, playing: bool) -> bool:
    """Ask for the board to come down, after the time for slaps. Returns whether it is coming."""
    if not table.can_post:
        return False
    often = _PLAYER_MAY_ASK_EVERY if playing else _ONLOOKER_MAY_ASK_EVERY
    if board.message and (table.private or now >= board.asked_at + often):
        slaps = slaps_end(match, now) if match.stage is Stage.DEAL and not match.alone else None
        board.asked_at, board.summoned = now, True
        board.outdate(min(max(now, slaps or now), now + _LONGEST_WAIT_FOR_SLAPS), anew=True, always=True)
    return board.summoned or not board.message


def heal(chat: Chat, match: Match, tap: Tap, now: int) -> None:
    """Repair the board if a tap shows that a player sees the wrong message, deal or discard."""
    board, seen = chat.board, tap.button.seen
    if not board.message or board.behind or board.quiet:
        return
    may_ask = now >= max(board.shown_at + _APPS_CATCH_UP, board.asked_at + _PLAYER_MAY_ASK_EVERY)
    old_race = tap.button.verb in NAME_THE_RACE and seen.race != (match.race.token if match.race else "")
    if seen.deal > match.deal_number and tap.message > board.message and may_ask:
        # A board from a deal that has not begun: a failover of Redis took the deal back.
        board.asked_at = now
        board.outdate(now, anew=True)
        chat.clean_up(tap.message, keep=True)
    elif tap.message != board.message:
        known = any(each.message == tap.message for each in chat.cleanups)
        if board.strays and tap.message > board.kept and not known:
            board.strays -= 1
            chat.clean_up(tap.message)
    elif may_ask and (old_race or seen.deal != match.deal_number):
        board.asked_at = now
        board.outdate(now)
