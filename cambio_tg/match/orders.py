"""Stopping a match, and taking a player out of it."""

from . import inputs, seating
from .answers import Answer, Code
from .changes import Proposed
from .consent import Stopping, may_remove_alone, removers, stopping, yet_to_agree
from .context import Context
from .inputs import Unless
from .seats import Person
from .state import Stage


def take_order(context: Context, order: inputs.Stop | inputs.Remove) -> Answer:
    if not context.match.active:
        return Answer(Code.MATCH_OVER)
    return _stop(context, order) if isinstance(order, inputs.Stop) else _remove(context, order)


def stop_match(context: Context, by: Person | None = None, *, on_record: bool = True) -> Answer:
    match = context.match
    match.stopped_by = by and Person(by.user, by.name)
    if on_record:
        seating.abandon(context)
    else:
        seating.close(context, Stage.STOPPED)
    return Answer(Code.STOPPED)


def _stop(context: Context, order: inputs.Stop) -> Answer:
    match, user = context.match, order.person.user
    outcome, seat = stopping(match, user, admin=order.admin), match.present_seat_of(user)
    if outcome is Stopping.REFUSED:
        return Answer(Code.NOT_ALLOWED)
    # Anyone can tap "Only if all agree". It is only a vote, even from an admin or the opener.
    if order.unless is Unless.WAIT:
        if seat is None or not match.dealt_in(seat):
            return Answer(Code.NOT_SEATED if seat is None else Code.NOT_ALLOWED)
        if awaited := len(yet_to_agree(match, seat)):
            if not seat.would_stop:
                seat.would_stop = True
                context.tell(Proposed())
            return Answer(Code.PROPOSED, awaited=awaited)
    if outcome is not Stopping.LEAVES or seat is None:
        # No name is shown for an admin with no seat, who may be anonymous, or for the last to agree.
        alone = seat and not any(each.would_stop for each in match.people if each is not seat)
        return stop_match(context, order.person if alone else None, on_record=outcome is Stopping.ABANDONS)
    if order.unless is Unless.LEAVE:
        seating.leave(context, seat)
        return Answer(Code.LEFT)
    return Answer(Code.ASK_AGAIN)


def _remove(context: Context, order: inputs.Remove) -> Answer:
    match, person = context.match, order.person
    target = next(
        (each for each in match.present if (each.badge, each.user) == (order.badge, order.user)), None
    )
    if target is None:
        return Answer(Code.ALREADY_GONE)
    if may_remove_alone(match, person.user, target, admin=order.admin):
        seating.remove(context, target, by=[person])
        return Answer(Code.REMOVED, target.badge)
    voters, seat = removers(match, target), match.seat_of(person.user)
    if seat is None or seat not in voters:
        return Answer(Code.NOT_ALLOWED)
    new = target.badge not in seat.would_remove
    if new:
        seat.would_remove.append(target.badge)
    if awaited := sum(target.badge not in each.would_remove for each in voters):
        if new:
            context.tell(Proposed())
        return Answer(Code.PROPOSED, awaited=awaited)
    seating.remove(context, target, by=[Person(each.user, each.name) for each in voters])
    return Answer(Code.REMOVED, target.badge)
