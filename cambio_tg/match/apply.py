"""The only way to change a match."""

from random import Random
from typing import NamedTuple

from . import clocks, house_changes, inputs, orders, presence, seating
from .answers import OK, Answer, Code
from .changes import Change, Rated
from .context import Context
from .ids import User
from .requests import resume, take_request
from .state import Match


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
    elif isinstance(given, inputs.Stop | inputs.Remove):
        answer = orders.take_order(context, given)
    else:
        answer = _from_outside(context, given)
    return Applied(answer, context.changes)


def _from_outside(context: Context, given: inputs.Input) -> Answer:
    match = context.match
    match given:
        case inputs.Tick():
            clocks.tick(context)
        case inputs.Shown(version, at):
            presence.show(context, version, at)
        case inputs.HoldDraws(until):
            match.draws_held_until = max(match.draws_held_until, until)
        case inputs.Present(user, allowance, socket):
            presence.arrive(context, user, allowance, socket)
        case inputs.Away(user, socket):
            presence.go_away(context, user, socket)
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
        case inputs.StartLesson(pupil, own_house):
            answer = seating.start_lesson(context, pupil)
            # The lesson ends by telling the rules of the pupil's next game.
            match.own_house = own_house
            return answer
        case inputs.Close() if match.active:
            return orders.stop_match(context)
        case inputs.SetHouse() if match.takes_house_rules:
            house_changes.set_house(context, given)
        case inputs.FollowChat():
            match.own_house = None
        case inputs.Rename(person):
            seating.rename(context, person)
        case inputs.Depart(user, removed_by):
            seating.depart(context, user, removed_by)
        case inputs.Forget(user):
            seating.forget(context, user)
        case inputs.Rate(ratings) if not match.active:
            _show_ratings(context, ratings)
    return OK


def _show_ratings(context: Context, ratings: dict[User, inputs.NewRating]) -> None:
    for seat in context.match.seats:
        if new := ratings.get(seat.user):
            seat.rating, seat.rating_change, seat.provisional = new.rating, new.change, new.provisional
    context.tell(Rated())
