"""The board's own signs: seats, slots and cards."""

from html import escape

from cambio_tg.game import JOKER, Card, rank
from cambio_tg.match.state import Seat
from cambio_tg.words import Words

BADGES = "🦊🐼🐸🐙🦁🐧🦉🐝🐨🐬🦄🐯🐰🐮🐷🐵"
SUITS = {"s": "♠️", "h": "♥️", "d": "♦️", "c": "♣️"}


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
    return name or w("Someone")


def player(w: Words, seat: Seat) -> str:
    """A seat's emoji and name, as HTML."""
    return f"{BADGES[seat.badge]} {escape(plain_name(w, seat.name), quote=False)}"
