"""A deal in one line, and its moves in another.

`Game("As 2s / 3s 4s | 5h 6h")` is the hands of A and B, then the stock in the order of drawing. The last
seat deals, so A starts. `game.play("A draw swap 1, B slap A2 give 1")` is who acts and what they do.
Slots count from 1, as they do in the rules.
"""

from random import Random

import pytest

from cambio_tg.game import (
    ITALIAN,
    Call,
    Count,
    Discard,
    Draw,
    Give,
    OpeningLook,
    Pick,
    Place,
    Refused,
    SkipTurn,
    Slap,
    Start,
    Swap,
    Take,
    Use,
    cards,
    play,
    scores,
    stacked_deal,
)

SEATS = "ABCDEFGHIJ"
HOST = {"start": Start(), "count": Count()}
BARE = {
    "look": OpeningLook,
    "draw": Draw,
    "take": Take,
    "use": Use,
    "discard": Discard,
    "call": Call,
    "skip": SkipTurn,
}
AT_SLOT = {"swap": Swap, "give": Give}
AT_PLACE = {"pick": Pick, "slap": Slap}


def place(text):
    return Place(SEATS.index(text[0]), int(text[1:]) - 1)


def actions(script):
    for clause in script.split(","):
        words = iter(clause.split())
        who = next(words)
        if who in HOST:
            yield HOST[who]
            continue
        seat = SEATS.index(who)
        for verb in words:
            if verb in AT_SLOT:
                yield AT_SLOT[verb](seat, int(next(words)) - 1)
            elif verb in AT_PLACE:
                yield AT_PLACE[verb](seat, place(next(words)))
            else:
                yield BARE[verb](seat)


class Game:
    """`events` and `looks` are those of the latest script."""

    def __init__(self, line, rules=ITALIAN, *, upcard="Qc", dealer=None, room=None, started=True):
        rows, _, stock = line.partition("|")
        hands = [cards(row) for row in rows.split("/")]
        dealer = len(hands) - 1 if dealer is None else SEATS.index(dealer)
        self.deal = stacked_deal(rules, hands, cards(upcard)[0], cards(stock), dealer=dealer, room=room)
        self.rng, self.events, self.looks = Random(0), [], []
        if started:
            self.play("start")

    def play(self, script):
        self.events, self.looks = [], []
        for action in actions(script):
            self.act(action)
        return self

    def act(self, action):
        outcome = play(self.deal, action, self.rng)
        self.deal = outcome.deal
        self.events += outcome.events
        self.looks += outcome.looks
        return outcome

    def refusal(self, script):
        """Why the one action of the script is refused."""
        [action] = actions(script)
        with pytest.raises(Refused) as refused:
            play(self.deal, action, self.rng)
        return refused.value.reason

    @property
    def hands(self):
        """The rows as they were written, with `_` for a gap and brackets for a card behind the row."""
        return " / ".join(
            " ".join([*(card or "_" for card in hand.slots), *(f"({card})" for card in hand.behind)])
            for hand in self.deal.hands
        )

    @property
    def pile(self):
        return " ".join(self.deal.pile)

    @property
    def turn(self):
        return SEATS[self.deal.turn]

    @property
    def seen(self):
        """Who saw what, such as `["A 8s"]`."""
        return [f"{SEATS[look.seat]} {look.card}" for look in self.looks]

    @property
    def scores(self):
        return [score.total for score in scores(self.deal)]

    def last_lap(self):
        """Everyone who still has a turn draws and discards. Returns their seats, such as `"BC"`."""
        seats = ""
        while self.deal.last_turns:
            seats += self.turn
            self.play(f"{self.turn} draw discard")
        return seats
