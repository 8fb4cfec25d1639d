"""Where each signal goes."""

from cambio_tg.match import inputs
from cambio_tg.match.answers import OK, Answer
from cambio_tg.match.state import Stage

from . import reports, reposts, signals
from .codes import ChatCode
from .context import TableContext
from .delivery import DmLease, VerdictsLease
from .follow import owe_dm
from .stored import PROMPTLY, Board, Chat, Menu
from .taps import take_tap

_SECOND_STOP_WITHIN = 60_000
# A menu that is left open hides the table from everyone.
_MENU_LASTS = 60_000


def dispatch(context: TableContext, given: inputs.Input | signals.Signal) -> Answer:
    chat, match = context.chat, context.match
    match given:
        case signals.Tap():
            return take_tap(context, given)
        case signals.Reported():
            for lease, report in given.reports:
                reports.take_report(context, lease, report)
        case inputs.Input():
            return context.apply(given)
        case signals.Renew(lease_id):
            reports.renew(context, lease_id)
        case signals.Chatter(message) if match.active:
            reposts.hear_chatter(chat.board, context.id, message)
        case signals.Summon(user):
            playing = match.present_seat_of(user) is not None
            if reposts.summon(chat.board, match, context.id, context.now, playing=playing):
                return Answer(ChatCode.SEE_BELOW)
        case signals.AnonymousStop(update) if match.active:
            return _stop_anonymously(context, update)
        case signals.DmReach():
            _dm_reach(context, given)
        case signals.Relabel(title, language):
            if match.active and language not in ("", chat.language):
                chat.board.outdate(context.now + PROMPTLY, always=True)
            chat.title, chat.language = title or chat.title, language or chat.language
        case signals.ShowMenu(page):
            _show_menu(chat, page, context.now)
        case signals.MovedIn(lobby):
            _move_in(context, lobby)
        case signals.InheritDms(dms):
            for user, dm in dms.items():
                if chat.dms.setdefault(user, dm) is not dm and match.seat_of(user) is None:
                    chat.dms[user].showing = None
    return OK


def _show_menu(chat: Chat, page: str | None, now: int) -> None:
    if page is not None or chat.menu is not None:
        chat.board.hold_still(now)
    chat.menu = None if page is None else Menu(page, now + _MENU_LASTS)
    chat.board.outdate(now + PROMPTLY)


def _stop_anonymously(context: TableContext, update: int | str) -> Answer:
    asked = context.chat.stop_asked
    if asked is None or context.now > asked[1] + _SECOND_STOP_WITHIN:
        context.chat.stop_asked = update, context.now
    elif asked[0] != update:
        return context.apply(inputs.Close())
    return OK


def _dm_reach(context: TableContext, reach: signals.DmReach) -> None:
    chat, match, user = context.chat, context.match, reach.user
    if not reach.reachable:
        chat.without_dm = [*(each for each in chat.without_dm if each != user and match.seat_of(each)), user]
        return
    if user in chat.dms:
        # They have written to the bot, so the DM is no longer at the bottom. The next deal sends a new one.
        chat.dms[user].barred, chat.dms[user].sent_at = False, 0
    if user in chat.without_dm:
        chat.without_dm.remove(user)
        seat = match.present_seat_of(user)
        if match.stage is Stage.DEAL and seat and seat.badge in match.order:
            owe_dm(chat, user, context.id, context.now)


def _move_in(context: TableContext, lobby: int) -> None:
    """A message's id means nothing in the supergroup, so the board starts afresh."""
    chat, old = context.chat, context.chat.board
    context.apply(inputs.Reachable())
    chat.board, chat.cleanups = Board(edition=old.edition, shown=old.shown), []
    chat.leases = [lease for lease in chat.leases if isinstance(lease, DmLease | VerdictsLease)]
    chat.clean_up(lobby)
    if context.match.active or old.behind:
        chat.board.outdate(context.now, loud=True, pressing=True)
        context.apply(inputs.NotShown())
