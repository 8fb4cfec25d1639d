"""What each change of the match does to the chat: the board, the story, DMs and owed answers."""

from cambio_tg import game
from cambio_tg.match import changes
from cambio_tg.match.answers import Code
from cambio_tg.match.ids import User
from cambio_tg.match.state import Match, Stage
from cambio_tg.table_id import TableId

from . import reposts, story
from .budget import Urgency
from .stored import Chat, Dm, Verdict


def follow(chat: Chat, change: changes.Change, match: Match, table: TableId, now: int) -> None:
    """`match` is as the whole input left it, which can be some changes later."""
    board = chat.board
    match change:
        case changes.Played():
            _played(chat, change, match, table, now)
        case changes.Judged():
            _judged(chat, change, match, now)
        case changes.LobbyOpened(after):
            # What the last match still owes Telegram, such as clearing a DM, stays owed.
            chat.retire_board(keep=after is not Stage.LOBBY)
            chat.story, chat.stop_asked, board.busy = [], None, False
            chat.without_dm = [user for user in chat.without_dm if match.seat_of(user)]
            board.outdate(Urgency.NOW, loud=True)
        case changes.Dealt(after):
            chat.retire_board(keep=after is not Stage.LOBBY)
            chat.story = []
            for seat in match.present:
                owe_dm(chat, seat.user, table)
            board.outdate(Urgency.NOW, loud=True)
        case changes.Ended():
            _ended(chat, change, table)
        case changes.SeatChanged():
            board.outdate(Urgency.LATER if match.stage is Stage.DEAL else Urgency.SOON)
            if match.stage is Stage.DEAL:
                story.add_news(chat, change)
        case changes.Forgotten(user):
            _forget(chat, user)
        case changes.Reminded():
            # A mention that an edit adds notifies nobody.
            board.outdate(Urgency.SOON, anew=True, loud=True)
        case changes.Resumed():
            board.failures = board.not_before = 0
            board.outdate(Urgency.NOW, anew=match.active)
        case changes.LessonAdvanced():
            board.outdate(Urgency.NOW)
        case changes.ComputersChanged():
            board.outdate(Urgency.SOON)
        case changes.Readied() | changes.HouseChanged():
            board.outdate(Urgency.LATER)


def owe_dm(chat: Chat, user: User, table: TableId) -> None:
    # In a private chat a DM would only push the board up, and the popups are just as private.
    if user and user not in chat.without_dm and not table.private:
        chat.dms.setdefault(user, Dm()).owed = True


def _played(chat: Chat, played: changes.Played, match: Match, table: TableId, now: int) -> None:
    urgency = _urgency(played)
    if urgency is not None:
        chat.board.outdate(urgency)
    story.add_events(chat, played)
    for event in played.events:
        if isinstance(event, game.Drew | game.Took):
            chat.drew_at = now
            reposts.after_draw(chat.board, match, table)
        elif isinstance(event, game.Discarded):
            reposts.before_race(chat.board)


def _urgency(played: changes.Played) -> Urgency | None:
    kinds = {type(event) for event in played.events}
    if played.turn_passed or game.Discarded in kinds:
        return Urgency.NOW
    gift_owed = any(isinstance(e, game.Slapped) and e.place.seat != e.seat for e in played.events)
    if gift_owed or kinds & {game.Called, game.Gave, game.WentOut}:
        return Urgency.SOON
    return Urgency.LATER if kinds - {game.Drew} else None


def _judged(chat: Chat, judged: changes.Judged, match: Match, now: int) -> None:
    seat = match.seat_of(judged.user)
    language = seat.language if seat else None
    for query in chat.slap_queries.pop(judged.user, ()):
        chat.verdicts.append(Verdict(query, language, judged.answer, now))
    for tap in chat.recent_taps:
        if tap.user == judged.user and tap.answer.code == Code.PENDING:
            tap.answer = judged.answer


def _ended(chat: Chat, ended: changes.Ended, table: TableId) -> None:
    board = chat.board
    counted = ended.stage in (Stage.COUNT, Stage.OVER)
    if ended.after is Stage.COUNT and not counted:
        chat.retire_board(keep=True)
    if ended.after is Stage.DEAL or not counted:
        # The count tells what the board had no time to show.
        chat.story = [line for line in chat.story if counted and line.edition > board.shown]
    chat.confirming = {}
    # In a busy chat the result is posted anew, or nobody would see it.
    board.outdate(Urgency.NOW, anew=board.buried or (board.busy and not table.private))


def _forget(chat: Chat, user: User) -> None:
    chat.recent_taps = [tap for tap in chat.recent_taps if tap.user != user]
    chat.without_dm = [each for each in chat.without_dm if each != user]
    chat.confirming.pop(user, None)
    # A slap of theirs that waits for its verdict is no longer theirs.
    chat.slap_queries.pop(user, None)
    if user in chat.dms and chat.dms[user].barred:
        del chat.dms[user]
