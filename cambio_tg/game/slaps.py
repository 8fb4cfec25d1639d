"""Slaps, and the gifts that follow them."""

from .actions import Give, Reason, Refused, Slap
from .deal import Deal, Phase, Place
from .ending import go_out_if_empty
from .events import Gave, Missed, Slapped
from .outcome import Draft
from .rules import Slaps
from .turns import target


def slap_is_right(deal: Deal, move: Slap) -> bool:
    """Judge a slap without making it, so that a host can gather a race's claims before choosing one."""
    if not 0 <= move.seat < len(deal.hands):
        raise Refused(Reason.NO_SUCH_SEAT)
    if not deal.slaps_open:
        raise Refused(Reason.SLAPS_CLOSED)
    if move.seat in deal.tried:
        raise Refused(Reason.ALREADY_TRIED)
    if not may_slap(deal, move.seat):
        raise Refused(Reason.MAY_NOT_SLAP)
    if deal.rules.slaps is Slaps.OWN and move.place.seat != move.seat:
        raise Refused(Reason.SLAP_OWN)
    return deal.rules.match(target(deal, move.seat, move.place), deal.pile[-1])


def may_slap(deal: Deal, seat: int) -> bool:
    barred = seat == deal.caller and not deal.rules.caller_may_slap
    return deal.slaps_open and seat not in deal.tried and not barred and bool(deal.hands[seat].cards)


def slap(draft: Draft, move: Slap) -> None:
    deal, seat, place = draft.deal, move.seat, move.place
    right = slap_is_right(deal, move)
    card = target(deal, seat, place)
    if not right:
        draft.set(tried=(*deal.tried, seat))
        penalties = [draft.from_stock(seat) for _ in range(deal.rules.penalty_cards)]
        slots = [draft.add_penalty(seat, penalty) for penalty in penalties if penalty]
        draft.events.append(Missed(seat, place, card, bool(slots), next(iter(slots), None), tuple(slots[1:])))
        return
    draft.set(pile=(*deal.pile, card), slaps_open=False, slapped=True)
    draft.events.append(Slapped(seat, place, card))
    if place.seat == seat:
        draft.shed(place)
        _finish_slap(draft, seat)
    else:
        draft.put(place, None)
        draft.set(giver=seat, gap=place)


def give(draft: Draft, move: Give) -> None:
    deal, source = draft.deal, Place(move.seat, move.slot)
    if deal.giver != move.seat or deal.gap is None:
        raise Refused(Reason.NO_GIFT_OWED)
    draft.put(deal.gap, target(deal, move.seat, source))
    draft.events.append(Gave(move.seat, move.slot, deal.gap))
    draft.set(giver=None, gap=None)
    draft.shed(source)
    _finish_slap(draft, move.seat)


def _finish_slap(draft: Draft, seat: int) -> None:
    """The winner now has one card fewer. A new race can start only now, when no gift is owed."""
    go_out_if_empty(draft, seat)
    if draft.deal.rules.slap_starts_race and draft.deal.phase is not Phase.COUNTED:
        draft.set(slaps_open=True, tried=())
