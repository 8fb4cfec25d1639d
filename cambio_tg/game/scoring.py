"""The count at the end of a deal."""

from msgspec import Struct

from .actions import Reason, Refused
from .deal import Deal, Phase
from .deck import Card


class Score(Struct, frozen=True):
    """`total` is the points of the cards plus `added`, which comes from a call or from going out."""

    cards: tuple[Card, ...]
    added: int
    total: int


def call_held(deal: Deal) -> bool:
    """Whether someone called and has the fewest points. The rules say who wins a tie."""
    points = _points(deal)
    if deal.caller is None:
        return False
    own = points.pop(deal.caller)
    return own <= min(points) if deal.rules.caller_wins_tie else own < min(points)


def scores(deal: Deal) -> tuple[Score, ...]:
    """Each seat's score. Refused until the deal is counted, since it turns the cards up."""
    held, points = call_held(deal), _points(deal)

    def added(seat: int) -> int:
        if not deal.hands[seat].cards:
            return deal.rules.going_out_score
        if seat == deal.caller and not held:
            return deal.rules.added_when_call_fails
        if seat == deal.caller:
            return -points[seat] if deal.rules.caller_scores_zero else 0
        return deal.rules.added_when_call_holds if held else 0

    return tuple(
        Score(hand.cards, added(seat), points[seat] + added(seat)) for seat, hand in enumerate(deal.hands)
    )


def _points(deal: Deal) -> list[int]:
    if deal.phase is not Phase.COUNTED:
        raise Refused(Reason.TURNS_LEFT)
    return [sum(map(deal.rules.points, hand.cards)) for hand in deal.hands]
