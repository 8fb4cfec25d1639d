"""The result of an action, built up while the action is played."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from .actions import Logged, Shuffled
from .deal import Deal, Hand, Place
from .deck import Card
from .events import Event, Look, MovedUp, Reshuffled

ROW = 5
Shuffle = Callable[[list[Card]], None]


class Outcome(Struct, frozen=True):
    """`log` is what this action adds to the deal's log, for `replay`. It is as secret as the deal."""

    deal: Deal
    events: tuple[Event, ...]
    looks: tuple[Look, ...]
    log: tuple[Logged, ...] = ()


@dataclass(slots=True)
class Draft:
    """An outcome while it is being built. All cards move through its methods."""

    deal: Deal
    shuffle: Shuffle
    events: list[Event] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    shuffled: list[Shuffled] = field(default_factory=list)

    def set(self, **changes: object) -> None:
        self.deal = replace(self.deal, **changes)

    def set_hand(self, seat: int, hand: Hand) -> None:
        hands = self.deal.hands
        self.set(hands=(*hands[:seat], hand, *hands[seat + 1 :]))

    def put(self, place: Place, card: Card | None) -> None:
        hand = self.deal.hands[place.seat]
        slots = (*hand.slots[: place.slot], card, *hand.slots[place.slot + 1 :])
        unseen = tuple(slot for slot in hand.unseen if slot != place.slot)
        self.set_hand(place.seat, Hand(slots, hand.behind, unseen))

    def shed(self, place: Place) -> None:
        """Leave a gap, unless a card waits behind the row."""
        hand = self.deal.hands[place.seat]
        self.set_hand(place.seat, replace(hand, behind=hand.behind[1:]))
        self.put(place, hand.behind[0] if hand.behind else None)
        if hand.behind:
            self.events.append(MovedUp(place.seat, place.slot))

    def from_stock(self, seat: int) -> Card | None:
        if not self.deal.stock and len(self.deal.pile) > 1:
            stock = list(self.deal.pile[:-1])
            self.shuffle(stock)
            self.shuffled.append(Shuffled(tuple(stock)))
            self.set(stock=tuple(stock), pile=self.deal.pile[-1:])
            self.events.append(Reshuffled(seat))
        if not self.deal.stock:
            return None
        card = self.deal.stock[-1]
        self.set(stock=self.deal.stock[:-1])
        return card

    def add_penalty(self, seat: int, card: Card) -> int | None:
        """Return the slot that the card took, or None if it has to wait behind the row."""
        deal, hand = self.deal, self.deal.hands[seat]
        slot = hand.slots.index(None) if None in hand.slots else len(hand.slots)
        full = deal.room is not None and sum(max(ROW, len(each.slots)) for each in deal.hands) >= deal.room
        if full and slot == len(hand.slots) >= ROW:
            self.set_hand(seat, replace(hand, behind=(*hand.behind, card)))
            return None
        self.put(Place(seat, slot), card)
        return slot
