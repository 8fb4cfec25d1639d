"""All that can happen in a table's chat. A signal may become inputs of the match."""

from msgspec import Struct

from cambio_tg.match.ids import User
from cambio_tg.match.seats import Person

from .buttons import Button
from .delivery import Lease, Report
from .stored import Dm


class Signal(Struct, frozen=True):
    pass


class Tap(Signal, frozen=True):
    update: int
    query: str
    person: Person
    button: Button
    message: int
    admin: bool = False


class Reported(Signal, frozen=True):
    reports: tuple[tuple[Lease, Report], ...]


class Renew(Signal, frozen=True):
    """The call of this lease is still under way."""

    lease: str


class Chatter(Signal, frozen=True):
    """Someone's message reached the bot. Its id tells how far the board has been pushed up."""

    message: int


class Summon(Signal, frozen=True):
    """`/cambio` at an active table."""

    user: User


class AnonymousStop(Signal, frozen=True):
    """A second `/stop` confirms, since Telegram may not tell us that whoever taps is the anonymous admin."""

    update: int | str


class DmReach(Signal, frozen=True):
    user: User
    reachable: bool


class Relabel(Signal, frozen=True):
    """The chat's title, or its language. What is empty stays as it is."""

    title: str = ""
    language: str = ""


class ShowMenu(Signal, frozen=True):
    """Put this page of the settings in the board's place, or with None bring the board back."""

    page: str | None


class MovedIn(Signal, frozen=True):
    """The table is now in the supergroup that its group became, in place of the lobby with that message."""

    lobby: int


class InheritDms(Signal, frozen=True):
    """The DMs of a table that this one replaces. They may still show a card."""

    dms: dict[User, Dm]
