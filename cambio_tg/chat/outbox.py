"""Which calls a table owes Telegram. The commit that finds a call due also takes the lease to make it."""

from collections.abc import Iterator
from typing import NamedTuple

from cambio_tg.game import Phase
from cambio_tg.match.ids import NOBODY, User
from cambio_tg.match.seat_view import face_up
from cambio_tg.match.state import Match, Stage

from . import pacing
from .context import TableContext
from .delivery import BoardLease, CleanupLease, DmLease, Lease, ReminderLease, VerdictsLease
from .priority import Priority
from .stored import PROMPTLY, Board, Dm

LEASE_LASTS = 4_000
_DM_PACE, _DM_BURST = 1_000, 2_000
# A change that play does not wait for can often share the next discard's board. After this long it is urgent.
_URGENT_AFTER = 8_000
# A table's place in the send queue is lost with its worker, so the table also gets a timer.
_PLACE_MAY_BE_LOST = 5_000
# A look's DM that finds no room for this long is skipped.
_LOOK_WORTH_SENDING = 1_200


class _Owed(NamedTuple):
    """A call and its earliest time. Without a `lease`, it is only a time at which to step the table again."""

    at: int
    lease: Lease | None = None
    priority: Priority | None = None  # an answer to a tap has none, since Telegram does not limit those


def lease_what_is_owed(context: TableContext) -> tuple[list[Lease], int | None]:
    """The new leases, and when to step the table again."""
    chat, around, now = context.chat, context.around, context.now
    _settle(context)
    started: list[Lease] = []
    later: list[int] = []
    # Each call is taken from the budget before the next one's time is worked out.
    for at, lease, priority in _owed(context):
        if lease is None or at > now or not around.may_send:
            # A call that could go at any time has the time 0, which the metrics would count as decades late.
            later.append(max(at, now) if lease else at)
            continue
        if priority and not around.backlog.has_room(priority):
            around.backlog.want(priority)
            later.append(now + around.backlog.delay + _PLACE_MAY_BE_LOST)
            continue
        lease.id, lease.until = f"{around.rng.getrandbits(32):08x}", now + LEASE_LASTS
        started.append(lease)
        if isinstance(lease, BoardLease | CleanupLease):
            around.budget.spend(now + around.backlog.calls)
        if isinstance(lease, BoardLease):
            pacing.fix_next_draw(context)
        elif isinstance(lease, DmLease):
            dm = chat.dms[lease.user]
            dm.paced_to = max(dm.paced_to, now) + _DM_PACE
        elif isinstance(lease, ReminderLease):
            chat.remind = NOBODY
    chat.leases += started
    return started, min(later + [lease.until for lease in chat.leases], default=None)


def _settle(context: TableContext) -> None:
    """Mark as outdated what a late call may have overwritten, and forget DMs that need no more edits."""
    chat, match, now = context.chat, context.match, context.now
    pacing.keep_board_true(context, in_flight=any(isinstance(each, BoardLease) for each in chat.leases))
    if not match.clock.reminded or chat.remind in chat.without_dm or chat.remind in match.presence:
        chat.remind = NOBODY
    dealing = match.stage is Stage.DEAL
    seated = {seat.user for seat in match.seats}
    for user, dm in list(chat.dms.items()):
        if 0 < dm.recheck_at <= now:
            dm.recheck_at, dm.showing = 0, None
        dm.owed = dm.owed and dealing and match.present_seat_of(user) is not None
        clean = (dm.showing == () or not dm.message) and not dm.recheck_at and not dm.barred
        if clean and user not in seated and user not in _dms_in_flight(context):
            del chat.dms[user]


def _dms_in_flight(context: TableContext) -> set[User]:
    return {lease.user for lease in context.chat.leases if isinstance(lease, DmLease)}


def _owed(context: TableContext) -> Iterator[_Owed]:
    """The most urgent first."""
    chat, in_flight = context.chat, {type(lease) for lease in context.chat.leases}
    if chat.verdicts and VerdictsLease not in in_flight:
        yield _Owed(chat.verdicts_from, VerdictsLease(len(chat.verdicts)))
    if not context.match.unreachable and BoardLease not in in_flight:
        yield from _board(context, cleaning=CleanupLease in in_flight)
    if chat.menu:
        yield _Owed(chat.menu.until)
    if chat.remind:
        yield _Owed(0, ReminderLease(chat.remind), Priority.BOARD)
    match, now, busy = context.match, context.now, _dms_in_flight(context)
    badges = {badge for badge, looks in match.looks.items() for look in looks if look.until > now}
    looking = {seat.user for seat in match.seats if seat.badge in badges}
    for user, dm in chat.dms.items():
        at_rest = dm.showing == () and not (dm.owed or dm.recheck_at or user in looking)
        if not (at_rest or dm.barred or user in busy):
            yield from _dm(context, user, dm)


def _board(context: TableContext, *, cleaning: bool) -> Iterator[_Owed]:
    chat, board, now = context.chat, context.chat.board, context.now
    if board.recheck_at:
        yield _Owed(board.recheck_at)
    if at := pacing.countdown_goes_at(context):
        yield _Owed(at)
    if board.behind:
        anew, due_at = board.anew > board.shown or not board.message, board.due_at
        urgent = _awaited(context.match, board) or now >= due_at + _URGENT_AFTER
        at = pacing.board_at(context)
        lease = BoardLease(0 if anew else board.message, board.edition, context.match.version)
        yield _Owed(at, lease, Priority.PLAY if urgent else Priority.BOARD)
        if at <= now or due_at <= now + PROMPTLY:
            return
    if chat.cleanups and not cleaning:
        yield _Owed(pacing.cleanup_at(context), CleanupLease(chat.cleanups[0].message), Priority.BOARD)


def _awaited(match: Match, board: Board) -> bool:
    """Whether play waits until this board has been sent."""
    if match.stage is not Stage.DEAL:
        return board.pressing > board.shown
    if match.dealt.giver is not None:
        return True
    if match.race is not None:
        return match.race.shown_at is None
    return match.clock.since is None and match.dealt.phase in (Phase.OPENING, Phase.DRAW)


def _dm(context: TableContext, user: User, dm: Dm) -> Iterator[_Owed]:
    match = context.match
    live = user in match.presence
    seat = match.seat_of(user) if match.looks and not dm.owed and not live else None
    wanted = face_up(match, seat, context.now) if seat else ()
    at = max(dm.not_before, dm.paced_to - _DM_BURST)

    if dm.message and dm.showing != wanted:
        if context.around.backlog.has_room(Priority.LOOK):
            yield _Owed(at, DmLease(user, dm.message, wanted), Priority.LOOK)
        elif dm.showing is None or not set(dm.showing) <= set(wanted):
            # A new card would need another call to remove it, so this edit only removes.
            yield _Owed(at, DmLease(user, dm.message), Priority.PLAY)
        elif context.now < (skipped_at := match.moved_at + _LOOK_WORTH_SENDING):
            yield _Owed(at, DmLease(user, dm.message, wanted), Priority.LOOK)
            yield _Owed(skipped_at)
    elif dm.owed and not dm.recheck_at and not live:
        yield _Owed(at, DmLease(user), Priority.FIRST_DM)
    if dm.recheck_at:
        yield _Owed(dm.recheck_at)
    yield from (_Owed(card.until) for card in wanted if dm.showing and card in dm.showing)
