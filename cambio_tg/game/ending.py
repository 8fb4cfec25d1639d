"""The two ways to end a deal: calling Cambio and going out."""

from .actions import Call, Reason, Refused
from .deal import Deal, Phase
from .events import Called, WentOut
from .outcome import Draft
from .rules import LastLap
from .turns import follow_last_lap, skip_hopeless_steps


def check_call(deal: Deal, seat: int) -> None:
    """Raise `Refused` if the seat may not call. A slap or a gift that is still pending is no reason."""
    if reason := wrong_call(deal, seat):
        raise Refused(reason)


def wrong_call(deal: Deal, seat: int) -> Reason | None:
    if deal.phase is Phase.OPENING:
        return Reason.NOT_STARTED
    if deal.caller is not None:
        return Reason.ALREADY_CALLED
    if deal.lap < deal.rules.call_from_lap:
        return Reason.CALL_TOO_EARLY
    if not deal.rules.call_at_any_moment and (deal.turn != seat or deal.phase is not Phase.DRAW):
        return Reason.CALL_ON_YOUR_TURN
    return None


def call(draft: Draft, move: Call) -> None:
    check_call(draft.deal, move.seat)
    draft.events.append(Called(move.seat))
    _begin_last_lap(draft, move.seat)


def go_out_if_empty(draft: Draft, seat: int) -> None:
    deal = draft.deal
    if deal.hands[seat].cards:
        return
    draft.events.append(WentOut(seat))
    if deal.rules.going_out_ends_deal:
        draft.set(phase=Phase.COUNTED)
    elif deal.caller is None:
        _begin_last_lap(draft, seat)
    else:
        follow_last_lap(draft, tuple(each for each in deal.last_turns if each != seat))


def _begin_last_lap(draft: Draft, caller: int) -> None:
    deal, seats = draft.deal, len(draft.deal.hands)
    lap = [(deal.turn + offset) % seats for offset in range(seats)]
    if deal.rules.last_lap is LastLap.TO_DEALER:
        lap = lap[: lap.index(deal.dealer) + 1]
    draft.set(caller=caller)
    if deal.drawn is None:
        follow_last_lap(draft, tuple(seat for seat in lap if seat != caller))
        return
    draft.set(last_turns=(deal.turn, *(seat for seat in lap[1:] if seat != caller)))
    if deal.phase is Phase.POWER:
        skip_hopeless_steps(draft)
