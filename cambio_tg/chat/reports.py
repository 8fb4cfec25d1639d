"""How a table changes when it hears how one of its calls ended."""

from cambio_tg.match.inputs import NotShown, Shown, Unreachable

from . import reposts
from .context import TableContext
from .delivery import BoardLease, CallResult, CleanupLease, DmLease, Lease, Report, VerdictsLease
from .outbox import LEASE_LASTS
from .stored import Board, Chat, Cleanup, Dm

# Telegram can hold a call for 8 s or more, and then carry it out and so overwrite a later edit.
_RECHECK_AFTER = 15_000
# A report that takes longer than this was held up by an outage. Nobody could tap, so clocks skip that time.
_REPORT_TRAVELS = 350
_VERDICT_LASTS = 10_000
_VERDICT_RETRY = 500
# After this many refusals of one message, the table pauses until somebody taps.
_MOST_REFUSALS = 4
# In an outage, this many tries at the longest back-off last the week for which an idle table is kept.
_MOST_FAILURES = 20_000


def renew(context: TableContext, lease_id: str) -> None:
    for lease in context.chat.leases:
        if lease.id == lease_id:
            lease.until = context.now + LEASE_LASTS


def expire_leases(context: TableContext) -> None:
    for lease in [lease for lease in context.chat.leases if lease.until <= context.now]:
        take_report(context, lease, Report(CallResult.UNKNOWN))


def take_report(context: TableContext, lease: Lease, report: Report) -> None:
    chat = context.chat
    held = [each for each in chat.leases if each.id != lease.id]
    if len(held) == len(chat.leases):
        _late(chat, lease, report, context.now)
        return
    chat.leases = held
    if isinstance(lease, BoardLease) and report.result is not CallResult.DONE:
        chat.board.outdate(context.now, always=True)
    if report.result is CallResult.UNSENT and not isinstance(lease, VerdictsLease):
        return
    if report.result is CallResult.FLOOD and isinstance(lease, BoardLease | CleanupLease):
        context.around.budget.paused_until = context.now + report.wait
    match lease:
        case BoardLease():
            _board(context, lease, report)
        case DmLease():
            _dm(context, lease, report)
        case VerdictsLease():
            _verdicts(chat, lease, report, context.now)
        case CleanupLease():
            _cleanup(chat, lease, report)


def _late(chat: Chat, lease: Lease, report: Report, now: int) -> None:
    """The lease ran out first, so this call may have overwritten what a later call showed."""
    board = chat.board
    if report.result not in (CallResult.DONE, CallResult.UNKNOWN):
        return
    recheck_at = now if report.result is CallResult.DONE else now + _RECHECK_AFTER
    if isinstance(lease, DmLease) and lease.message:
        # The table may have forgotten this DM in the meantime.
        dm = chat.dms.setdefault(lease.user, Dm(lease.message))
        dm.recheck_at = recheck_at if lease.message == dm.message else dm.recheck_at
    elif isinstance(lease, BoardLease) and lease.message:
        board.recheck_at = recheck_at if lease.message == board.message else board.recheck_at
    elif isinstance(lease, BoardLease) and board.kept < report.message != board.message:
        chat.clean_up(report.message)


def _board(context: TableContext, lease: BoardLease, report: Report) -> None:
    board, now = context.chat.board, context.now
    if report.result is CallResult.DONE:
        if not lease.message:
            reposts.posted(context.chat, context.match, context.id, report.message, now)
        board.shown, board.shown_at, board.failures, board.refusals = lease.edition, now, 0, 0
        context.apply(Shown(lease.version, max(report.at, now - _REPORT_TRAVELS)))
        return
    context.apply(NotShown())
    if report.result is CallResult.GONE and context.id.can_post:
        if lease.message == board.message:
            board.message = 0
    elif report.result in (CallResult.GONE, CallResult.BARRED):
        context.apply(Unreachable())
    elif report.result is not CallResult.FLOOD:
        if _gives_up(board, report, now):
            context.apply(Unreachable())
        if report.result is CallResult.UNKNOWN and lease.message:
            board.recheck_at = now + _RECHECK_AFTER
        elif report.result is CallResult.UNKNOWN:
            board.strays += 1


def _dm(context: TableContext, lease: DmLease, report: Report) -> None:
    chat, now = context.chat, context.now
    dm = chat.dms[lease.user]
    if report.result is CallResult.DONE:
        dm.showing, dm.failures, dm.refusals = lease.cards, 0, 0
        if not lease.message:
            dm.message, dm.sent_at, dm.owed = report.message, now, False
    elif report.result is CallResult.FLOOD:
        dm.not_before = now + report.wait
    elif report.result is CallResult.GONE:
        dm.message, dm.showing, dm.recheck_at, dm.owed = 0, (), 0, bool(lease.cards)
    elif report.result is CallResult.BARRED or _gives_up(dm, report, now):
        if dm.showing == () and not lease.cards:
            del chat.dms[lease.user]
        else:
            dm.barred, dm.showing, dm.failures, dm.recheck_at = True, None, 0, 0
        if context.match.seat_of(lease.user) and lease.user not in chat.without_dm:
            chat.without_dm.append(lease.user)
    elif report.result is CallResult.UNKNOWN and lease.message:
        dm.showing = None
        # Only a late edit that shows a card can do harm.
        dm.recheck_at = now + _RECHECK_AFTER if lease.cards else dm.recheck_at


def _verdicts(chat: Chat, lease: VerdictsLease, report: Report, now: int) -> None:
    tried, chat.verdicts = chat.verdicts[: lease.count], chat.verdicts[lease.count :]
    if report.result is not CallResult.DONE:
        chat.verdicts += [verdict for verdict in tried if now < verdict.at + _VERDICT_LASTS]
        chat.verdicts_from = now + _VERDICT_RETRY


def _cleanup(chat: Chat, lease: CleanupLease, report: Report) -> None:
    board = chat.board
    if report.result in (CallResult.UNKNOWN, CallResult.FAILED, CallResult.DOWN) and board.failures < 3:
        board.failures += 1
    elif report.result is not CallResult.FLOOD:
        too_old = report.result is CallResult.BARRED and Cleanup(lease.message, keep=False) in chat.cleanups
        chat.cleanups = [each for each in chat.cleanups if each.message != lease.message]
        if too_old:
            chat.clean_up(lease.message, keep=True)


def _gives_up(message: Board | Dm, report: Report, now: int) -> bool:
    """Count a failure, and delay the next try. Returns whether to stop trying."""
    message.failures += 1
    message.refusals += report.result is CallResult.FAILED
    message.not_before = now + min(30_000, 250 << min(message.failures, 8))
    hopeless = message.refusals >= _MOST_REFUSALS or message.failures >= _MOST_FAILURES
    if hopeless:
        message.failures = message.refusals = 0
    return hopeless
