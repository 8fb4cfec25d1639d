"""The few moments that decided a deal. Each is a plain fact, and names the step that shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from cambio_tg import game
from cambio_tg.game import Card, Place

from .review import Step, points

_MOST_OF_A_KIND = 2
# A swap is big if it added more points to a hand than an average card is worth.
_MANY_POINTS = 7


class CloseRace(NamedTuple):
    """`margin` is in milliseconds, and None unless both slaps were timed."""

    step: int
    winner: int
    rival: int
    margin: int | None
    in_chat: bool  # both slapped in the chat, so Telegram's order decided
    late: bool = False  # the rival's slap came after the verdict


class MissedSlap(NamedTuple):
    step: int
    seat: int
    place: Place
    card: Card
    discard: Card


class BigSwap(NamedTuple):
    step: int
    seat: int
    gainer: int  # whose hand took on the points
    points: int


class CallMade(NamedTuple):
    step: int
    seat: int
    cards: int
    cards_seen: int
    points_seen: int
    points_held: int


Moment = CloseRace | MissedSlap | BigSwap | CallMade


def moments(steps: list[Step]) -> list[Moment]:
    rules = steps[0].after.rules
    races = sorted(_races(steps), key=lambda race: (race.late, race.margin is None, race.margin or 0))
    misses = sorted(_missed_slaps(steps), key=lambda miss: -rules.points(miss.card))
    swaps = sorted(_swaps(steps), key=lambda swap: -swap.points)
    chosen: list[Moment] = [*races[:_MOST_OF_A_KIND], *misses[:_MOST_OF_A_KIND], *swaps[:_MOST_OF_A_KIND]]
    return sorted([*chosen, *_calls(steps)], key=lambda moment: moment.step)


def race_of(number: int, step: Step) -> CloseRace | None:
    """The race between the winner of this step's slap and their nearest rival, if they had one."""
    if step.race is None:
        return None
    (winner, first), *rivals = step.race.slaps
    if rivals:
        rival, second = rivals[0]
        margin = None if first is None or second is None else second - first
        return CloseRace(number, winner, rival, margin, in_chat=first is None and second is None)
    return CloseRace(number, winner, step.late[0].seat, None, in_chat=False, late=True) if step.late else None


def _races(steps: list[Step]) -> Iterator[CloseRace]:
    return filter(None, (race_of(number, step) for number, step in enumerate(steps)))


def _missed_slaps(steps: list[Step]) -> Iterator[MissedSlap]:
    """Discards that nobody slapped, though a player had seen a match that they were free to slap."""
    for number, step in enumerate(steps):
        if not any(isinstance(event, game.Discarded) for event in step.events) or _was_slapped(steps, number):
            continue
        deal = step.after
        chances = [
            MissedSlap(number, seat, place, card, deal.pile[-1])
            for seat in range(len(deal.hands))
            for place in game.slap_targets(game.view(deal, seat))
            if step.has_seen(seat, place)
            and (card := deal.card_at(place))
            and deal.rules.match(card, deal.pile[-1])
            # Nobody misses out by keeping a card of their own that lowers their total.
            and (place.seat != seat or deal.rules.points(card) > 0)
        ]
        yield from sorted(chances, key=lambda chance: chance.place.seat != chance.seat)[:1]


def _was_slapped(steps: list[Step], discard: int) -> bool:
    for step in steps[discard + 1 :]:
        if isinstance(step.action, game.Slap | game.Draw | game.Take | game.SkipTurn):
            return isinstance(step.action, game.Slap)
    return False


def _swaps(steps: list[Step]) -> Iterator[BigSwap]:
    for number, step in enumerate(steps):
        for event in step.events:
            if isinstance(event, game.Exchanged | game.Swapped):
                seats = range(len(step.after.hands))
                rise, gainer = max((step.points(seat) - points(step.before, seat), seat) for seat in seats)
                if rise >= _MANY_POINTS:
                    yield BigSwap(number, event.seat, gainer, rise)


def _calls(steps: list[Step]) -> Iterator[CallMade]:
    for number, step in enumerate(steps):
        if isinstance(step.action, game.Call):
            seat, deal = step.action.seat, step.after
            hand = deal.hands[seat]
            seen = [
                card
                for slot, card in enumerate(hand.slots)
                if card and step.has_seen(seat, Place(seat, slot))
            ]
            known = sum(map(deal.rules.points, seen))
            yield CallMade(number, seat, len(hand.cards), len(seen), known, step.points(seat))
