"""When computers act, at a pace that people can follow."""

from cambio_tg.computer import Level, Memory, choose_move, choose_slap, reflex, wants_call
from cambio_tg.game import Give, Phase, View, view

from . import actions, lesson, race
from .context import Context
from .ids import Position
from .race_state import Reflex
from .state import Match
from .waits import awaits_draw, draw_opens

_PAUSE_BEFORE_DRAW = 2_500
_PAUSE_IN_TURN = 1_500
_TURNS_BEFORE_A_CALL = 2


def moves_at(match: Match) -> int | None:
    """When the computer that is to move will do so. None while the discard has not been shown."""
    if not awaits_draw(match):
        return match.moved_at + _PAUSE_IN_TURN
    at = draw_opens(match)
    return None if at is None else max(at, match.moved_at + _PAUSE_BEFORE_DRAW)


def see_discard(context: Context) -> None:
    """The discard is shown, so computers may start to react, as people do."""
    match = context.match
    if match.lesson_step is not None or match.race is None:
        return
    for seat in match.present:
        if seat.level is not None and (position := match.position_of(seat)) is not None:
            discarded = position == match.race.discarder
            if discarded or choose_slap(*_mind(match, position), context.rng):
                at = context.now + reflex(seat.level, context.rng, live=match.all_live)
                match.reflexes.append(Reflex(at, position, may_call=discarded))
    match.reflexes.sort()


def react(context: Context) -> None:
    match = context.match
    due = match.reflexes.pop(0)
    if match.seat_at(due.position).left:
        return
    memory, level, seen = _mind(match, due.position)
    may_call = due.may_call and _may_call(match)
    if slap := choose_slap(memory, level, seen, context.rng):
        race.slap(context, slap)
    elif may_call and wants_call(memory, level, seen, context.rng):
        actions.call(context, due.position)


def move(context: Context) -> None:
    """Make one move, or a whole power: its steps are shown together anyway."""
    match = context.match
    position = match.mover
    assert position is not None
    while True:
        chosen = lesson.next_move(match) or choose_move(
            *_mind(match, position), context.rng, _may_call(match)
        )
        if isinstance(chosen, Give):
            match.reflexes.append(Reflex(context.now + race.SECOND_THOUGHT, position, may_call=True))
        if actions.perform(context, chosen).deal.phase is not Phase.POWER:
            return


def _may_call(match: Match) -> bool:
    """Computers do not call until every person has had a few turns, since so short a deal is no fun."""
    people = (seat for seat in match.present if seat.level is None and seat.badge in match.order)
    return not match.break_called and all(seat.turns >= _TURNS_BEFORE_A_CALL for seat in people)


def _mind(match: Match, position: Position) -> tuple[Memory, Level, View]:
    """All that a computer may know when it decides."""
    seat = match.seat_at(position)
    assert seat.level is not None
    return match.memories.get(seat.badge) or Memory(), seat.level, view(match.dealt, position)
