"""What a seat may see. A view is built up from public facts, never by hiding parts of a deal."""

from msgspec import Struct

from .actions import Reason, Refused
from .deal import Deal, Phase, Place
from .deck import Card
from .ending import wrong_call
from .rules import Rules, Step
from .slaps import may_slap


class View(Struct, frozen=True, kw_only=True):
    """`rows` says for every slot of every seat whether a card is there.

    `may_call` is true during a gift too, when the host must hold the call back.
    """

    seat: int | None
    rules: Rules
    phase: Phase
    dealer: int
    turn: int | None
    rows: tuple[tuple[bool, ...], ...]
    behind: tuple[int, ...]
    top: Card | None
    slaps_open: bool
    slapped: bool
    giver: int | None
    gap: Place | None
    caller: int | None
    last_turns: tuple[int, ...]
    must_swap: bool
    lap: int
    # The rest is the seat's own.
    may_slap: bool
    may_look: bool
    may_call: bool
    drawn: Card | None
    steps: tuple[Step, ...]
    picked: Place | None
    looked: tuple[Place, ...]


def view(deal: Deal, seat: int | None = None) -> View:
    """What the seat sees now, or without a seat what an onlooker sees. Remembering is up to the player."""
    if seat is not None and not 0 <= seat < len(deal.hands):
        raise Refused(Reason.NO_SUCH_SEAT)
    playing = deal.phase in (Phase.DRAW, Phase.HOLD, Phase.POWER)
    to_move = playing and seat == deal.turn
    return View(
        seat=seat,
        rules=deal.rules,
        phase=deal.phase,
        dealer=deal.dealer,
        turn=deal.turn if playing else None,
        rows=tuple(tuple(card is not None for card in hand.slots) for hand in deal.hands),
        behind=tuple(len(hand.behind) for hand in deal.hands),
        top=deal.pile[-1] if deal.pile else None,
        slaps_open=deal.slaps_open,
        slapped=deal.slapped,
        giver=deal.giver,
        gap=deal.gap,
        caller=deal.caller,
        last_turns=deal.last_turns,
        must_swap=deal.must_swap,
        lap=deal.lap,
        may_call=seat is not None and playing and not wrong_call(deal, seat),
        may_slap=seat is not None and may_slap(deal, seat),
        may_look=seat is not None and bool(deal.hands[seat].unseen),
        drawn=deal.drawn if to_move else None,
        steps=deal.steps if to_move else (),
        picked=deal.picked if to_move else None,
        looked=deal.looked if to_move else (),
    )
