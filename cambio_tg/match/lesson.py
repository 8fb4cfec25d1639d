"""The lesson: a stacked deck, and a script that the newcomer and a coach play through."""

from cambio_tg.game import (
    ITALIAN,
    Action,
    Call,
    Card,
    Discard,
    Draw,
    Give,
    Move,
    OpeningLook,
    Pick,
    Place,
    Slap,
    Swap,
    Use,
    cards,
    stacked_deal,
)

from .house import House
from .state import Match, Public

PUPIL, COACH = 0, 1
HOUSE = House(deals=1, turn_seconds=0, slap_seconds=3)
DEAL = stacked_deal(
    ITALIAN,
    [cards("5c Qs Ad 10c"), cards("4s 6d 7h 3c")],
    Card("6s"),
    cards("2h 5d 9s 7c Ks 6h"),
    dealer=COACH,
)
SCRIPT: tuple[Move, ...] = (
    OpeningLook(PUPIL),
    Draw(PUPIL),
    Swap(PUPIL, 1),
    Draw(COACH),
    Discard(COACH),
    Slap(PUPIL, Place(PUPIL, 0)),
    Draw(PUPIL),
    Use(PUPIL),
    Pick(PUPIL, Place(COACH, 2)),
    Draw(COACH),
    Discard(COACH),
    Slap(PUPIL, Place(COACH, 2)),
    Give(PUPIL, 3),
    Draw(PUPIL),
    Discard(PUPIL),
    Call(PUPIL),
    Draw(COACH),
    Discard(COACH),
)


class OffScript(Exception):
    """The newcomer tried something other than the step that the lesson asks for."""


def next_move(match: Public) -> Move | None:
    step = match.lesson_step
    return SCRIPT[step] if step is not None and step < len(SCRIPT) else None


def awaits_pupil(match: Public) -> bool:
    move = next_move(match)
    return move is not None and move.seat == PUPIL


def check(match: Match, move: Move) -> None:
    if match.lesson_step is not None and move != next_move(match):
        raise OffScript


def follow(match: Match, action: Action) -> bool:
    """Go on to the next step if the action was this one, and say whether there is something new to teach."""
    if match.lesson_step is None or action != next_move(match):
        return False
    match.lesson_step += 1
    return action != Draw(COACH)
