"""A deal written down as it is played: its cards, then its actions and races with their times."""

import zlib
from collections.abc import Iterable

from msgspec import Struct, json

from cambio_tg.game import Deal, Logged, Rules, cards, stacked_deal

from .ids import Badge, Position

# A deal with more entries than this still counts, but has no review. A usual one has under a hundred.
MOST_ENTRIES = 1_500
_TENTH = 100


class RaceRun(Struct, frozen=True, array_like=True, tag="r"):
    """The right slaps of a race, the winner's first. The winning `Slap` is the next entry.

    Each has its time from the discard being shown, or None for a slap in the chat, which nobody can time.
    """

    slaps: tuple[tuple[Position, int | None], ...]


class LateSlap(Struct, frozen=True, array_like=True, tag="l"):
    """A slap that came after the race was won, and so did nothing."""

    seat: Position


Entry = Logged | RaceRun | LateSlap

_decode_lines = json.Decoder(tuple[int, Entry]).decode_lines


class Recording(Struct, omit_defaults=True):
    """It is as secret as the deal until the count.

    The entries are lines of JSON in one string, since every step loads a table but only a review reads them.
    """

    cards: str  # the hands, the first discard and the stock, in the order of drawing, with | between them
    dealer: int
    room: int | None
    began_at: int
    lines: str = ""

    @classmethod
    def of(cls, deal: Deal, now: int) -> "Recording":
        piles = [*(hand.cards for hand in deal.hands), deal.pile, deal.stock[::-1]]
        return cls("|".join(" ".join(pile) for pile in piles), deal.dealer, deal.room, now)

    def add(self, entries: Iterable[Entry], now: int) -> "Recording | None":
        """Returns this recording, or None once the deal is too long to keep."""
        tenths = (now - self.began_at) // _TENTH
        self.lines += "".join(json.encode((tenths, entry)).decode() + "\n" for entry in entries)
        return self if self.lines.count("\n") <= MOST_ENTRIES else None

    def first_deal(self, rules: Rules) -> Deal:
        *hands, (upcard,), stock = map(cards, self.cards.split("|"))
        return stacked_deal(rules, hands, upcard, stock, dealer=self.dealer, room=self.room)

    def entries(self) -> list[tuple[int, Entry]]:
        """Each entry with its time from the deal's start, in milliseconds."""
        return [(tenths * _TENTH, entry) for tenths, entry in _decode_lines(self.lines)]

    def packed(self) -> bytes:
        return zlib.compress(json.encode(self))

    @classmethod
    def unpacked(cls, packed: bytes) -> "Recording":
        return json.decode(zlib.decompress(packed), type=cls)


class CountedDeal(Struct, frozen=True, omit_defaults=True):
    """A line of the score sheet, and the packed recording if the deal was not too long."""

    number: int
    order: list[Badge]
    scores: list[int]  # by position
    totals: dict[Badge, int]  # after this deal, of everyone who has been dealt in
    recording: bytes = b""
