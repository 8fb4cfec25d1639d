"""What a player reads in the chat: the lobby, the board, the count, and the cards in an answer."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from cambio_tg.sandbox import Message

JOIN, DEAL, REMATCH = "➕ Join", "▶️ Deal", "🔁 Rematch"
DRAW, USE, DISCARD, LOOK, CALL = "🃏 Draw", "✨ Use", "🗑 Discard", "👀 Look", "📣 Cambio!"
WON, SLOW, WRONG = "✅", "🐢", "❌"

CARD = re.compile(r"(?:10|[2-9AJQK])[♠♥♦♣]\ufe0f|Joker")
_EMOJI = "[\U0001f400-\U0001f43f\U0001f980-\U0001f9ae]"
_SLOT = re.compile(rf"{_EMOJI}\d+")
_LOOK = re.compile(rf"({_SLOT.pattern}) ({CARD.pattern})")
_SEAT = re.compile(rf"^(👉 )?({_EMOJI}) ([A-Z]\w+)(.*)", re.MULTILINE)
_PILE = re.compile(rf"Pile: ({CARD.pattern})")
_GIVER = re.compile(rf"^🎁 ({_EMOJI})", re.MULTILINE)


class Kind(Enum):
    LOBBY = auto()
    BOARD = auto()
    COUNT = auto()


class Stamp(NamedTuple):
    """Which match, deal and discard a button belongs to. Before a deal's first discard that is empty."""

    match: str
    deal: int
    discard: str


@dataclass(slots=True)
class Screen:
    """A seat is its emoji, and a slot is its button's label. `lines` has what follows each seat's name."""

    message: Message
    kind: Kind
    stamp: Stamp
    seats: dict[str, str] = field(default_factory=dict)
    lines: dict[str, str] = field(default_factory=dict)
    slots: list[str] = field(default_factory=list)
    pile: str | None = None
    mover: str | None = None
    caller: str | None = None
    giver: str | None = None

    @property
    def ends_match(self) -> bool:
        return self.kind is Kind.COUNT and REMATCH in self.message.labels


def read(message: Message) -> Screen | None:
    """None for any other message, and for a count that has lost its buttons."""
    text, buttons = message.text, {button.label: button.data for button in message.buttons}
    data = buttons.get(DRAW) or buttons.get(DEAL) or buttons.get(REMATCH)
    if data is None:
        return None
    kind = Kind.BOARD if DRAW in buttons else Kind.COUNT if text.startswith("🏁") else Kind.LOBBY
    screen = Screen(message, kind, stamp(data))
    for pointer, seat, name, rest in _SEAT.findall(text):
        screen.seats[name], screen.lines[seat] = seat, rest
        if pointer:
            screen.mover = seat
        if "🔒" in rest:
            screen.caller = seat
    if kind is Kind.BOARD:
        screen.slots = [label for label in buttons if _SLOT.fullmatch(label)]
        screen.pile = found[1] if (found := _PILE.search(text)) else None
        screen.giver = found[1] if (found := _GIVER.search(text)) else None
    return screen


def stamp(data: str) -> Stamp:
    _, _, match, deal, discard, _ = data.split(":")
    return Stamp(match, int(deal or 0), discard)


def looks(text: str) -> dict[str, str]:
    """The cards that a look names, by slot."""
    return dict(_LOOK.findall(text))


def held(text: str) -> str | None:
    """The drawn card, if the answer starts with one."""
    return found[0] if (found := CARD.match(text)) else None


def rank(card: str) -> str:
    return card if card == "Joker" else card[:-2]


def points(card: str) -> int:
    """By the default rules."""
    if rank(card) == "K" and card[1] in "♥♦":
        return -1
    return int({"Joker": 0, "A": 1, "J": 11, "Q": 11, "K": 11}.get(rank(card), rank(card)))
