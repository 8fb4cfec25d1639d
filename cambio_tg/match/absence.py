"""Playing for someone who is away."""

from msgspec.structs import replace

from cambio_tg.game import Discard, Draw, Give, Phase, Swap

from .actions import perform
from .changes import Context, SeatChanged
from .standings import count
from .state import Match, News, Seat, Stage


def fall_asleep(context: Context, seat: Seat) -> None:
    seat.asleep = True
    context.tell(SeatChanged(News.ASLEEP, seat.badge))


def time_out(context: Context) -> None:
    assert context.match.mover is not None
    fall_asleep(context, context.match.seat_at(context.match.mover))
    harmless_move(context)


def harmless_move(context: Context) -> None:
    match = context.match
    position, before = match.mover, match.dealt
    assert position is not None
    hand = before.hands[position]
    if before.giver is not None or before.must_swap:
        last = max(slot for slot, card in enumerate(hand.slots) if card)
        perform(context, (Swap if before.giver is None else Give)(position, last))
        return
    if before.phase is Phase.DRAW and before.caller is None and _only_newcomers_awake(match):
        match.deal = replace(before, phase=Phase.COUNTED, slaps_open=False)
        count(context)
        return
    if before.phase is Phase.DRAW:
        perform(context, Draw(position))
        # This draw was not theirs, so it does not cost them an opening look that they have yet to take.
        match.deal = replace(match.dealt, hands=before.hands)
    if match.stage is Stage.DEAL:
        perform(context, Discard(position))


def _only_newcomers_awake(match: Match) -> bool:
    """Sleepers never end a deal, so someone who waits for the next one would wait for ever."""
    return not match.all_asleep and not any(
        seat.attentive and seat.badge in match.order for seat in match.seats
    )
