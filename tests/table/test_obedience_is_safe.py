"""Whoever trusts what Look shows, and does what the board or their latest answer says, takes no penalty."""

import re
from collections import Counter
from random import Random

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from cambio_tg.chat.buttons import read_button
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.delivery import BoardLease, CallResult
from cambio_tg.chat.screens.popups import say
from cambio_tg.chat.signals import Tap
from cambio_tg.game import Reason, rank
from cambio_tg.match.answers import Code
from cambio_tg.match.house import House
from cambio_tg.match.inputs import Open
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Lobby
from cambio_tg.receipts import RequestId
from cambio_tg.words.marks import BADGES
from tests.harness import reading
from tests.screens.tables import screen_of
from tests.table.evening import Evening, W

NAMES = {1: "Anna", 2: "Ben", 3: "Cili", 4: "Dani"}
TAP_A_CARD = re.compile(
    r"[Tt]ap (a card|on a card|one of your|another player's card|any two|the card|a different)"
)


class PowersFirst(Random):
    """With four ranks on top, nearly every turn has a look, and most discards have a match."""

    def shuffle(self, deck):
        super().shuffle(deck)
        deck.sort(key=lambda card: rank(card) in ("8", "9", "10", "J"))


class Obedient(Evening):
    """Everyone sees only the board that Telegram accepted last, which can be well behind the table."""

    def __init__(self, seed):
        super().__init__(seed, House(turn_seconds=30), len(NAMES))
        self.rng = PowersFirst(seed)
        self.board, self.drawn_for, self.told, self.heard = None, {}, {}, Counter()

    def step(self, given, request=None):
        answer = super().step(given, request)
        for lease in self.in_flight:
            if isinstance(lease, BoardLease) and lease.id not in self.drawn_for:
                self.drawn_for[lease.id] = screen_of(self.table, now=self.now)
        return answer

    def accept_calls(self):
        while self.in_flight:
            boards = [lease.id for lease in self.in_flight if isinstance(lease, BoardLease)]
            self.report(CallResult.DONE)
            for done in set(boards) - {lease.id for lease in self.in_flight}:
                self.board = self.drawn_for[done]

    def press(self, user, label):
        keys = [key for row in self.board.keyboard for key in row if key["text"] == label]
        if not keys:
            return ""
        self.updates += 1
        tap = Tap(self.updates, "q", Person(user, NAMES[user]), read_button(keys[0]["callback_data"]), 1)
        answer = self.step(tap, RequestId(user, self.updates))
        assert answer.code not in (Code.WRONG, Code.WRONG_NO_PENALTY), (
            label,
            self.told.get(user),
            self.board.text,
        )
        self.heard[answer.code] += 1
        view = seat_view(self.table.match, user, self.now)
        text = "" if answer.code == Code.PENDING else say(W, answer, view).text
        if answer.code not in (ChatCode.TOO_SOON, Code.SWAP_OWN, Code.GIVE_OWN) and answer.code not in tuple(
            Reason
        ):
            self.told[user] = text, self.board
        return text

    def any_card(self, user):
        seat = self.table.match.seat_of(user)
        slots = [
            key["text"] for row in self.board.keyboard for key in row if reading.SLOT.fullmatch(key["text"])
        ]
        own = [slot for slot in slots if seat and slot[0] == BADGES[seat.badge]]
        return self.rng.choice(self.rng.choice([own or slots, slots]) or ["🃏 Draw"])

    def obey(self, user):
        told, board_then = self.told.get(user, ("", None))
        # An answer stays the latest word until the board shows another discard.
        latest = board_then and pile(board_then) == pile(self.board) and TAP_A_CARD.search(told)
        if latest and "Use first" in told and self.rng.random() < 0.8:
            self.press(user, "✨ Use")
        elif latest or f"{NAMES[user]}, tap a card" in self.board.text or "any button" in self.board.text:
            self.press(user, self.any_card(user))
        elif (top := pile(self.board)[0]) and self.rng.random() < 0.5:
            for slot, card in reading.looks(self.press(user, "👀 Look")).items():
                if reading.points(card) == reading.points(top):
                    self.press(user, slot)
                    return
        else:
            self.press(user, self.rng.choice(["🃏 Draw"] * 6 + ["👀 Look", "▶️ Deal", "➕ Join"]))

    def something_happens(self):
        rng, dice, user = self.rng, self.rng.random(), self.rng.choice(self.people)
        if not (self.table.match.active or self.table.match.next_lobby):
            self.step(Open(Lobby(self.house, Person(user, NAMES[user]), rematch=True)))
            self.accept_calls()
        elif dice < 0.25:
            self.accept_calls()
        elif dice < 0.4:
            self.wait(rng.choice((600, 1_100, 3_000)))
        elif dice < 0.402:
            self.accept_calls()
            self.wait(40_000)
        elif dice < 0.407:
            label = rng.choice(("📣 Cambio!", "📣 Cambio!", "🚪 Leave"))
            self.press(user, label)
            self.wait(1_100)
            self.press(user, label)
        else:
            match = self.table.match
            self.obey(match.seat_at(match.mover).user if match.mover is not None and dice < 0.75 else user)


def pile(board):
    """The top card as the board names it, and the race that its buttons belong to."""
    top = reading.CARD.search(board.text.partition("Pile:")[2])
    cards = [key for row in board.keyboard for key in row if reading.SLOT.fullmatch(key["text"])]
    return top and top[0], cards and reading.stamp(cards[0]["callback_data"])


def test_obedience_is_safe():
    heard = Counter()

    @settings(max_examples=8, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def play(seed):
        evening = Obedient(seed)
        for _ in range(1_200):
            evening.something_happens()
        heard.update(evening.heard)

    play()
    assert all(
        heard[code] for code in (Code.PENDING, Code.GAVE, Code.SWAPPED, Code.POWER_DONE, Code.WELCOME_BACK)
    )
