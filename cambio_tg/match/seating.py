"""Opening a lobby, and people coming and going."""

from cambio_tg.computer import Level
from cambio_tg.game import MAX_PLAYERS

from . import house_changes, lesson
from .answers import Answer, Code
from .changes import ComputersChanged, Forgotten, LobbyOpened, Renamed, SeatChanged
from .context import Context
from .counting import end_play
from .dealing import deal
from .ids import MOST_BADGES, NOBODY, Badge, User
from .race import drop_claims
from .result import result
from .seats import News, Person, Seat, Standing
from .state import Lobby, Match, Stage

_COMPUTER_NAMES = ("Chip", "Pixel", "Bolt", "Nano", "Echo", "Gizmo", "Byte", "Dot", "Zip")
_OUTLIVES_A_MATCH = {"version", "last_review", "shown", "presence", "watched_until"}


def open_lobby(context: Context, lobby: Lobby) -> Answer:
    match = context.match
    seat = match.seat_of(lobby.opener.user) if lobby.opener else None
    if seat and seat.attentive and match.is_to_move(seat) and len(match.people) > 1:
        # The opener caused the standstill by not moving. Like any stop without consent, that is leaving.
        leave(context, seat)
    if match.running:
        abandon(context)
    if match.result_unshown:
        match.next_lobby = lobby
        return Answer(Code.LOBBY_FOLLOWS)
    last = match.present if lobby.rematch else []
    dealer = match.order[match.deal.dealer] if lobby.rematch and match.deal else None
    other_rules = lobby.rematch and lobby.house != match.house
    context.tell(LobbyOpened(after=match.stage))
    fresh = Match(id=lobby.id or context.token(), stage=Stage.LOBBY, house=lobby.house)
    fresh.private, fresh.counts_wait = lobby.private, lobby.counts_wait
    for name in set(Match.__struct_fields__) - _OUTLIVES_A_MATCH:
        setattr(match, name, getattr(fresh, name))
    match.seats = [Seat(old.badge, old.name, old.user, old.level) for old in last if not old.asleep]
    match.missing = [Person(old.user, old.name) for old in last if old.asleep and old.user]
    match.last_dealer = dealer
    match.own_house = lobby.house if lobby.own_house else None
    if other_rules:
        house_changes.announce(context)
    answer = join(context, lobby.opener) if lobby.opener else Answer(Code.LOBBY_FOLLOWS)
    if lobby.opener and match.seat_of(lobby.opener.user):
        match.opener, answer = lobby.opener.user, Answer(Code.LOBBY_OPENED, answer.badge)
    else:
        match.opener = next((seat.user for seat in match.seats if seat.user), NOBODY)
    if lobby.private and len(match.seats) < 2:
        add_computer(context)
    context.wind_clock(0)
    return answer


def start_lesson(context: Context, pupil: Person) -> Answer:
    if context.match.running:
        # The pupil has agreed to stop it, and in a private chat there is nobody else to ask.
        close(context, Stage.STOPPED)
    open_lobby(context, Lobby(lesson.HOUSE, pupil, private=True))
    context.match.lesson_step = 0
    deal(context)
    return Answer(Code.DEALING)


def join(context: Context, person: Person) -> Answer:
    match = context.match
    if person.user in match.removed:
        return Answer(Code.WAS_REMOVED)
    rename(context, person)
    seat = match.seat_of(person.user)
    if seat is not None and not seat.left:
        return Answer(Code.ALREADY_SEATED, seat.badge)
    if match.asleep_to(person.user):
        return Answer(Code.ALL_ASLEEP)
    badge = seat.badge if seat else _free_badge(match)
    if badge is None or len(match.present) >= MAX_PLAYERS:
        return Answer(Code.TABLE_FULL)
    match.opener = match.opener or person.user
    if seat is not None:
        seat.standing = Standing.AWAKE
        context.tell(SeatChanged(News.BACK, badge))
        return Answer(Code.WELCOME_BACK, badge)
    seat = Seat(badge, person.name, person.user, total=match.missed_deals_cost)
    match.seats.append(seat)
    match.missing = [each for each in match.missing if each.user != person.user]
    context.tell(SeatChanged(News.JOINED, badge))
    if match.stage is Stage.LOBBY:
        return Answer(Code.JOINED, badge)
    return Answer(Code.JOINED_NEXT_DEAL if match.plays_next_deal(seat) else Code.JOINED_REMATCH, badge)


def rename(context: Context, person: Person) -> None:
    seat = context.match.seat_of(person.user)
    if seat is not None and seat.name != person.name:
        seat.name = person.name
        context.tell(Renamed())


def add_computer(context: Context) -> Answer:
    match = context.match
    badge = _free_badge(match)
    if badge is None or len(match.present) >= MAX_PLAYERS:
        return Answer(Code.TABLE_FULL)
    taken = {seat.name for seat in match.seats if seat.level}
    name = next(name for name in _COMPUTER_NAMES if name not in taken)
    match.seats.append(Seat(badge, name, level=Level.MEDIUM))
    context.tell(ComputersChanged())
    return Answer(Code.COMPUTER_SEATED, badge)


def set_level(context: Context, badge: Badge, level: Level) -> Answer:
    seat = next((seat for seat in context.match.seats if seat.badge == badge and seat.level), None)
    if seat is None:
        return Answer(Code.ALREADY_GONE)
    seat.level = level
    context.tell(ComputersChanged())
    return Answer(Code.LEVEL_SET, badge, level=level)


def leave(context: Context, seat: Seat, standing: Standing = Standing.LEFT) -> None:
    """A seat that was ever dealt in is kept. Its turns play themselves, and its total waits for a return."""
    match = context.match
    note_playing(match, seat)
    seat.standing, seat.left_at = standing, match.version + 1
    seat.would_stop, seat.would_remove = False, []
    match.looks.pop(seat.badge, None)
    match.presence.pop(seat.user, None)
    if not match.dealt_in(seat):
        match.seats.remove(seat)
    people = match.people if match.running else [each for each in match.seats if each.level is None]
    if seat.user == match.opener:
        match.opener = people[0].user if people else NOBODY
    if not people:
        close(context, Stage.DESERTED)
    elif match.stage is Stage.COUNT and match.last_deal:
        # The match ends early. Someone who slept through this deal but is awake now must not lose by that.
        for each in people:
            if each.attentive:
                each.last_played = match.deal_number
        end_play(context, Stage.OVER)
    else:
        context.tell(SeatChanged(News.REMOVED if seat.removed else News.LEFT, seat.badge))


def note_playing(match: Match, seat: Seat) -> None:
    """Note that this person took part in the current deal, which they must do in the last one to win."""
    if match.stage is Stage.DEAL and seat.badge in match.order and not seat.asleep:
        seat.last_played = match.deal_number


def remove(context: Context, seat: Seat, by: list[Person]) -> None:
    """Removing oneself is leaving."""
    if by[0].user == seat.user:
        leave(context, seat)
        return
    seat.removed_by = [Person(each.user, each.name) for each in by]
    if seat.user:
        context.match.removed.append(seat.user)
    leave(context, seat, Standing.REMOVED)


def depart(context: Context, user: User, removed_by: Person | None = None) -> None:
    """They left the group, so they get no seat in a rematch either."""
    if seat := context.match.present_seat_of(user):
        if not context.match.active:
            seat.standing = Standing.ASLEEP
        elif removed_by:
            remove(context, seat, [removed_by])
        else:
            leave(context, seat)
    context.match.missing = [each for each in context.match.missing if each.user != user]


def forget(context: Context, user: User) -> None:
    match = context.match
    depart(context, user)
    if match.opener == user:
        match.opener = NOBODY
    if match.next_lobby and match.next_lobby.opener and match.next_lobby.opener.user == user:
        match.next_lobby = None
    if seat := match.seat_of(user):
        seat.user, seat.name, seat.rating = NOBODY, "", None
    for seat in match.seats:
        seat.removed_by = [Person(NOBODY, "") if each.user == user else each for each in seat.removed_by]
    if match.stopped_by and match.stopped_by.user == user:
        match.stopped_by = None
    match.presence.pop(user, None)
    for users in (match.removed, match.race.seen_live if match.race else []):
        users[:] = [each for each in users if each != user]
    context.tell(Forgotten(user))


def abandon(context: Context) -> None:
    """End the match early. It is recorded as it stands, if it has a result."""
    close(context, Stage.ABANDONED if result(context.match).recorded else Stage.STOPPED)


def close(context: Context, stage: Stage) -> None:
    drop_claims(context)
    context.match.deal, context.match.log = None, []
    end_play(context, stage)


def _free_badge(match: Match) -> Badge | None:
    taken = {seat.badge for seat in match.seats}
    return next((Badge(badge) for badge in range(MOST_BADGES) if badge not in taken), None)
