"""What a person may do now. Both front ends draw these offers, and the match still judges every move."""

from collections.abc import Iterator
from enum import StrEnum, auto

from cambio_tg import game
from cambio_tg.game import MAX_PLAYERS, Phase, Place, legal_moves, pick_targets

from . import inputs, lesson
from .ids import MOST_BADGES, User
from .seat_view import SeatView
from .seats import Seat
from .state import IN_HAND, Public, Stage


class Act(StrEnum):
    """What a button or a card can be tapped for. The live table's page knows each by its value."""

    JOIN = auto()
    LEAVE = auto()
    ADD_COMPUTER = auto()
    SET_LEVEL = auto()
    REMOVE_COMPUTER = auto()
    DEAL = auto()
    REMATCH = auto()
    NEW_TABLE = auto()
    PLAY_COMPUTERS = auto()
    LOOK = auto()
    PUT_DOWN = auto()
    DRAW = auto()
    TAKE = auto()
    SWAP = auto()
    USE = auto()
    PICK = auto()
    DISCARD = auto()
    SLAP = auto()
    GIVE = auto()
    CALL = auto()
    PASS = auto()
    SKIP = auto()
    WAKE = auto()
    BREAK = auto()
    RESUME = auto()
    AGREE = auto()  # to call the match off
    SAVE_RULES = auto()  # sent by the live lobby's form, and never offered


# The input of each act that needs only a person and what they saw.
PLAIN: dict[Act, type[inputs.Request]] = {
    Act.JOIN: inputs.Join,
    Act.ADD_COMPUTER: inputs.AddComputer,
    Act.DEAL: inputs.Ready,
    Act.LOOK: inputs.Look,
    Act.PUT_DOWN: inputs.PutDown,
    Act.DRAW: inputs.Draw,
    Act.TAKE: inputs.Take,
    Act.USE: inputs.Use,
    Act.DISCARD: inputs.Discard,
    Act.PASS: inputs.Pass,
    Act.SKIP: inputs.Skip,
    Act.WAKE: inputs.Wake,
    Act.BREAK: inputs.Break,
    Act.RESUME: inputs.EndBreak,
}
# The input of each act that also needs a card's place.
ON_A_CARD: dict[Act, type[inputs.Swap | inputs.Pick | inputs.Give | inputs.Slap]] = {
    Act.SWAP: inputs.Swap,
    Act.PICK: inputs.Pick,
    Act.GIVE: inputs.Give,
    Act.SLAP: inputs.Slap,
}
_MOVES: dict[type[game.Move], Act] = {
    game.OpeningLook: Act.LOOK,
    game.Draw: Act.DRAW,
    game.Take: Act.TAKE,
    game.Swap: Act.SWAP,
    game.Use: Act.USE,
    game.Pick: Act.PICK,
    game.Discard: Act.DISCARD,
    game.Slap: Act.SLAP,
    game.Give: Act.GIVE,
    game.Call: Act.CALL,
}


def offers(view: SeatView, user: User) -> list[Act]:
    """A draw is offered during the time for slaps too, though it must wait until `view.draw_at`."""
    if not view.active:
        if view.stage is not Stage.OVER:
            return [Act.NEW_TABLE]
        return [Act.REMATCH if view.lesson_step is None else Act.PLAY_COMPUTERS]
    acts = [Act.NEW_TABLE] if view.gives_way else []
    if view.me is None:
        welcome = user not in view.removed and not view.asleep_to(user)
        return [*acts, Act.JOIN] if welcome and has_room(view, user) else acts
    acts += [*_around_the_deal(view, view.me), Act.LEAVE]
    if view.stage is Stage.DEAL and view.dealt.seat is not None:
        step = lesson_asks(view)
        acts += [act for act in _moves(view) if view.lesson_step is None or (step and act is step[0])]
    return acts


def shared_offers(match: Public) -> list[Act]:
    """The offers that are the same for every player, but only sometimes open. The chat's board draws them."""
    allowed = {
        Act.RESUME: match.break_called,
        Act.NEW_TABLE: match.gives_way,
        Act.SKIP: match.stage is Stage.DEAL and (match.alone or match.clock.overdue),
        Act.BREAK: match.running and not match.break_called and not match.alone,
    }
    return [act for act, offered in allowed.items() if offered]


def has_room(match: Public, user: User) -> bool:
    """Someone who left keeps their seat's badge until the match ends."""
    return len(match.present) < MAX_PLAYERS and (
        len(match.seats) < MOST_BADGES or match.seat_of(user) is not None
    )


def card_act(deal: game.Deal | game.View, position: int | None) -> Act:
    """What it means when this player taps a card. It is a slap unless they are in the middle of a move."""
    if position is not None and deal.giver == position:
        return Act.GIVE
    if position is not None and deal.turn == position and deal.phase in (Phase.HOLD, Phase.POWER):
        return Act.PICK if deal.phase is Phase.POWER else Act.SWAP
    return Act.SLAP


def targets(view: SeatView, act: Act) -> list[Place]:
    """The cards to mark for an act that is offered. A slap marks none, since players must remember them."""
    if step := lesson_asks(view):
        return [step[1]] if step[1] else []
    deal = view.dealt
    if act is Act.PICK:
        return pick_targets(deal)
    return [
        Place(move.seat, move.slot) for move in legal_moves(deal) if isinstance(move, game.Swap | game.Give)
    ]


def lesson_asks(match: Public) -> tuple[Act, Place | None] | None:
    """What the lesson asks its pupil to do now, and on which card."""
    move = lesson.next_move(match)
    if move is None or move.seat != lesson.PUPIL:
        return None
    act = _MOVES[type(move)]
    if isinstance(move, game.Swap | game.Give):
        return act, Place(move.seat, move.slot)
    return act, move.place if isinstance(move, game.Slap | game.Pick) else None


def _around_the_deal(view: SeatView, me: Seat) -> Iterator[Act]:
    lobby = view.stage is Stage.LOBBY
    computers = lobby and any(seat.level for seat in view.seats)
    proposed = any(seat.would_stop for seat in view.people)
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
        Act.RESUME: view.break_called,
        Act.AGREE: view.running and proposed and view.dealt_in(me) and not me.would_stop,
    }
    return (act for act, offered in allowed.items() if offered)


def _moves(view: SeatView) -> list[Act]:
    """The moves that the rules allow, except those that the match blocks for now."""
    if view.on_break:
        return []
    deal = view.dealt
    # A call during a gift is accepted too, and counts once the gift is made.
    legal = {_MOVES[type(move)] for move in legal_moves(deal)} | ({Act.CALL} if deal.may_call else set())
    held_up = {
        Act.DRAW: view.break_called,
        Act.TAKE: view.break_called or deal.top is None,
        Act.CALL: view.break_called or view.waiting_call is not None,
        Act.SLAP: not view.race,
    }
    return [act for act in _MOVES.values() if act in legal and not held_up.get(act)]
