"""Which action is allowed in which phase, and the one function that plays it."""

from collections.abc import Callable
from random import Random
from typing import Any, cast

from . import ending, slaps, turns
from .actions import (
    Action,
    Call,
    Count,
    Discard,
    Draw,
    Give,
    Logged,
    Move,
    OpeningLook,
    Pick,
    Reason,
    Refused,
    SkipTurn,
    Slap,
    Start,
    Swap,
    Take,
    Use,
)
from .deal import Deal, Phase
from .outcome import Draft, Outcome, Shuffle

_Handler = Callable[[Draft, Any], None]


def _start(draft: Draft, _: Start) -> None:
    draft.set(phase=Phase.DRAW)


def _count(draft: Draft, _: Count) -> None:
    draft.set(phase=Phase.COUNTED, slaps_open=False)


# Only for the seat whose turn it is: the phase's actions, and the reason given for the others.
_IN_TURN: dict[Phase, tuple[dict[type, _Handler], Reason]] = {
    Phase.DRAW: ({Draw: turns.draw, Take: turns.take, SkipTurn: turns.skip}, Reason.DRAW_FIRST),
    Phase.HOLD: ({Swap: turns.swap, Use: turns.use, Discard: turns.discard}, Reason.USE_FIRST),
    Phase.POWER: ({Pick: turns.pick, Discard: turns.discard}, Reason.POWER_IN_USE),
}
_ANY_TIME: dict[type, _Handler] = {
    OpeningLook: turns.opening_look,
    Slap: slaps.slap,
    Give: slaps.give,
    Call: ending.call,
}


def play(deal: Deal, action: Action, rng: Random) -> Outcome:
    """Play one action, or raise `Refused`. `rng` is only used to shuffle a new stock."""
    return play_with(deal, action, rng.shuffle)


def play_with(deal: Deal, action: Action, shuffle: Shuffle) -> Outcome:
    draft = Draft(deal, shuffle)
    _handler(deal, action)(draft, action)
    log = (*draft.shuffled, cast("Logged", action))
    return Outcome(draft.deal, tuple(draft.events), tuple(draft.looks), log)


def _handler(deal: Deal, action: Action) -> _Handler:
    if deal.phase is Phase.COUNTED:
        raise Refused(Reason.DEAL_OVER)
    if isinstance(action, Move) and not 0 <= action.seat < len(deal.hands):
        raise Refused(Reason.NO_SUCH_SEAT)
    if isinstance(action, Start):
        if deal.phase is not Phase.OPENING:
            raise Refused(Reason.ALREADY_STARTED)
        return _start
    if deal.phase is Phase.OPENING and not isinstance(action, OpeningLook):
        raise Refused(Reason.NOT_STARTED)
    if deal.giver is not None and not isinstance(action, Give | Slap | OpeningLook):
        raise Refused(Reason.GIFT_OWED)
    if isinstance(action, Count):
        if deal.phase is not Phase.LAST_SLAPS:
            raise Refused(Reason.TURNS_LEFT)
        return _count
    return _ANY_TIME.get(type(action)) or _turn_handler(deal, action)


def _turn_handler(deal: Deal, move: Move) -> _Handler:
    if deal.phase is Phase.LAST_SLAPS:
        raise Refused(Reason.NO_TURNS_LEFT)
    if move.seat != deal.turn:
        raise Refused(Reason.NOT_YOUR_TURN)
    handlers, otherwise = _IN_TURN[deal.phase]
    if type(move) not in handlers:
        raise Refused(Reason.ALREADY_DRAWN if isinstance(move, Draw | Take | SkipTurn) else otherwise)
    return handlers[type(move)]
