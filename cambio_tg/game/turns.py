"""A turn: draw, then swap, use or discard."""

from msgspec.structs import replace

from .actions import Discard, Draw, OpeningLook, Pick, Reason, Refused, SkipTurn, Swap, Take, Use
from .aims import is_safe, possible_steps, reachable, wrong_pick
from .deal import Deal, Phase, Place
from .deck import Card
from .events import Discarded, Drew, Exchanged, Look, Looked, Swapped, Took
from .outcome import Draft
from .rules import Slaps, Step


def opening_look(draft: Draft, move: OpeningLook) -> None:
    hand = draft.deal.hands[move.seat]
    if not hand.unseen:
        raise Refused(Reason.NOTHING_TO_SEE)
    for slot in hand.unseen:
        place = Place(move.seat, slot)
        draft.looks.append(Look(move.seat, place, target(draft.deal, move.seat, place)))
    draft.set_hand(move.seat, replace(hand, unseen=()))


def draw(draft: Draft, move: Draw) -> None:
    if card := _draw_or_count(draft, move.seat):
        _hold(draft, move.seat, card)
        draft.looks.append(Look(move.seat, None, card))


def skip(draft: Draft, move: SkipTurn) -> None:
    if card := _draw_or_count(draft, move.seat):
        _end_turn(draft, card)


def take(draft: Draft, move: Take) -> None:
    deal = draft.deal
    if not deal.rules.may_take_discard or deal.slapped:
        raise Refused(Reason.CANNOT_TAKE)
    _hold(draft, move.seat, deal.pile[-1])
    draft.set(pile=deal.pile[:-1], must_swap=True)
    draft.events.append(Took(move.seat, deal.pile[-1]))


def swap(draft: Draft, move: Swap) -> None:
    place = Place(move.seat, move.slot)
    old = target(draft.deal, move.seat, place)
    draft.put(place, draft.deal.drawn)
    draft.events.append(Swapped(move.seat, move.slot))
    _end_turn(draft, old)


def use(draft: Draft, _: Use) -> None:
    if draft.deal.must_swap:
        raise Refused(Reason.MUST_SWAP)
    steps = draft.deal.rules.power(_drawn(draft.deal))
    if not steps:
        raise Refused(Reason.NO_POWER)
    draft.set(phase=Phase.POWER, steps=steps)
    skip_hopeless_steps(draft)


def pick(draft: Draft, move: Pick) -> None:
    deal, seat, place = draft.deal, move.seat, move.place
    step = deal.steps[0]
    if reason := wrong_pick(step, seat, place, deal.picked, deal.looked):
        raise Refused(reason)
    card = target(deal, seat, place)
    if not step.swaps:
        draft.looks.append(Look(seat, place, card))
        draft.events.append(Looked(seat, place))
        if Step.SWAP_SEEN in deal.steps:
            draft.set(looked=(*deal.looked, place))
    elif deal.picked is None:
        draft.set(picked=place)
        return
    else:
        draft.put(place, deal.card_at(deal.picked))
        draft.put(deal.picked, card)
        draft.events.append(Exchanged(seat, deal.picked, place))
    draft.set(steps=deal.steps[1:], picked=None)
    skip_hopeless_steps(draft)


def discard(draft: Draft, _: Discard) -> None:
    if draft.deal.must_swap:
        raise Refused(Reason.MUST_SWAP)
    _end_turn(draft, _drawn(draft.deal))


def target(deal: Deal, seat: int, place: Place) -> Card:
    """The card that a player aims at, if they may touch it."""
    card = deal.card_at(place)
    if card is None:
        raise Refused(Reason.NO_CARD_THERE)
    if is_safe(deal.rules, deal.caller, seat, place):
        raise Refused(Reason.CALLER_LOCKED)
    return card


def skip_hopeless_steps(draft: Draft) -> None:
    """Drop steps without a legal target. When no step is left, the card lands on the pile."""
    deal = draft.deal
    places = reachable(deal.rules, [hand.slots for hand in deal.hands], deal.caller, deal.turn)
    steps = possible_steps(deal.steps, deal.turn, places, deal.looked)
    draft.set(steps=steps, picked=deal.picked if steps and deal.picked in places else None)
    if not steps:
        _end_turn(draft, _drawn(deal))


def follow_last_lap(draft: Draft, turns: tuple[int, ...]) -> None:
    """Give the turn to the first of the seats that still have one."""
    if turns:
        draft.set(last_turns=turns, turn=turns[0], phase=Phase.DRAW)
    else:
        draft.set(last_turns=(), phase=Phase.LAST_SLAPS)


def _draw_or_count(draft: Draft, seat: int) -> Card | None:
    """The top card of the stock. If there is no card left to draw, the deal ends."""
    card = draft.from_stock(seat)
    if card is None:
        draft.set(phase=Phase.COUNTED, slaps_open=False)
    else:
        draft.events.append(Drew(seat))
    return card


def _drawn(deal: Deal) -> Card:
    assert deal.drawn is not None
    return deal.drawn


def _hold(draft: Draft, seat: int, card: Card) -> None:
    draft.set_hand(seat, replace(draft.deal.hands[seat], unseen=()))
    draft.set(phase=Phase.HOLD, drawn=card, slaps_open=False)


def _end_turn(draft: Draft, card: Card) -> None:
    deal = draft.deal
    draft.events.append(Discarded(deal.turn, card, after_power=deal.phase is Phase.POWER))
    draft.set(pile=(*deal.pile, card), drawn=None, must_swap=False, steps=(), picked=None, looked=())
    draft.set(slaps_open=deal.rules.slaps is not Slaps.NONE, tried=(), slapped=False)
    draft.set(turns_played=deal.turns_played + 1)
    if deal.caller is None:
        draft.set(phase=Phase.DRAW, turn=(deal.turn + 1) % len(deal.hands))
    else:
        follow_last_lap(draft, deal.last_turns[1:])
