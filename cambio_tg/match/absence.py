"""Playing for someone who is away."""

from cambio_tg.game import Deal, Discard, Give, Phase, SkipTurn, Swap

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
    """End the turn or the gift of a player who is away. If it takes one of their cards, that is the last."""
    position, deal = context.match.mover, context.match.dealt
    assert position is not None
    if deal.giver is not None:
        perform(context, Give(position, _last_slot(deal, position)))
    elif deal.must_swap:
        perform(context, Swap(position, _last_slot(deal, position)))
    elif deal.phase is Phase.DRAW:
        perform(context, SkipTurn(position))
    else:
        perform(context, Discard(position))


def _last_slot(deal: Deal, position: int) -> int:
    return max(slot for slot, card in enumerate(deal.hands[position].slots) if card)
