"""The moves of a person who is dealt in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cambio_tg import game
from cambio_tg.game import Outcome, Phase, Reason, Refused, check_call

from . import actions, hurry, inputs, lesson, race
from .answers import OK, Answer, Code, next_pick
from .changes import Readied
from .context import Context
from .ids import Badge, Position
from .seat_view import face_up
from .seats import Seat
from .state import IN_HAND, Match
from .waits import Why, awaits_draw, current_wait, held_until

_WAITS = {Why.SLAPS: Code.WAIT_FOR_SLAPS, Why.PACE: Code.WAIT_FOR_CHAT, Why.BOARD: Code.WAIT_FOR_BOARD}


@dataclass(slots=True)
class _Player:
    context: Context
    match: Match
    seat: Seat
    position: Position

    def perform(self, action: game.Move) -> Outcome:
        lesson.check(self.match, action)
        return actions.perform(self.context, action)

    def not_theirs(self, code: Code) -> Answer:
        """The answer to a tap on another player's card, where the move needs one of their own."""
        if self.match.lesson_step is not None:
            raise lesson.OffScript
        return Answer(code, self.seat.badge)

    def slots(self, outcome: Outcome) -> tuple[tuple[Badge, int], ...]:
        return tuple(actions.slot_of(self.match, look) for look in outcome.looks)

    def saw_the_discard(self, move: inputs.Move) -> bool:
        return move.seen.race == (self.match.race.token if self.match.race else "")


def play(context: Context, move: inputs.Move, seat: Seat, position: Position) -> Answer:
    match = context.match
    if match.on_break and not _only_repeats(match, move, position):
        return Answer(Code.ON_BREAK)
    try:
        return _MOVES[type(move)](_Player(context, match, seat, position), move)
    except lesson.OffScript:
        return Answer(Code.HINT)
    except Refused as refusal:
        if refusal.reason is Reason.GIFT_OWED and match.dealt.giver == position:
            return Answer(Code.GIVE_FIRST)
        if refusal.reason is Reason.NOT_STARTED and not seat.ready:
            return Answer(Code.LOOK_FIRST)
        about = match.dealt.giver if refusal.reason is Reason.GIFT_OWED else match.dealt.turn
        return Answer(refusal.reason, match.order[about or 0])


def _only_repeats(match: Match, move: inputs.Move, position: Position) -> bool:
    """Whether the move does nothing but show or hide what the player may see already."""
    opening_look = isinstance(move, inputs.Look) and match.dealt.hands[position].unseen
    return isinstance(move, inputs.Look | inputs.PutDown) and not opening_look


def _look(player: _Player, _: inputs.Look) -> Answer:
    match, seat = player.match, player.seat
    seen = game.view(match.dealt, player.position)
    if seen.may_look:
        outcome = player.perform(game.OpeningLook(player.position))
        seat.ready = True
        if seen.phase is Phase.OPENING:
            player.context.tell(Readied())
        return Answer(Code.OPENING_LOOK, looked_at=player.slots(outcome))
    looks = face_up(match, seat, player.context.now)
    slots = tuple((each.badge, each.slot) for each in looks if each.slot != IN_HAND)
    if seen.drawn is not None:
        code = Code.TAKEN if seen.must_swap else next_pick(seen) if seen.steps else Code.HOLDING
        return Answer(code, looked_at=((seat.badge, IN_HAND), *slots))
    if not slots:
        raise Refused(Reason.NOTHING_TO_SEE)
    return Answer(Code.LOOK, looked_at=slots)


def _put_down(player: _Player, _: inputs.PutDown) -> Answer:
    looks, badge = player.match.looks, player.seat.badge
    looks[badge] = [each for each in looks.get(badge, ()) if each.slot == IN_HAND]
    return OK


def _draw(player: _Player, _: inputs.Draw) -> Answer:
    return _begin_turn(player, game.Draw(player.position))


def _take(player: _Player, move: inputs.Take) -> Answer:
    deal = player.match.dealt
    if not player.saw_the_discard(move) or not deal.pile or deal.must_swap:
        return Answer(Code.OLD_PILE)
    if not (deal.rules.may_take_discard and deal.phase is Phase.DRAW and deal.turn == player.position):
        return Answer(Code.PILE, public_card=deal.pile[-1])
    return _begin_turn(player, game.Take(player.position))


def _begin_turn(player: _Player, action: game.Draw | game.Take) -> Answer:
    match = player.match
    lesson.check(match, action)
    if wait := _wait_to_draw(player):
        return wait
    # After a draw there is no opening look, so a player who has missed theirs gets it now.
    deal, missed = match.dealt, None
    to_draw = match.mover == player.position and awaits_draw(match)
    takes_slapped_card = isinstance(action, game.Take) and deal.slapped
    if to_draw and not takes_slapped_card and deal.hands[player.position].unseen:
        missed = player.perform(game.OpeningLook(player.position))
    if player.perform(action).deal.drawn is None:
        return Answer(Code.NO_STOCK)
    badge = player.seat.badge
    shown = ((badge, IN_HAND), *(player.slots(missed) if missed else ()))
    # A draw ends the player's earlier looks.
    match.looks[badge] = [each for each in match.looks.get(badge, ()) if (each.badge, each.slot) in shown]
    return Answer(Code.HOLDING if isinstance(action, game.Draw) else Code.TAKEN, looked_at=shown)


def _wait_to_draw(player: _Player) -> Answer | None:
    """Why a draw must wait, if it must. Whether the rules allow it is for the game to say."""
    context, match = player.context, player.match
    if match.break_called:
        return Answer(Code.ON_BREAK)
    to_draw = match.mover == player.position and awaits_draw(match)
    if match.alone and (to_draw or match.mover != player.position):
        if (at := held_until(match)) > context.now:
            return Answer(Code.WAIT_FOR_CHAT, seconds=context.seconds_until(at))
        hurry.skip(context, to_own_move=True)
        return None
    if not to_draw:
        return None
    wait = current_wait(match, context.now)
    if wait is not None and wait.why in _WAITS:
        return Answer(_WAITS[wait.why], seconds=context.seconds_until(wait.until or context.now))
    if match.race and match.race.claims:
        # The refusal gives away that someone has slapped right, so this player may no longer slap.
        race.spend_attempt(match.race, player.position)
        return Answer(Code.WAIT_FOR_SLAPS, seconds=1)
    return None


def _use(player: _Player, _: inputs.Use) -> Answer:
    deal = player.match.dealt
    if deal.phase is not Phase.POWER or deal.turn != player.position:
        deal = player.perform(game.Use(player.position)).deal
    return Answer(next_pick(deal) if deal.steps else Code.NO_TARGET)


def _discard(player: _Player, _: inputs.Discard) -> Answer:
    player.perform(game.Discard(player.position))
    return Answer(Code.DISCARDED)


def _swap(player: _Player, move: inputs.Swap) -> Answer:
    if move.place.seat != player.position:
        return player.not_theirs(Code.SWAP_OWN)
    player.perform(game.Swap(player.position, move.place.slot))
    return Answer(Code.SWAPPED, player.seat.badge, move.place.slot)


def _pick(player: _Player, move: inputs.Pick) -> Answer:
    outcome = player.perform(game.Pick(player.position, move.place))
    code = next_pick(outcome.deal) if outcome.deal.steps else Code.POWER_DONE
    return Answer(code, looked_at=player.slots(outcome))


def _give(player: _Player, move: inputs.Give) -> Answer:
    if move.place.seat != player.position:
        return player.not_theirs(Code.GIVE_OWN)
    gap = player.match.dealt.gap
    player.perform(game.Give(player.position, move.place.slot))
    assert gap is not None
    return Answer(Code.GAVE, player.match.order[gap.seat])


def _slap(player: _Player, move: inputs.Slap) -> Answer:
    match, action = player.match, game.Slap(player.position, move.place)
    lesson.check(match, action)
    if match.dealt.phase is Phase.OPENING:
        raise Refused(Reason.NOT_STARTED)
    if match.race is None:
        return Answer(Code.NOTHING_TO_SLAP)
    if not player.saw_the_discard(move):
        return Answer(Code.SLOW_OLD_RACE)
    if not match.dealt.slaps_open:
        return race.too_slow(player.context, action)
    return race.slap(player.context, action, move.sequence, move.reaction)


def _pass(player: _Player, move: inputs.Pass) -> Answer:
    current = player.match.race
    if current is None or not player.saw_the_discard(move):
        return Answer(Code.OLD_PILE)
    current.passed = [*{*current.passed, player.position}]
    return OK


def _call(player: _Player, move: inputs.Call) -> Answer:
    match = player.match
    lesson.check(match, game.Call(player.position))
    check_call(match.dealt, player.position)
    if match.waiting_call is not None:
        raise Refused(Reason.ALREADY_CALLED)
    if match.break_called:
        return Answer(Code.ON_BREAK)
    if not move.sure:
        return Answer(Code.CONFIRM_CALL)
    actions.call(player.context, player.position)
    return Answer(Code.CALLED if match.waiting_call is None else Code.CALL_WAITS)


_MOVES: dict[type, Callable[[_Player, Any], Answer]] = {
    inputs.Look: _look,
    inputs.PutDown: _put_down,
    inputs.Draw: _draw,
    inputs.Take: _take,
    inputs.Use: _use,
    inputs.Discard: _discard,
    inputs.Swap: _swap,
    inputs.Pick: _pick,
    inputs.Give: _give,
    inputs.Slap: _slap,
    inputs.Pass: _pass,
    inputs.Call: _call,
}
