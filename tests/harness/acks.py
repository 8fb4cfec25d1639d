"""The moves that the bot acknowledged in a deal, in one form for both front ends."""

from typing import NamedTuple

from . import reading
from .account import LiveMove
from .history import DealHistory, Press
from .moves import Move
from .promises import Breach, Promise

# The bot's second, and a little for the workers' clocks.
_BOUNCE = 1.1
_ACTS = {
    Move.DRAW: "draw",
    Move.SWAP: "swap",
    Move.DISCARD: "discard",
    Move.POWER_STEP: "pick",
    Move.FIRST_OF_TWO: "pick",
    Move.POWER_END: "pick",
    Move.WON_SLAP: "won",
    Move.BEATEN_SLAP: "beaten",
    Move.MISS: "miss",
    Move.GIFT: "give",
    Move.CALL: "call",
    Move.WAITING_CALL: "call",
}
_SLAPS = {reading.WON: "won", reading.SLOW: "beaten", reading.WRONG: "miss"}


class Ack(NamedTuple):
    """An acknowledged move from either front end. Only one from the chat has an `update`."""

    seat: str
    act: str
    slot: str
    race: str
    drawn: str | None
    looks: dict[str, str]
    update: int | None = None


def acknowledged(deal: DealHistory) -> list[Ack]:
    """A player plays a whole deal in one front end, and there their moves are in order."""
    acks = [_from_chat(press) for press in _without_bounces(deal.presses)]
    acks += [_from_live(move) for move in deal.live_moves if move.ok]
    return [ack for ack in acks if ack.act not in ("", "pass", "look", "skip")]


def _without_bounces(presses: list[Press]) -> list[Press]:
    """The moves and the slaps that waited for a verdict, without the taps that were a thumb's bounce."""
    moves, latest = [], {}
    for press in presses:
        if len(press.answers) > 1 and any(map(press.meaning, press.answers)):
            raise Breach(Promise.MOVES, f"update {press.update} was answered both {press.answers}")
        if press.taken is None or not (press.move or press.held_back):
            continue
        twin = latest.get((press.seat, press.label, press.answer))
        if twin is None or press.sent > twin.taken + _BOUNCE:
            moves.append(press)
            latest[press.seat, press.label, press.answer] = press
    return moves


def _from_chat(press: Press) -> Ack:
    act = _ACTS.get(press.move, "" if press.answers else "untold")
    act = "use" if act == "pick" and press.label == reading.USE else act
    seen = reading.held(press.answer), reading.looks(press.answer)
    return Ack(press.seat, act, press.label, press.discard, *seen, press.update)


def _from_live(move: LiveMove) -> Ack:
    act = _SLAPS.get(move.text[:1], "") if move.act == "slap" else move.act
    return Ack(move.seat, act, move.slot, move.race, move.drawn, move.looks)
