"""Which cards a player may aim at. The engine and `legal_moves` both ask here, so they cannot disagree."""

from collections.abc import Sequence

from .actions import Reason
from .deal import Place
from .rules import Rules, Step


def is_safe(rules: Rules, caller: int | None, seat: int, place: Place) -> bool:
    """Whether a call protects this place from the seat."""
    return rules.caller_is_safe and place.seat == caller != seat


def reachable(rules: Rules, rows: Sequence[Sequence[object]], caller: int | None, seat: int) -> list[Place]:
    """Every card that the seat may touch. In `rows`, a slot is truthy if it holds a card."""
    return [
        place
        for owner, row in enumerate(rows)
        for slot, card in enumerate(row)
        if card and not is_safe(rules, caller, seat, place := Place(owner, slot))
    ]


def wrong_pick(
    step: Step, seat: int, place: Place, picked: Place | None, looked: tuple[Place, ...]
) -> Reason | None:
    """Why this step of a power may not take that place, or None if it may."""
    if place == picked or (place in looked and not step.swaps):
        return Reason.ALREADY_PICKED
    if step is Step.SWAP_SEEN and place not in looked:
        return Reason.PICK_SEEN
    if step is Step.SWAP_OWN and picked is not None:
        # The second card must come from the other side, which is the test that one of the looks makes.
        step = Step.LOOK_OTHER if picked.seat == seat else Step.LOOK_OWN
    if step is Step.LOOK_OWN and place.seat != seat:
        return Reason.PICK_OWN
    if step is Step.LOOK_OTHER and place.seat == seat:
        return Reason.PICK_OTHER
    return None


def possible_steps(
    steps: tuple[Step, ...], seat: int, places: list[Place], looked: tuple[Place, ...]
) -> tuple[Step, ...]:
    """The steps that have something to aim at among the places that the seat can reach."""
    own = sum(place.seat == seat for place in places)
    others = len(places) - own
    seen = sum(place in places for place in looked)
    kept = []
    for step in steps:
        possible = {
            Step.LOOK_OWN: own > 0,
            Step.LOOK_OTHER: others > 0,
            Step.LOOK_ANY: len(places) > seen,
            Step.SWAP_TWO: len(places) > 1,
            Step.SWAP_OWN: own > 0 and others > 0,
            Step.SWAP_SEEN: seen > 1,
        }
        if possible[step]:
            kept.append(step)
            seen += not step.swaps
    return tuple(kept)
