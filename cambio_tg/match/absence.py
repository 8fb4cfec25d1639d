"""Playing for someone who is away."""

from cambio_tg.game import Discard, Give, Phase, SkipTurn, Swap

from .actions import perform
from .changes import SeatChanged
from .context import Context
from .seats import News, Seat, Standing


def fall_asleep(context: Context, seat: Seat) -> None:
    seat.standing = Standing.ASLEEP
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
    perform(context, (SkipTurn if before.phase is Phase.DRAW else Discard)(position))
