"""What a view's owner may do now. This only decides what the page offers: the match judges every move."""

from collections.abc import Iterator

from cambio_tg import game
from cambio_tg.game import MAX_PLAYERS, Phase
from cambio_tg.match import lesson
from cambio_tg.match.ids import User
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import IN_HAND, Seat, Stage

from .frames import Act

LESSON_ACTS: dict[type[game.Move], Act] = {
    game.OpeningLook: Act.LOOK,
    game.Draw: Act.DRAW,
    game.Swap: Act.SWAP,
    game.Use: Act.USE,
    game.Pick: Act.PICK,
    game.Discard: Act.DISCARD,
    game.Slap: Act.SLAP,
    game.Give: Act.GIVE,
    game.Call: Act.CALL,
}


def offers(view: SeatView, user: User) -> list[Act]:
    if not view.active:
        if view.stage is not Stage.OVER:
            return [Act.NEW_TABLE]
        return [Act.REMATCH if view.lesson_step is None else Act.PLAY_COMPUTERS]
    acts = [Act.NEW_TABLE] if view.gives_way else []
    if view.me is None:
        return [*acts, Act.JOIN] if len(view.present) < MAX_PLAYERS and user not in view.removed else acts
    acts += [*_around_the_deal(view, view.me), Act.LEAVE]
    if view.stage is Stage.DEAL and view.dealt.seat is not None:
        moves = list(_moves(view))
        if view.lesson_step is not None:
            step = lesson_move(view)
            moves = [act for act in moves if step and act is LESSON_ACTS[type(step)]]
        acts += moves
    return acts


def lesson_move(view: SeatView) -> game.Move | None:
    """The move that the lesson asks of its pupil now."""
    move = lesson.next_move(view)
    return move if move and move.seat == lesson.PUPIL else None


def _around_the_deal(view: SeatView, me: Seat) -> Iterator[Act]:
    lobby = view.stage is Stage.LOBBY
    computers = lobby and any(seat.level for seat in view.seats)
    allowed = {
        Act.DEAL: len(view.seats) >= 2 if lobby else view.stage is Stage.COUNT and not me.ready,
        Act.ADD_COMPUTER: lobby and len(view.seats) < MAX_PLAYERS,
        Act.SET_LEVEL: computers,
        Act.REMOVE_COMPUTER: computers,
        Act.WAKE: view.running and (me.asleep or view.unreachable),
        Act.PUT_DOWN: any(look.slot != IN_HAND for look in view.looks),
        Act.PASS: view.may_pass,
        Act.SKIP: view.may_skip,
        Act.BREAK: view.may_break,
        Act.RESUME: view.on_break is not None,
    }
    return (act for act, offered in allowed.items() if offered)


def _moves(view: SeatView) -> Iterator[Act]:
    deal = view.dealt
    own_turn = deal.turn == deal.seat
    if deal.may_look:
        yield Act.LOOK
    if deal.giver == deal.seat:
        yield Act.GIVE
    elif own_turn and deal.phase is Phase.HOLD:
        yield Act.SWAP
        if not deal.must_swap:
            yield Act.DISCARD
            if deal.drawn and deal.rules.power(deal.drawn):
                yield Act.USE
    elif own_turn and deal.phase is Phase.POWER:
        yield from (Act.PICK, Act.DISCARD)
    elif deal.may_slap and view.race:
        yield Act.SLAP
    if view.on_break or deal.turn is None:
        return
    before_draw = own_turn and deal.phase is Phase.DRAW
    if before_draw and deal.giver is None:
        yield Act.DRAW
        if deal.rules.may_take_discard and deal.top and not deal.slapped:
            yield Act.TAKE
    if deal.caller is None and view.waiting_call is None and (before_draw or deal.rules.call_at_any_moment):
        yield Act.CALL
