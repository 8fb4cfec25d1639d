"""The moves that the rules allow, worked out from a view alone."""

from .actions import Call, Discard, Draw, Give, Move, OpeningLook, Pick, Slap, Swap, Take, Use
from .aims import reachable, wrong_pick
from .deal import Phase, Place
from .rules import Slaps
from .views import View


def legal_moves(seen: View) -> list[Move]:
    """Every move that `play` accepts from this seat now, even wrong slaps. Only a host plays `SkipTurn`."""
    seat = seen.seat
    if seat is None or seen.phase is Phase.COUNTED:
        return []
    moves: list[Move] = [OpeningLook(seat)] if seen.may_look else []
    own = [slot for slot, there in enumerate(seen.rows[seat]) if there]
    if seen.giver == seat:
        moves += [Give(seat, slot) for slot in own]
    if seen.giver is not None:
        return moves
    if seen.turn == seat:
        moves += _turn_moves(seen, seat, own)
    moves += [Slap(seat, place) for place in slap_targets(seen)]
    return [*moves, Call(seat)] if seen.may_call else moves


def pick_targets(seen: View) -> list[Place]:
    """The places that the seat may pick for the current step of its power."""
    if seen.seat is None or not seen.steps:
        return []
    return [
        place
        for place in reachable(seen.rules, seen.rows, seen.caller, seen.seat)
        if not wrong_pick(seen.steps[0], seen.seat, place, seen.picked, seen.looked)
    ]


def slap_targets(seen: View) -> list[Place]:
    """The places that the seat may slap, rightly or wrongly."""
    if seen.seat is None or not seen.may_slap:
        return []
    places = reachable(seen.rules, seen.rows, seen.caller, seen.seat)
    return [place for place in places if seen.rules.slaps is Slaps.ANY or place.seat == seen.seat]


def _turn_moves(seen: View, seat: int, own: list[int]) -> list[Move]:
    if seen.phase is Phase.DRAW:
        return [Draw(seat), Take(seat)] if seen.rules.may_take_discard and not seen.slapped else [Draw(seat)]
    if seen.phase is Phase.POWER:
        return [*(Pick(seat, place) for place in pick_targets(seen)), Discard(seat)]
    moves: list[Move] = [Swap(seat, slot) for slot in own]
    if seen.must_swap:
        return moves
    if seen.drawn and seen.rules.power(seen.drawn):
        moves.append(Use(seat))
    return [*moves, Discard(seat)]
