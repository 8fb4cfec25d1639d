"""Starting a deal."""

from cambio_tg.game import OpeningLook, new_deal

from . import lesson
from .actions import perform
from .changes import Context, Dealt
from .ids import Badge
from .state import Match, Stage

# The slots of all hands together. No front end has room for more.
MOST_SLOTS = 91


def deal(context: Context) -> None:
    match = context.match
    players, dealer = match.present, _next_dealer(match)
    highest = max((seat.total for seat in players if seat.tally.deals), default=0)
    for seat in players:
        seat.ready = False
        if not seat.tally.deals:
            seat.total = highest

    context.tell(Dealt(after=match.stage))
    match.stage, match.deal_number = Stage.DEAL, match.deal_number + 1
    match.order = [seat.badge for seat in players]
    if match.lesson_step is None:
        position = match.order.index(dealer)
        match.deal = new_deal(match.house.rules, len(players), context.rng, dealer=position, room=MOST_SLOTS)
    else:
        match.deal = lesson.DEAL
    context.wind_clock()
    for position, seat in enumerate(players):
        if seat.level is not None:
            perform(context, OpeningLook(position))


def _next_dealer(match: Match) -> Badge:
    """The last seat deals first, so that the first seat starts."""
    if match.deal is None:
        return match.present[-1].badge
    after = match.seats.index(match.seat_at(match.deal.dealer)) + 1
    return next(seat.badge for seat in match.seats[after:] + match.seats[:after] if not seat.left)
