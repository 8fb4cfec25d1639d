"""The only way to change a match."""

from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from . import clocks, inputs, presence, seating
from .answers import OK, Answer, Code
from .changes import Change, Context, HouseChanged, Rated
from .house import House
from .ids import User
from .requests import resume, take_request
from .state import Match, Stage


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
        answer = take_request(context, given)
    elif isinstance(given, inputs.Order):
        answer = _order(context, given)
    else:
        answer = _from_outside(context, given)
    return Applied(answer, context.changes)


def _order(context: Context, order: inputs.Order) -> Answer:
    match, user = context.match, order.person.user
    if not match.active:
        return Answer(Code.MATCH_OVER)
    if not isinstance(order, inputs.Remove):
        return _stop(context, user) if order.admin or match.may_stop(user) else Answer(Code.NOT_ALLOWED)
    named = order.badge, order.user
    seat = next((each for each in match.present if (each.badge, each.user) == named), None)
    if seat is None:
        return Answer(Code.ALREADY_GONE)
    # Whoever may seat a computer may also send it away.
    tidying = seat.level is not None and match.stage is Stage.LOBBY and match.seat_of(user)
    if not (order.admin or user == match.opener or tidying):
        return Answer(Code.NOT_ALLOWED)
    seating.remove(context, seat, by=order.person)
    return Answer(Code.REMOVED, seat.badge)


def _stop(context: Context, by: User | None = None) -> Answer:
    if by and (seat := context.match.seat_of(by)):
        seat.stopped_the_table = True
    seating.close(context, Stage.STOPPED)
    return Answer(Code.STOPPED)


def _from_outside(context: Context, given: inputs.Input) -> Answer:
    match = context.match
    match given:
        case inputs.Tick():
            clocks.tick(context)
        case inputs.Shown(version, at):
            presence.show(context, version, at)
        case inputs.HoldDraws(until):
            match.draws_held_until = max(match.draws_held_until, until)
        case inputs.Present(user, allowance):
            presence.arrive(context, user, allowance)
        case inputs.Away(user):
            presence.go_away(context, user)
        case inputs.Watch():
            match.watched_until = context.now + presence.WATCH_LASTS
        case inputs.NotShown() if match.running and not match.all_live:
            match.clock.version, match.clock.since = match.version, None
        case inputs.Outage() if match.in_play:
            clocks.restart(context)
        case inputs.Unreachable():
            match.unreachable = True
        case inputs.Reachable() if match.unreachable:
            resume(context)
        case inputs.Open(lobby):
            return seating.open_lobby(context, lobby)
        case inputs.StartLesson(pupil):
            return seating.start_lesson(context, pupil)
        case inputs.Close() if match.active:
            return _stop(context)
        case inputs.SetHouse(house) if match.active and match.lesson_step is None:
            _set_house(context, house)
        case inputs.Rename(person):
            seating.rename(context, person)
        case inputs.Depart(user, removed):
            seating.depart(context, user, removed=removed)
        case inputs.Forget(user):
            seating.forget(context, user)
        case inputs.Rate(ratings) if match.stage is Stage.OVER:
            for seat in match.seats:
                seat.rating, seat.rating_change = ratings.get(seat.user, (None, 0))
            context.tell(Rated())
    return OK


def _set_house(context: Context, house: House) -> None:
    """Clocks change at once, and rules wait for the next match."""
    match, before = context.match, context.match.house
    clocks_only = replace(before, turn_seconds=house.turn_seconds, slap_seconds=house.slap_seconds)
    match.house = clocks_only if match.running else house
    if match.running and match.house.turn_seconds != before.turn_seconds:
        clocks.restart(context)
    elif match.house != before:
        context.tell(HouseChanged())
