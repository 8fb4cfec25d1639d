"""The end of a deal, and of a match."""

from cambio_tg.game import call_held, scores

from .changes import Context, Ended
from .state import Public, Seat, Stage


def count(context: Context) -> None:
    match = context.match
    deal = match.dealt
    results = scores(deal)
    highest = max(score.total for score in results)
    match.missed_deals_cost += highest
    for seat in match.seats:
        seat.total += 0 if seat.badge in match.order else highest
    for position, score in enumerate(results):
        seat = match.seat_at(position)
        seat.total += score.total
        seat.tally.deals += 1
        seat.tally.points += score.total
        seat.tally.went_out += not score.cards
        if position == deal.caller:
            seat.tally.calls += 1
            seat.tally.calls_held += call_held(deal)
    last = match.last_deal or len(match.present) < 2
    end_play(context, Stage.OVER if last else Stage.COUNT)


def end_play(context: Context, stage: Stage) -> None:
    match = context.match
    context.tell(Ended(stage, after=match.stage))
    match.stage, match.race, match.waiting_call = stage, None, None
    match.reflexes, match.looks, match.memories = [], {}, {}
    match.on_break = match.on_break if stage is Stage.COUNT else None
    for seat in match.seats:
        seat.ready = False
    context.wind_clock()


def standings(match: Public) -> list[Seat]:
    """Everyone who was ever dealt in, best first."""
    dealt_in = (seat for seat in match.seats if seat.tally.deals)
    return sorted(dealt_in, key=lambda seat: (seat.total, not may_win(match, seat)))


def may_win(match: Public, seat: Seat) -> bool:
    """Removing a player from the last deal does not take them out of the ranking."""
    return seat.badge in match.order and (not seat.left or seat.removed)


def winners(match: Public) -> list[Seat]:
    ranked = [seat for seat in standings(match) if may_win(match, seat)]
    return [seat for seat in ranked if seat.total == ranked[0].total]
