"""What each change of the match does to the chat: the board, the story, DMs and owed answers."""

from cambio_tg import game
from cambio_tg.match import changes
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.ids import NOBODY, User
from cambio_tg.match.result import standings
from cambio_tg.match.seats import News
from cambio_tg.match.state import Match, Stage
from cambio_tg.table_id import TableId

from . import reposts, story
from .stored import AT_ONCE, MINOR, ONLY_MESSAGE, PROMPTLY, Chat, Dm, OwedVerdict

# A player's DM is reused for this long. After that it may be far up their chat, so a new one is sent.
_DM_SERVES_FOR = 6 * 3_600_000
# One edit of the lobby should show several choices, since their menu takes calls too.
_MORE_CHOICES_FOLLOW = 10_000
# How long the board may wait, after a change that does nothing else to the chat.
_PATIENCE: dict[type, int] = {
    changes.LessonAdvanced: AT_ONCE,
    changes.CallWaits: PROMPTLY,
    changes.ClockChanged: PROMPTLY,
    changes.ComputersChanged: PROMPTLY,
    changes.HouseChanged: _MORE_CHOICES_FOLLOW,
    changes.Proposed: PROMPTLY,
    changes.Readied: PROMPTLY,
    changes.Renamed: MINOR,
}


def follow(chat: Chat, change: changes.Change, match: Match, table: TableId, now: int) -> None:
    """`match` is in its state after the whole input, so it may include changes that come after this one."""
    board = chat.board
    match change:
        case changes.Played():
            _played(chat, change, match, table, now)
        case changes.Judged():
            _judged(chat, change, match, now)
        case changes.LobbyOpened(after):
            # What the last match still owes Telegram, such as clearing a DM, stays owed.
            _new_board(chat, match, table, after, now)
            chat.stop_asked, board.busy = None, False
            chat.without_dm = [user for user in chat.without_dm if match.seat_of(user)]
        case changes.Dealt(after):
            _new_board(chat, match, table, after, now)
            for seat in match.present:
                owe_dm(chat, seat.user, table, now)
        case changes.Ended():
            _ended(chat, change, match, table, now)
        case changes.SeatChanged() if match.stage is Stage.DEAL and match.in_play:
            # Even a quiet board shows who has left. Play does not edit it, so the news needs its own edit.
            board.outdate(now + (PROMPTLY if board.quiet else MINOR), always=change.news is not News.ASLEEP)
            story.add_news(chat, change)
        case changes.SeatChanged():
            board.outdate(now + PROMPTLY)
        case changes.PowerCut(user):
            chat.power_cut = user
        case changes.Forgotten(user):
            _forget(chat, user)
        case changes.Reminded() if not board.quiet:
            # The board is posted again, because a mention that is added by an edit notifies nobody.
            board.outdate(now, anew=table.can_post, loud=True, pressing=True)
            if not table.can_post and match.mover is not None:
                chat.remind = match.seat_at(match.mover).user
        case changes.Readied() if match.all_live:
            pass  # they all see it at the live table
        case changes.Resumed():
            board.failures = board.not_before = 0
            board.outdate(now, anew=match.active and table.can_post, pressing=True, always=True)
        case _ if type(change) in _PATIENCE and match.active:
            board.outdate(now + _PATIENCE[type(change)])


def owe_dm(chat: Chat, user: User, table: TableId, now: int) -> None:
    # In a private chat a DM would only push the board up, and the popups are just as private.
    if user and user not in chat.without_dm and not table.private:
        dm = chat.dms.setdefault(user, Dm())
        dm.owed = not dm.message or now >= dm.sent_at + _DM_SERVES_FOR


def _new_board(chat: Chat, match: Match, table: TableId, after: Stage, now: int) -> None:
    """A lobby is deleted. A count stays, and loses its buttons if anybody is in the chat to tap them."""
    board, keep = chat.board, after is not Stage.LOBBY
    if table.can_post:
        if not (keep and match.all_live):
            chat.clean_up(board.message, keep=keep)
        board.retire()
    else:
        board.message = ONLY_MESSAGE
    chat.story, chat.extra_rows, chat.menu = [], [], None
    board.outdate(now, loud=not match.all_live, pressing=True, always=True)


def _played(chat: Chat, played: changes.Played, match: Match, table: TableId, now: int) -> None:
    kinds = {type(event) for event in played.events}
    if played.turn_passed or kinds & {game.Discarded, game.Slapped, game.Gave}:
        chat.board.outdate(now, pressing=True)
    elif kinds - {game.Drew}:
        chat.board.outdate(now + (PROMPTLY if kinds & {game.Missed, game.Called} else MINOR))
    story.add_events(chat, played)
    if game.Missed in kinds and match.deal:
        chat.extra_rows = chat.card_rows([hand.slots for hand in match.deal.hands])
    if kinds & {game.Drew, game.Took}:
        chat.drew_at, chat.power_cut = now, NOBODY
        reposts.after_draw(chat.board, match, table, now)
    elif game.Discarded in kinds:
        reposts.before_race(chat.board)


def _judged(chat: Chat, judged: changes.Judged, match: Match, now: int) -> None:
    # The lesson asks for one particular gift, so its answer must not offer the choice.
    in_lesson = match.lesson_step is not None and judged.answer.code == Code.WON_GIVE
    answer = Answer(Code.WON) if in_lesson else judged.answer
    chat.verdicts += [OwedVerdict(query, answer, now) for query in chat.slap_queries.pop(judged.user, ())]
    for tap in chat.recent_taps:
        if tap.user == judged.user and tap.answer.code == Code.PENDING:
            tap.answer = answer


def _ended(chat: Chat, ended: changes.Ended, match: Match, table: TableId, now: int) -> None:
    board = chat.board
    counted = ended.stage in (Stage.COUNT, Stage.OVER)
    if ended.after is Stage.COUNT and not counted and table.can_post:
        chat.clean_up(board.message, keep=True)
        board.retire()
    if ended.after is Stage.DEAL or not counted:
        # The count tells what the board had no time to show.
        chat.story = [line for line in chat.story if counted and line.edition > board.shown]
    chat.confirming, chat.power_cut, chat.menu = {}, NOBODY, None
    replaced = ended.stage in (Stage.OVER, Stage.ABANDONED) and not table.can_post
    chat.last_totals = [(seat.badge, seat.total) for seat in standings(match)] if replaced else []
    # In a busy chat the result is posted anew, or nobody would see it.
    board.outdate(now, anew=board.buried or (board.busy and not table.private), pressing=True, always=True)


def _forget(chat: Chat, user: User) -> None:
    chat.recent_taps = [tap for tap in chat.recent_taps if tap.user != user]
    chat.without_dm = [each for each in chat.without_dm if each != user]
    chat.power_cut = NOBODY if chat.power_cut == user else chat.power_cut
    chat.remind = NOBODY if chat.remind == user else chat.remind
    chat.confirming.pop(user, None)
    chat.slap_queries.pop(user, None)
    if user in chat.dms and chat.dms[user].barred:
        del chat.dms[user]
