"""How seats, slots, cards and players' names are written."""

from collections.abc import Callable
from html import escape

from cambio_tg.game import JOKER, Card, rank
from cambio_tg.match.seats import Person, Seat
from cambio_tg.match.state import Public

from . import Words
from .direction import isolated

BADGES = "🦊🐼🐸🐙🦁🐧🦉🐝🐨🐬🦄🐯🐰🐮🐷🐵"
SUITS = {"s": "♠️", "h": "♥️", "d": "♦️", "c": "♣️"}

# How a front end writes a player's name into a sentence.
Naming = Callable[[Seat | Person], str]


def slot_mark(badge: int, slot: int) -> str:
    return f"{BADGES[badge]}{slot + 1}"


def rank_mark(w: Words, name: str) -> str:
    match name:
        case "A":
            return w.within("ace", "A")
        case "J":
            return w.within("jack", "J")
        case "Q":
            return w.within("queen", "Q")
        case "K":
            return w.within("king", "K")
    return name


def card_mark(w: Words, card: Card) -> str:
    return w("Joker") if card == JOKER else rank_mark(w, rank(card)) + SUITS[card[-1]]


def plain_name(w: Words, name: str) -> str:
    if not name:
        return w("Someone")
    return isolated(name) if w.from_the_right else name


def name_text(w: Words, name: str) -> str:
    """A name as HTML. `player` and `name_in_sentence` return HTML too."""
    return escape(plain_name(w, name), quote=False)


def group_title(w: Words, title: str) -> str:
    """As HTML. The title is empty if the bot does not know it."""
    return name_text(w, title) if title else w("Your group")


def player(w: Words, seat: Seat) -> str:
    return f"{BADGES[seat.badge]} {name_text(w, seat.name)}"


def name_in_sentence(w: Words, match: Public, who: Seat | Person) -> str:
    """The seat's emoji follows the name only if two players have that name."""
    if isinstance(who, Seat) and any(
        each.name == who.name and each.badge != who.badge for each in match.seats
    ):
        return f"{name_text(w, who.name)} {BADGES[who.badge]}"
    return name_text(w, who.name)


def plain_player(w: Words, who: Seat | Person) -> str:
    """An emoji and a name as plain text, joined by a no-break space."""
    return (f"{BADGES[who.badge]}\u00a0" if isinstance(who, Seat) else "") + plain_name(w, who.name)
