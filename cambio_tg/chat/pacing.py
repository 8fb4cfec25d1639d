"""When the board is sent, and how long the next draw waits for the chat's budget."""

from cambio_tg.game import Phase
from cambio_tg.match.clock_state import Clock
from cambio_tg.match.inputs import HoldDraws
from cambio_tg.match.state import Stage
from cambio_tg.match.waits import Wait, Why, awaits_draw, current_wait, draw_opens, slaps_end

from .context import TableContext
from .stored import PROMPTLY

# A small change waits this long, since the edit for the next discard or the start of play will show it too.
_RIDE_ALONG = 4_000
# The desktop app discards the answer to a tap on a message that is gone.
_DELETE_AFTER = 2_000
_CLEAN_UP_WITHIN = 10_000
# If no slap wins within this time after a miss, the miss's edit may use the call reserved for a gift.
_SLAP_MAY_FOLLOW = 600
# An edit that only marks who has looked leaves room for the board that starts play, and for one call more.
_ROOM_FOR_MARKS = 3
# Moving the board takes two calls. A move that nobody asked for waits until it will delay no draw.
_ROOM_TO_MOVE = 9
# A countdown that is wrong by less than this is left alone, since an edit would hardly arrive in time.
_COUNTDOWN_MAY_ERR = 2_500
# After zero an app counts upwards, which confuses people. If there are calls to spare, an edit removes it.
_COUNTDOWN_LINGERS, _ROOM_TO_SPARE = 4_000, 12
# A page that reloads, or a player who glances at the chat, should not cost two edits.
_GO_QUIET_AFTER = 10_000


def countdown(wait: Wait | None, clock: Clock) -> int:
    """The time to which the board counts down, or 0. A turn's end is only shown with the reminder."""
    return (wait.until or 0) if wait and (wait.why is not Why.TURN or clock.reminded) else 0


def countdown_goes_at(context: TableContext) -> int:
    """When to remove a countdown that has run out while the player has not drawn. 0 means never."""
    board, match = context.chat.board, context.match
    if not board.countdown or board.behind or board.quiet or match.stage is not Stage.DEAL:
        return 0
    if not (awaits_draw(match) and match.in_play) or match.clock.reminded or match.on_break:
        return 0
    return max(board.countdown + _COUNTDOWN_LINGERS, context.around.budget.room_at(_ROOM_TO_SPARE))


def keep_board_true(context: TableContext, *, in_flight: bool) -> None:
    """Outdate the board if it is wrong though the match has not changed, as when its countdown is off."""
    board, match, now = context.chat.board, context.match, context.now
    if 0 < board.recheck_at <= now:
        board.recheck_at = 0
        board.outdate(now, always=True)
    if context.chat.menu and context.chat.menu.until <= now:
        context.chat.menu = None
        board.outdate(now + PROMPTLY)
    quiet = match.stage is Stage.DEAL and match.all_live
    if quiet != board.quiet:
        board.quiet = quiet
        board.outdate(now + _GO_QUIET_AFTER * quiet, always=True)
    if not (board.behind or in_flight or quiet) and match.running:
        # Telegram may have been slow to accept the board, or an outage may have restarted a clock.
        actual = countdown(current_wait(match, now), match.clock)
        wrong = actual > now and abs(actual - board.countdown) > _COUNTDOWN_MAY_ERR
        if wrong or 0 < countdown_goes_at(context) <= now:
            board.outdate(now + PROMPTLY)


def board_at(context: TableContext) -> int:
    """When to send the board: at once while the budget is calm, or else late, so one edit shows more."""
    board, match, budget = context.chat.board, context.match, context.around.budget
    # When a later edit is likely to be made anyway. At a count, the last player to get ready causes one.
    carried_at = 0
    if board.quiet or (match.stage is Stage.COUNT and not match.counts_wait):
        carried_at = board.due_at
    elif match.stage is Stage.DEAL and board.anew > board.shown:
        carried_at = max(slaps_end(match) or 0, budget.room_at(_ROOM_TO_MOVE))
    elif match.stage is Stage.DEAL and match.dealt.phase in (Phase.OPENING, Phase.HOLD, Phase.POWER):
        carried_at = match.moved_at + _RIDE_ALONG
    return max(min(board.due_at, max(budget.calm_at(), carried_at)), _room_at(context), board.not_before)


def _room_at(context: TableContext) -> int:
    """When the budget has room for the board.

    An edit for a miss or a call of Cambio must leave room for a won slap and its gift. Any other edit that
    play does not wait for must leave room for a whole turn.
    """
    board, match, budget = context.chat.board, context.match, context.around.budget
    if board.pressing > board.shown:
        return budget.free_at()
    if match.stage is not Stage.DEAL or board.anew > board.shown:
        return budget.unreserved_at(board.due_at)
    if match.dealt.phase is Phase.OPENING:
        return budget.unreserved_at(board.due_at, _ROOM_FOR_MARKS)
    no_slap_came_at = max(board.due_at + _SLAP_MAY_FOLLOW, budget.unreserved_at(board.due_at, reserved=1))
    return min(budget.unreserved_at(board.due_at, reserved=2), no_slap_came_at)


def cleanup_at(context: TableContext) -> int:
    board, budget = context.chat.board, context.around.budget
    calm_at = min(budget.calm_at(), board.posted_at + _CLEAN_UP_WITHIN)
    return max(calm_at, board.posted_at + _DELETE_AFTER, budget.unreserved_at(context.now), board.not_before)


def fix_next_draw(context: TableContext) -> None:
    """The board is being sent. Fix the next draw's time now, so that the board's countdown is true."""
    match, board, now = context.match, context.chat.board, context.now
    if match.stage is Stage.DEAL:
        opens = draw_opens(match)
        # A draw that was open before the latest move is not closed again.
        if opens is None or opens >= match.moved_at:
            discarded_at = (match.race.shown_at or now) if match.race else match.moved_at
            context.apply(HoldDraws(context.around.budget.draw_at(discarded_at, now)))
        undecided = match.dealt.slaps_open or match.dealt.giver is not None
        context.around.budget.turn_at = 0 if undecided else draw_opens(match, now) or 0
    board.countdown = countdown(current_wait(match, now, showing=True), match.clock)
    board.due_at = 0
