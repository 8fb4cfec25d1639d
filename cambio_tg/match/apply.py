"""The only way to change a match: who may do what, and when."""

from random import Random
from typing import NamedTuple

from cambio_tg.game import Reason

from . import clocks, computers, inputs, seating
from .answers import OK, Answer, Code
from .changes import Change, Context, HouseChanged, News, Resumed, SeatChanged
from .dealing import deal
from .playing import play
from .state import Match, Seat, Stage


class Applied(NamedTuple):
    answer: Answer
    changes: list[Change]


def apply(match: Match, given: inputs.Input, now: int, rng: Random) -> Applied:
    """Changes `match` in place. Follow other inputs with a `Tick`, and tick again at `match.due`."""
    context = Context(match, now, rng)
    clocks.forgive_outage(context)
    if isinstance(given, inputs.Request | inputs.Order) and given.seen.match != match.id:
        answer = Answer(Code.MATCH_OVER)
    elif isinstance(given, inputs.Request):
        answer = _request(context, given)
    elif isinstance(given, inputs.Order):
        answer = _order(context, given)
    else:
        answer = _from_outside(context, given)
    return Applied(answer, context.changes)


def _request(context: Context, request: inputs.Request) -> Answer:
    match = context.match
    seat, slapping = match.present_seat_of(request.person.user), isinstance(request, inputs.Slap)
    if seat is not None:
        if match.unreachable and match.active and not isinstance(request, inputs.Leave):
            _resume(context)
            return Answer(Code.RESUMING)
        seat.language = request.person.language
        _wake(context, seat)
    if not match.active:
        return Answer(Code.TOO_SLOW if slapping and match.stage is Stage.OVER else Code.MATCH_OVER)
    # A Join from the lobby that crossed the first deal still means to play.
    if isinstance(request, inputs.Join) and request.seen.deal in (0, match.deal_number):
        return _join(context, request)
    if request.seen.deal != match.deal_number:
        if isinstance(request, inputs.Ready):
            return Answer(Code.ALREADY_DEALT)
        return Answer(Code.SLOW_OLD_RACE if slapping else Code.OLD_DEAL)
    if isinstance(request, inputs.Wake):
        return OK
    if seat is None:
        return Answer(Code.NOT_SEATED if isinstance(request, inputs.Leave) else Code.JOIN_FIRST)
    if not isinstance(request, inputs.Move):
        return _around_the_deal(context, request, seat)
    if match.stage is not Stage.DEAL:
        return Answer(Code.TOO_SLOW if slapping else Reason.DEAL_OVER)
    position = match.position_of(seat)
    return Answer(Code.WAIT_FOR_NEXT_DEAL) if position is None else play(context, request, seat, position)


def _join(context: Context, request: inputs.Join) -> Answer:
    match = context.match
    idle = match.all_asleep or match.stage is Stage.LOBBY
    answer = seating.join(context, request.person)
    back_to_move = answer.code == Code.WELCOME_BACK and _to_move(match, match.seat_with(answer.badge))
    if answer.code not in (Code.ALREADY_SEATED, Code.TABLE_FULL) and (idle or back_to_move):
        context.wind_clock(0)
    return answer


def _around_the_deal(context: Context, request: inputs.Request, seat: Seat) -> Answer:
    match = context.match
    if isinstance(request, inputs.Leave):
        if match.running and not request.sure:
            return Answer(Code.CONFIRM_LEAVE)
        seating.leave(context, seat)
        return Answer(Code.LEFT)
    if isinstance(request, inputs.Ready) and match.stage is Stage.COUNT:
        seat.ready = True
        awaited = sum(each.attentive and not each.ready for each in match.seats)
        return Answer(Code.READY if awaited else Code.DEALING, awaited=awaited)
    if match.stage is not Stage.LOBBY:
        return Answer(Code.ALREADY_DEALT)
    context.wind_clock(0)
    if isinstance(request, inputs.AddComputer):
        return seating.add_computer(context)
    if isinstance(request, inputs.SetLevel):
        return seating.set_level(context, request.badge, request.level)
    if len(match.seats) < 2:
        return Answer(Code.NEED_TWO)
    deal(context)
    return Answer(Code.DEALING)


def _order(context: Context, order: inputs.Order) -> Answer:
    match, user = context.match, order.person.user
    if not match.active:
        return Answer(Code.MATCH_OVER)
    allowed = order.admin or user == match.opener
    if not isinstance(order, inputs.Remove):
        if allowed:
            seating.close(context, Stage.STOPPED)
        return Answer(Code.STOPPED if allowed else Code.NOT_ALLOWED)
    seat = next(
        (each for each in match.present if (each.badge, each.user) == (order.badge, order.user)), None
    )
    if seat is None:
        return Answer(Code.ALREADY_GONE)
    # Whoever may seat a computer may also send it away.
    tidying = seat.level is not None and match.stage is Stage.LOBBY and match.seat_of(user)
    if not allowed and not tidying:
        return Answer(Code.NOT_ALLOWED)
    seating.leave(context, seat)
    return Answer(Code.REMOVED, seat.badge)


def _from_outside(context: Context, given: inputs.Input) -> Answer:
    match = context.match
    match given:
        case inputs.Tick():
            clocks.tick(context)
        case inputs.HoldDraws(until, computers_until):
            match.draws_held_until, match.computers_held_until = until, computers_until
        case inputs.Shown(version, at):
            _shown(context, version, at)
        case inputs.NotShown() if match.running:
            match.clock.version, match.clock.since = match.version, None
        case inputs.Unreachable():
            match.unreachable = True
        case inputs.Reachable() if match.unreachable:
            _resume(context)
        case inputs.Open(lobby):
            return seating.open_lobby(context, lobby)
        case inputs.StartLesson(pupil):
            return seating.start_lesson(context, pupil)
        case inputs.SetHouse(house) if match.stage is Stage.LOBBY and house != match.house:
            match.house = house
            context.tell(HouseChanged())
        case inputs.Depart(user):
            seating.depart(context, user)
        case inputs.Forget(user):
            seating.forget(context, user)
    return OK


def _shown(context: Context, version: int, at: int) -> None:
    match = context.match
    match.shown = max(match.shown, version)
    if match.clock.since is None and match.clock.version <= version:
        match.clock.since = at
    if match.race is not None and match.race.shown_at is None and match.race.version <= version:
        match.race.shown_at = at
        computers.see_discard(context)


def _resume(context: Context) -> None:
    context.match.unreachable = False
    context.tell(Resumed())
    context.wind_clock()


def _wake(context: Context, seat: Seat) -> None:
    match = context.match
    if seat.asleep and match.running:
        if match.all_asleep or _to_move(match, seat):
            context.wind_clock(match.clock.version)
        seat.asleep = False
        context.tell(SeatChanged(News.BACK, seat.badge))


def _to_move(match: Match, seat: Seat) -> bool:
    return match.mover is not None and match.order[match.mover] == seat.badge
