"""What a player reads in the chat: the lobby, the board, the count, and the cards in an answer.

It goes by marks and not by sentences, so the texts can be reworded freely. The marks are the constants here.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from cambio_tg.sandbox import Message

JOIN, DEAL, ADD_COMPUTER, REMATCH = "➕ Join", "▶️ Deal", "🤖 Add computer", "🔁 Rematch"
LEAVE = "🚪 Leave"
DRAW, USE, DISCARD, LOOK, CALL = "🃏 Draw", "✨ Use", "🗑 Discard", "👀 Look", "📣 Cambio!"
WON, SLOW, WRONG = "✅", "🐢", "❌"
LOCKED = "The caller's cards are locked"
COUNTED, WINNER = "🏁", "🏆"
# On a seat's line.
TO_MOVE, ASLEEP = "👉", "💤"
# The second is for rules that leave the caller's cards in play. In a sentence, a word follows it.
CALLER = re.compile(r"🔒|📣(?! \w)")

CARD = re.compile(r"(?:10|[2-9AJQK])[♠♥♦♣]\ufe0f|Joker")
_EMOJI = "[\U0001f400-\U0001f43f\U0001f980-\U0001f9ae]"
SLOT = re.compile(rf"{_EMOJI}\d+")
_LOOK = re.compile(rf"({SLOT.pattern})\W+({CARD.pattern})")
_SEAT = re.compile(rf"^({TO_MOVE})?[^\S\n]*({_EMOJI})[^\S\n]+([A-Z]\w+)(.*)", re.MULTILINE)
_PILE = re.compile(rf"Pile:.*?({CARD.pattern})", re.DOTALL)
_NUMBER = re.compile(r"-?\d+")
_COUNTDOWN = re.compile(r"(\d+)\s?s")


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
    """A seat is its emoji, and a slot is its button's label. A count's `lines` are what follows each name."""

    message: Message
    kind: Kind
    stamp: Stamp
    seats: dict[str, str] = field(default_factory=dict)  # by name
    lines: dict[str, str] = field(default_factory=dict)
    slots: list[str] = field(default_factory=list)
    pile: str | None = None
    mover: str | None = None
    caller: str | None = None
    someone_asleep: bool = False

    @property
    def ends_match(self) -> bool:
        return self.kind is Kind.COUNT and REMATCH in self.message.labels

    def hand(self, seat: str) -> set[str]:
        return {slot for slot in self.slots if slot[0] == seat}

    def counted(self, seat: str) -> list[str]:
        """The seat's cards in a count."""
        return CARD.findall(self.lines[seat].partition("=")[0])

    def score(self, seat: str) -> int:
        return _numbers(self.lines[seat].partition("=")[2])[0]

    def figures(self, seat: str) -> list[int]:
        """Every number on the lines that name the seat. In a count, its total is one of them."""
        return _numbers(" ".join(line for line in self.message.text.splitlines() if seat in line))


def read(message: Message) -> Screen | None:
    """None for any other message, and for a count that has lost its buttons."""
    text, buttons = message.text, {button.label: button.data for button in message.buttons}
    slots = [label for label in buttons if SLOT.fullmatch(label)]
    if DRAW in buttons and slots:
        # Of the buttons, only a card's and the pile's are sure to name the discard.
        screen = Screen(message, Kind.BOARD, stamp(buttons[slots[0]]), slots=slots)
        screen.pile = found[1] if (found := _PILE.search(text)) else None
    elif data := buttons.get(DEAL) or buttons.get(REMATCH):
        kind = Kind.COUNT if text.startswith(COUNTED) else Kind.LOBBY
        screen = Screen(message, kind, stamp(data)._replace(discard=""))
    else:
        return None
    # Other lines than the seat's own may start with its emoji and name.
    for pointer, seat, name, rest in _SEAT.findall(text):
        screen.seats[name] = seat
        screen.someone_asleep |= ASLEEP in rest
        if "=" in rest:
            screen.lines.setdefault(seat, rest)
        if pointer:
            screen.mover = seat
        if CALLER.search(rest):
            screen.caller = seat
    return screen


def stamp(data: str) -> Stamp:
    _, _, match, deal, discard, _ = data.split(":")
    return Stamp(match, int(deal or 0), discard)


def looks(text: str) -> dict[str, str]:
    """The cards that a look names, by slot."""
    return dict(_LOOK.findall(text))


def held(text: str) -> str | None:
    """The drawn card, in an answer to Draw or Look: the first that is in no slot."""
    return found[0] if (found := CARD.search(_LOOK.sub("", text))) else None


def countdown(text: str) -> int | None:
    """The seconds to wait, if a refusal names them."""
    return int(found[1]) if (found := _COUNTDOWN.search(text)) else None


def rank(card: str) -> str:
    return card if card == "Joker" else card[:-2]


def points(card: str) -> int:
    """By the default rules."""
    if rank(card) == "K" and card[1] in "♥♦":
        return -1
    return int({"Joker": 0, "A": 1, "J": 11, "Q": 11, "K": 11}.get(rank(card), rank(card)))


def _numbers(text: str) -> list[int]:
    return [int(number) for number in _NUMBER.findall(CARD.sub("", text).replace("−", "-"))]
