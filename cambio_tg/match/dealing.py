"""Starting a deal."""

from cambio_tg.game import OpeningLook, new_deal

from . import lesson
from .actions import perform
from .changes import Context, Dealt
from .ids import Badge
from .state import Stage

# The slots of all hands together. No front end has room for more.
MOST_SLOTS = 91


def deal(context: Context) -> None:
    match = context.match
    players, dealer = match.present, _next_dealer(context)
    for seat in players:
        seat.ready, seat.turns, seat.took_break = False, 0, False

    context.tell(Dealt(after=match.stage))
    match.stage, match.deal_number = Stage.DEAL, match.deal_number + 1
    match.verdict, match.log, match.missing = None, [], []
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


def _next_dealer(context: Context) -> Badge:
    match = context.match
    if match.deal is None and match.last_dealer is None:
        return context.rng.choice(match.present).badge
    badges = [seat.badge for seat in match.seats]
    last = match.order[match.deal.dealer] if match.deal else match.last_dealer
    after = badges.index(last) + 1 if last in badges else 0
    return next(seat.badge for seat in match.seats[after:] + match.seats[:after] if not seat.left)
