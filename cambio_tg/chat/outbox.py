"""Which calls to Telegram are due. Starting one takes a lease, in the commit that found it due."""

from collections.abc import Iterator

from cambio_tg.match.ids import NOBODY, User
from cambio_tg.match.seat_view import face_up
from cambio_tg.match.state import Stage

from . import pacing
from .context import Context
from .delivery import BoardLease, CleanupLease, DmLease, Lease, ReminderLease, VerdictsLease
from .stored import PROMPTLY, Dm

LEASE_LASTS = 4_000
_DM_PACE, _DM_BURST = 1_000, 2_000
# How long a call may queue in the whole bot's budget. Beyond it a look's DM is skipped, and the rest waits.
_LOOK_BACKLOG, _LATER_BACKLOG, _URGENT_BACKLOG = 300, 700, 2_000

# A call that is owed with its earliest time, or a bare time at which to look again.
_Owed = Iterator[tuple[int, Lease | None]]


def lease_what_is_owed(context: Context) -> tuple[list[Lease], int | None]:
    """The new leases, and when to look again."""
    chat, around, now = context.chat, context.around, context.now
    _settle(context)
    started: list[Lease] = []
    later: list[int] = []
    # Each call is taken from the budget before the next one's time is worked out.
    for at, lease in _owed(context):
        if lease is None or at > now or not around.may_send:
            later.append(at)
            continue
        lease.id, lease.until = f"{around.rng.getrandbits(32):08x}", now + LEASE_LASTS
        started.append(lease)
        if isinstance(lease, BoardLease | CleanupLease):
            around.budget.spend(now + around.backlog)
        if isinstance(lease, BoardLease):
            pacing.promise(context)
        elif isinstance(lease, DmLease):
            dm = chat.dms[lease.user]
            dm.paced_to = max(dm.paced_to, now) + _DM_PACE
        elif isinstance(lease, ReminderLease):
            chat.remind = NOBODY
    chat.leases += started
    return started, min(later + [lease.until for lease in chat.leases], default=None)


def _settle(context: Context) -> None:
    """Doubt what a late call may have overwritten, and drop the DMs that are done with."""
    chat, match, now = context.chat, context.match, context.now
    pacing.keep_board_true(context, in_flight=any(isinstance(each, BoardLease) for each in chat.leases))
    if not match.clock.reminded or chat.remind in chat.without_dm or chat.remind in match.presence:
        chat.remind = NOBODY
    dealing = match.stage is Stage.DEAL
    for user, dm in list(chat.dms.items()):
        if 0 < dm.recheck_at <= now:
            dm.recheck_at, dm.showing = 0, None
        dm.owed = dm.owed and dealing and match.present_seat_of(user) is not None
        clean = (dm.showing == () or not dm.message) and not dm.recheck_at and not dm.barred
        if clean and not (dealing and match.seat_of(user)) and user not in _dms_in_flight(context):
            del chat.dms[user]


def _dms_in_flight(context: Context) -> set[User]:
    return {lease.user for lease in context.chat.leases if isinstance(lease, DmLease)}


def _owed(context: Context) -> _Owed:
    """The most urgent first."""
    chat, in_flight = context.chat, {type(lease) for lease in context.chat.leases}
    if chat.verdicts and VerdictsLease not in in_flight:
        yield chat.verdicts_from, VerdictsLease(len(chat.verdicts))
    if not context.match.unreachable and BoardLease not in in_flight:
        yield from _board(context, cleaning=CleanupLease in in_flight)
    if chat.menu:
        yield chat.menu.until, None
    if chat.remind:
        yield _queue_clears(context, _LATER_BACKLOG), ReminderLease(chat.remind)
    busy = _dms_in_flight(context)
    for user, dm in chat.dms.items():
        if not dm.barred and user not in busy:
            yield from _dm(context, user, dm)


def _board(context: Context, *, cleaning: bool) -> _Owed:
    chat, board = context.chat, context.chat.board
    if board.recheck_at:
        yield board.recheck_at, None
    if board.behind:
        anew, due_at = board.anew > board.shown or not board.message, board.due_at
        longest = _LATER_BACKLOG if due_at > context.now else _URGENT_BACKLOG
        at = max(pacing.board_at(context), _queue_clears(context, longest))
        yield at, BoardLease(0 if anew else board.message, board.edition, context.match.version)
        if at <= context.now or due_at <= context.now + PROMPTLY:
            return
    if chat.cleanups and not cleaning:
        at = max(pacing.cleanup_at(context), _queue_clears(context, _LATER_BACKLOG))
        yield at, CleanupLease(chat.cleanups[0].message)


def _queue_clears(context: Context, longest: int) -> int:
    # The extra wait spreads out tables that would all come back at once.
    now, rng, _, backlog, _ = context.around
    return now + backlog - longest + rng.randrange(1_000) if backlog > longest else 0


def _dm(context: Context, user: User, dm: Dm) -> _Owed:
    match = context.match
    live = user in match.presence
    seat = match.seat_of(user) if match.looks and not dm.owed and not live else None
    wanted = face_up(match, seat, context.now) if seat else ()
    at, calm = max(dm.not_before, dm.paced_to - _DM_BURST), context.around.backlog <= _LOOK_BACKLOG

    if dm.message and dm.showing != wanted:
        if calm:
            yield at, DmLease(user, dm.message, wanted)
        elif dm.showing is None or not set(dm.showing) <= set(wanted):
            yield max(at, _queue_clears(context, _URGENT_BACKLOG)), DmLease(user, dm.message)
    elif dm.owed and not dm.recheck_at and calm and not live:
        yield at, DmLease(user)
    if dm.recheck_at:
        yield dm.recheck_at, None
    yield from ((card.until, None) for card in wanted if dm.showing and card in dm.showing)
