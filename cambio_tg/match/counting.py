"""The end of a deal, and of a match."""

from cambio_tg.game import call_held, scores

from .changes import Ended
from .context import Context
from .recording import CountedDeal
from .result import result
from .state import Stage


def count(context: Context) -> None:
    match = context.match
    deal = match.dealt
    results = scores(deal)
    highest = max(score.total for score in results)
    match.missed_deals_cost += highest
    match.counts, match.counted_deals = True, match.deal_number
    for seat in match.seats:
        seat.total += 0 if seat.badge in match.order else highest
        seat.would_stop, seat.would_remove = False, []
    for position, score in enumerate(results):
        seat = match.seat_at(position)
        seat.total += score.total
        seat.tally.deals += 1
        seat.tally.points += score.total
        seat.tally.went_out += not score.cards
        if seat.attentive:
            seat.last_played = match.deal_number
        if position == deal.caller:
            seat.tally.calls += 1
            seat.tally.calls_held += call_held(deal)
        if match.house.halves and seat.total == match.house.target:
            seat.total //= 2
            match.halved.append(seat.badge)
    totals = {seat.badge: seat.total for seat in match.seats if seat.tally.deals}
    packed = match.recording.packed() if match.recording else b""
    counted = CountedDeal(match.deal_number, match.order, [each.total for each in results], totals, packed)
    match.last_review = (match.review, match.deal_number) if match.review else None
    end_play(context, Stage.OVER if match.last_deal else Stage.COUNT, counted)


def end_play(context: Context, stage: Stage, counted: CountedDeal | None = None) -> None:
    match = context.match
    after, match.stage = match.stage, stage
    context.tell(Ended(stage, after, None if stage is Stage.COUNT else result(match), match.review, counted))
    match.race = match.waiting_call = match.recording = None
    match.reflexes, match.looks, match.memories = [], {}, {}
    if stage is not Stage.COUNT:
        match.on_break = match.break_asked = None
    for seat in match.seats:
        seat.ready = False
    context.wind_clock()
