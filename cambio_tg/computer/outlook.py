"""The table as one computer estimates it: a guess for each card, from its memory and the unseen cards."""

from operator import mul

from cambio_tg.game import Card, Place, Slaps, View

from .hands import NO_GROUP, Guess, Hand, Hands
from .kinds import KIND, kinds_of
from .memory import Memory

# A kind's chance is multiplied by this if a clue speaks against it. Players may bluff or forget.
DOUBT = 0.12
# A memory can be wrong, so the computer never assumes that it has seen every card of a kind.
_LEAST_UNSEEN = 0.01


class Outlook:
    def __init__(self, memory: Memory, view: View) -> None:
        if view.seat is None:
            raise ValueError("a computer needs the view of its own seat, not an onlooker's")
        self.view, self.rules, self.seat, self.kinds = view, view.rules, view.seat, kinds_of(view.rules)
        self.laps = memory.turns / len(view.rows)
        self.unseen = self._count_unseen(memory)
        # The chance, for each kind, that the next card from the stock matches it.
        self.slap_chances = self._slap_chances()
        self._guesses: dict[tuple[int | None, int], Guess] = {}
        self._threats: dict[int, float] = {}
        self.stock_card = self._guess(None, 0)
        self.hands: Hands = tuple(self._hand(memory, seat) for seat in range(len(view.rows)))
        self.own = self.hands[self.seat]
        self.rivals = [seat for seat in range(len(view.rows)) if seat != self.seat]
        self.within_reach = [
            seat for seat in self.rivals if seat != view.caller or not self.rules.caller_is_safe
        ]
        self.slap_targets = self.within_reach if self.rules.slaps is Slaps.ANY else []
        self.may_slap = self.rules.slaps is not Slaps.NONE and self._is_not_barred(self.seat)

    def card_at(self, place: Place) -> Guess:
        return self.hands[place.seat].cards[place.slot]

    def seen_kind(self, kind: int, seen_by: int = 0) -> Guess:
        """A card of this kind that the computer has seen."""
        kinds = self.kinds
        return Guess(
            kinds.values[kind], 0.0, kinds.groups[kind], self.slap_chances[kind], seen_by | 1 << self.seat
        )

    def seen_card(self, card: Card, seen_by: int = 0) -> Guess:
        return self.seen_kind(KIND[card], seen_by)

    def threat(self, group: int) -> float:
        """The chance that a rival knows of a card of this group in a rival's hand, and may slap it."""
        if not self._threats:
            self._threats = self._estimate_threats()
        return self._threats[group]

    def _estimate_threats(self) -> dict[int, float]:
        groups = self.kinds.groups
        safe = dict.fromkeys(groups, 1.0)
        rivals = sum(1 << seat for seat in self.rivals if self._is_not_barred(seat))
        for seat in self.rivals if self.rules.slaps is not Slaps.NONE else ():
            slappers = rivals if seat in self.slap_targets else rivals & 1 << seat
            for card in self.hands[seat].cards.values():
                if card.seen_by & slappers:
                    if card.group != NO_GROUP:
                        safe[card.group] = 0.0
                    for group, chance in zip(groups, card.chances, strict=False):
                        safe[group] *= 1 - chance
        return {group: 1 - chance for group, chance in safe.items()}

    def _is_not_barred(self, seat: int) -> bool:
        return seat != self.view.caller or self.rules.caller_may_slap

    def _count_unseen(self, memory: Memory) -> list[float]:
        decks = self.rules.decks(len(self.view.rows))
        left = [copies * decks for copies in self.kinds.copies]
        for kind, gone in enumerate(memory.pile):
            left[kind] -= gone
        for row in (*memory.rows, [memory.held]):
            for belief in row:
                if isinstance(belief, str):
                    left[KIND[belief]] -= 1
        return [
            max(count, _LEAST_UNSEEN * copies) for count, copies in zip(left, self.kinds.copies, strict=True)
        ]

    def _slap_chances(self) -> list[float]:
        groups, unseen = self.kinds.groups, sum(self.unseen)
        chances = dict.fromkeys(groups, 0.0)
        if self.rules.slaps is not Slaps.NONE:
            for group, count in zip(groups, self.unseen, strict=True):
                chances[group] += count / unseen
        return [chances[group] for group in groups]

    def _hand(self, memory: Memory, seat: int) -> Hand:
        cards = {}
        for slot, there in enumerate(self.view.rows[seat]):
            if there:
                place = Place(seat, slot)
                belief, clue = memory.at(place), memory.clue_at(place)
                if isinstance(belief, str):
                    cards[slot] = self.seen_card(belief, clue.seen_by)
                else:
                    guess = self._guess(belief, clue.unlikely)
                    cards[slot] = guess._replace(seen_by=clue.seen_by & ~(1 << self.seat))
        return Hand(seat, self.seat, cards, (self.stock_card,) * self.view.behind[seat])

    def _guess(self, at_most: int | None, unlikely: int) -> Guess:
        if guess := self._guesses.get((at_most, unlikely)):
            return guess
        weights, values = list(self.unseen), self.kinds.values
        for kind, points in enumerate(self.kinds.points):
            if unlikely >> kind & 1:
                weights[kind] *= DOUBT
            if at_most is not None and points > at_most:
                weights[kind] *= DOUBT
        total = sum(weights)
        chances = tuple([weight / total for weight in weights])
        shares = list(map(mul, chances, values))
        mean = sum(shares)
        variance = max(0.0, sum(map(mul, shares, values)) - mean * mean)
        guess = Guess(mean, variance, NO_GROUP, sum(map(mul, chances, self.slap_chances)), 0, chances)
        self._guesses[at_most, unlikely] = guess
        return guess
