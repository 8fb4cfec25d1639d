"""What an action makes known: events to everyone, looks to one seat."""

from msgspec import Struct

from .deal import Place
from .deck import Card


class _Event(Struct, frozen=True, array_like=True, tag=True):
    """The class name and the order of the fields are stored."""

    seat: int


class Drew(_Event, frozen=True):
    pass


class Took(_Event, frozen=True):
    card: Card


class Reshuffled(_Event, frozen=True):
    """The pile became the stock, because this seat needed a card."""


class Swapped(_Event, frozen=True):
    """The card in hand went into the slot."""

    slot: int


class Looked(_Event, frozen=True):
    place: Place


class Exchanged(_Event, frozen=True):
    """Two face-down cards changed places, unseen."""

    one: Place
    other: Place


class Discarded(_Event, frozen=True):
    card: Card
    after_power: bool


class Slapped(_Event, frozen=True):
    place: Place
    card: Card


class Missed(_Event, frozen=True):
    """A wrong slap. `penalty_slot` is None if the card waits behind the row, or if there was none.

    `more_slots` has the same for each penalty card after the first.
    """

    place: Place
    card: Card
    penalised: bool
    penalty_slot: int | None
    more_slots: tuple[int | None, ...] = ()

    @property
    def penalty_slots(self) -> tuple[int | None, ...]:
        """The slot of each penalty card, or None for one that waits behind the row."""
        return (self.penalty_slot, *self.more_slots) if self.penalised else ()


class Gave(_Event, frozen=True):
    slot: int
    to: Place


class MovedUp(_Event, frozen=True):
    """A card that waited behind the row filled this gap."""

    slot: int


class Called(_Event, frozen=True):
    pass


class WentOut(_Event, frozen=True):
    pass


Event = (
    Drew
    | Took
    | Reshuffled
    | Swapped
    | Looked
    | Exchanged
    | Discarded
    | Slapped
    | Missed
    | Gave
    | MovedUp
    | Called
    | WentOut
)


class Look(Struct, frozen=True):
    """A card that one seat saw. Without a place, it is the card that they drew."""

    seat: int
    place: Place | None
    card: Card
