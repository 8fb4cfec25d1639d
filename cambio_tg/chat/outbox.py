"""Which calls to Telegram are due. Starting one takes a lease, in the commit that found it due."""

from collections.abc import Iterator

from cambio_tg.game import Phase
from cambio_tg.match.ids import NOBODY, User
from cambio_tg.match.seat_view import face_up
from cambio_tg.match.state import Match, Stage

from . import pacing
from .context import Context
from .delivery import BoardLease, CleanupLease, DmLease, Lease, ReminderLease, VerdictsLease
from .stored import PROMPTLY, Dm

LEASE_LASTS = 4_000
_DM_PACE, _DM_BURST = 1_000, 2_000
# The longest backlog that a call may join: a look's DM, which is else skipped; a call that can be put off;
# and one that cannot, whose table else joins the waiting list.
_LOOK_BACKLOG, _LATER_BACKLOG, _URGENT_BACKLOG = 300, 500, 2_000
_LOOK_WORTH_SENDING = 1_200
# A board that play does not wait for is put off for so long, since the next discard's would carry it.
_PUT_OFF = 8_000
_CALL_MAY_BE_LOST = 5_000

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
            # A call with no reason to wait has the time 0, which would count as decades late.
            later.append(max(at, now) if lease else at)
            continue
        lease.id, lease.until = f"{around.rng.getrandbits(32):08x}", now + LEASE_LASTS
        started.append(lease)
        if isinstance(lease, BoardLease | CleanupLease):
            around.budget.spend(now + around.backlog.calls)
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
    seated = {seat.user for seat in match.seats} if dealing else set()
    for user, dm in list(chat.dms.items()):
        if 0 < dm.recheck_at <= now:
            dm.recheck_at, dm.showing = 0, None
        dm.owed = dm.owed and dealing and match.present_seat_of(user) is not None
        clean = (dm.showing == () or not dm.message) and not dm.recheck_at and not dm.barred
        if clean and user not in seated and user not in _dms_in_flight(context):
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
    match, now, busy = context.match, context.now, _dms_in_flight(context)
    badges = {badge for badge, looks in match.looks.items() for look in looks if look.until > now}
    looking = {seat.user for seat in match.seats if seat.badge in badges}
    for user, dm in chat.dms.items():
        at_rest = dm.showing == () and not (dm.owed or dm.recheck_at or user in looking)
        if not (at_rest or dm.barred or user in busy):
            yield from _dm(context, user, dm)


def _board(context: Context, *, cleaning: bool) -> _Owed:
    chat, board = context.chat, context.chat.board
    if board.recheck_at:
        yield board.recheck_at, None
    if at := pacing.countdown_goes_at(context):
        yield at, None
    if board.behind:
        anew, due_at = board.anew > board.shown or not board.message, board.due_at
        at, urgent_at = pacing.board_at(context), due_at + (0 if _awaited(context.match) else _PUT_OFF)
        if urgent_at > context.now:
            at = max(at, min(urgent_at, _queue_clears(context, _LATER_BACKLOG)))
        else:
            at = _urgently(context, at)
        yield at, BoardLease(0 if anew else board.message, board.edition, context.match.version)
        if at <= context.now or due_at <= context.now + PROMPTLY:
            return
    if chat.cleanups and not cleaning:
        at = max(pacing.cleanup_at(context), _queue_clears(context, _LATER_BACKLOG))
        yield at, CleanupLease(chat.cleanups[0].message)


def _awaited(match: Match) -> bool:
    """Whether play stands still until the board is out."""
    if match.stage is not Stage.DEAL or match.dealt.giver is not None:
        return True
    if match.race is not None:
        return match.race.shown_at is None
    return match.clock.since is None and match.dealt.phase in (Phase.OPENING, Phase.DRAW)


def _urgently(context: Context, at: int) -> int:
    """The time of a call that cannot be put off. Beyond the queue, the table waits until it is called."""
    backlog = context.around.backlog
    if at > context.now or backlog.calls <= _URGENT_BACKLOG:
        return at
    backlog.waits = True
    return context.now + backlog.calls + _CALL_MAY_BE_LOST


def _queue_clears(context: Context, longest: int, *, message: bool = False) -> int:
    now, rng, _, backlog, _ = context.around
    excess = (backlog.messages if message else backlog.calls) - longest
    # The extra wait spreads out tables that would all come back at once.
    return now + excess + rng.randrange(2 * longest) if excess > 0 else 0


def _dm(context: Context, user: User, dm: Dm) -> _Owed:
    match = context.match
    live = user in match.presence
    seat = match.seat_of(user) if match.looks and not dm.owed and not live else None
    wanted = face_up(match, seat, context.now) if seat else ()
    at = max(dm.not_before, dm.paced_to - _DM_BURST)

    if dm.message and dm.showing != wanted:
        calm_at = _queue_clears(context, _LOOK_BACKLOG)
        if not calm_at:
            yield at, DmLease(user, dm.message, wanted)
        elif dm.showing is None or not set(dm.showing) <= set(wanted):
            yield _urgently(context, at), DmLease(user, dm.message)
        elif calm_at < match.moved_at + _LOOK_WORTH_SENDING:
            yield calm_at, None
    elif dm.owed and not dm.recheck_at and not live:
        calm_at = _queue_clears(context, _LOOK_BACKLOG, message=True)
        if not calm_at or match.dealt.phase is Phase.OPENING:
            yield max(at, calm_at), DmLease(user)
    if dm.recheck_at:
        yield dm.recheck_at, None
    yield from ((card.until, None) for card in wanted if dm.showing and card in dm.showing)
