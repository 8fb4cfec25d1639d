"""All that can happen to a match."""

from enum import StrEnum

from msgspec import Struct

from cambio_tg.computer import Level
from cambio_tg.game import Place

from .house import House
from .ids import Badge, User
from .seats import Person
from .state import Lobby


class Seen(Struct, frozen=True):
    """What the player's screen showed: the match's id, the deal's number and the race's token.

    The live table also gives the `turn_number`, since it sends a move again after any time off the network.
    """

    match: str
    deal: int = 0
    race: str = ""
    turn: int | None = None


class Input(Struct, frozen=True):
    pass


# What a person does at the table. Each of these wakes a seat that was asleep.


class Request(Input, frozen=True):
    person: Person
    seen: Seen


class Wake(Request, frozen=True):
    """A tap that only shows that the person is there."""


class Join(Request, frozen=True):
    pass


class Leave(Request, frozen=True):
    sure: bool = False


class Ready(Request, frozen=True):
    """A tap on Deal. A lobby deals at once, and a count waits until all are ready."""


class AddComputer(Request, frozen=True):
    pass


class SetLevel(Request, frozen=True):
    badge: Badge
    level: Level


class Skip(Request, frozen=True):
    """A lone player skips to the next discard. Among people, this skips a player who is long overdue."""


class Break(Request, frozen=True):
    pass


class EndBreak(Request, frozen=True):
    pass


# Moves, by someone who is dealt in.


class Move(Request, frozen=True):
    pass


class Look(Move, frozen=True):
    """Take the opening look, or else see again the cards that are still face up."""


class PutDown(Move, frozen=True):
    """Turn the cards that the player is looking at face down early."""


class Draw(Move, frozen=True):
    pass


class Take(Move, frozen=True):
    """Take the top discard if the rules allow it, or else ask about it."""


class Use(Move, frozen=True):
    pass


class Discard(Move, frozen=True):
    pass


class Swap(Move, frozen=True):
    place: Place


class Pick(Move, frozen=True):
    place: Place


class Give(Move, frozen=True):
    place: Place


class Slap(Move, frozen=True):
    """Of two slaps from the chat, the one with the lower `sequence` was made first.

    One from the live table has a `reaction` instead: the time that the phone claims to have measured.
    """

    place: Place
    sequence: int = 0
    reaction: int | None = None


class Pass(Move, frozen=True):
    """The player will not slap this discard."""


class Call(Move, frozen=True):
    sure: bool = False


# Orders, which need a right or the consent of others: see `consent.py`.


class Order(Input, frozen=True):
    person: Person
    seen: Seen
    admin: bool


class Unless(StrEnum):
    """What a player who asks to stop does unless all the others agree. The values are in buttons' data."""

    NOTHING = ""  # they were told that it would simply stop
    LEAVE = "leave"
    WAIT = "wait"


class Stop(Order, frozen=True):
    unless: Unless = Unless.NOTHING


class Remove(Order, frozen=True):
    """It names the user as well as the badge, which a newcomer may have taken since."""

    badge: Badge
    user: User


# What the service decides, on a command or on news from Telegram.


class Open(Input, frozen=True):
    lobby: Lobby


class StartLesson(Input, frozen=True):
    pupil: Person
    own_house: House = House()


class Close(Input, frozen=True):
    """End the match, whoever asked. It is recorded as it stands."""


class SetHouse(Input, frozen=True):
    """`fields` are the settings that were chosen. `impartial` is true of an admin who has no seat."""

    house: House
    fields: tuple[str, ...] = ()
    impartial: bool = False


class FollowChat(Input, frozen=True):
    """The chat's settings were changed here after the match, so a rematch takes them."""


class Depart(Input, frozen=True):
    """This person has left the group, or was put out of it by an admin."""

    user: User
    removed_by: Person | None = None


class Rename(Input, frozen=True):
    person: Person


class NewRating(Struct, frozen=True):
    rating: int
    change: int
    provisional: bool


class Rate(Input, frozen=True):
    """Each person's rating after this match."""

    ratings: dict[User, NewRating]


class Forget(Input, frozen=True):
    user: User


# What a front end reports about itself.


class Shown(Input, frozen=True):
    """The players can see this version, since `at`."""

    version: int
    at: int


class NotShown(Input, frozen=True):
    """The players may be unable to see or to move, so their time starts again when they are next shown."""


class Unreachable(Input, frozen=True):
    """The players cannot be shown anything, so the match pauses."""


class Reachable(Input, frozen=True):
    pass


class HoldDraws(Input, frozen=True):
    until: int


class Outage(Input, frozen=True):
    """Moves have not been getting through, so nobody is to blame for the wait."""


class Present(Input, frozen=True):
    """This person is at the live table. The front end must repeat this before their presence runs out."""

    user: User
    allowance: int
    socket: int = 0


class Away(Input, frozen=True):
    """The page behind this socket is hidden or closed. With no socket, the person has tapped in the chat."""

    user: User
    socket: int | None = None


class Watch(Input, frozen=True):
    """Somebody follows the live table, so the match keeps a log for a while."""


class Tick(Input, frozen=True):
    """Do all that has become due."""
