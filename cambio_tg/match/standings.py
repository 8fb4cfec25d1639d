"""The end of a deal, and of a match."""

from cambio_tg.game import call_held, scores

from .changes import Context, Ended
from .state import Public, Seat, Stage


def count(context: Context) -> None:
    match = context.match
    deal = match.dealt
    for position, score in enumerate(scores(deal)):
        seat = match.seat_at(position)
        seat.total += score.total
        seat.tally.deals += 1
        seat.tally.points += score.total
        seat.tally.went_out += not score.cards
        if position == deal.caller:
            seat.tally.calls += 1
            seat.tally.calls_held += call_held(deal)
    last = match.deal_number >= match.house.deals or len(match.present) < 2
    end_play(context, Stage.OVER if last else Stage.COUNT)


def end_play(context: Context, stage: Stage) -> None:
    match = context.match
    context.tell(Ended(stage, after=match.stage))
    match.stage, match.race, match.waiting_call = stage, None, None
    match.reflexes, match.looks, match.memories = [], {}, {}
    for seat in match.seats:
        seat.ready = False
    context.wind_clock()


def standings(match: Public) -> list[Seat]:
    """Those who were dealt in, best first, and those who left last."""
    return sorted(
        (seat for seat in match.seats if seat.tally.deals), key=lambda seat: (seat.left, seat.total)
    )


def winners(match: Public) -> list[Seat]:
    ranked = [seat for seat in standings(match) if not seat.left]
    return [seat for seat in ranked if seat.total == ranked[0].total]
