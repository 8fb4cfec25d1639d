"""A table on its own, at which people tap at random."""

from collections import Counter
from random import Random

import pytest

from cambio_tg.chat import signals
from cambio_tg.chat.budget import Budget
from cambio_tg.chat.buttons import Verb, read_button
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.context import Surroundings
from cambio_tg.chat.delivery import CallResult, DmLease, Report
from cambio_tg.chat.screens.menus import ask_remove
from cambio_tg.chat.screens.popups import say
from cambio_tg.chat.screens.table_messages import dm_screen
from cambio_tg.match import inputs
from cambio_tg.match.answers import Code
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Lobby
from cambio_tg.receipts import RequestId
from cambio_tg.store.format import TABLE, encode_body, with_header
from cambio_tg.table import Table, step
from cambio_tg.table_id import TableId
from cambio_tg.words import words
from tests.screens.tables import help_of, screen_of, view_of

W = words("en")
AT_THE_TABLE = [verb for verb in Verb if verb.value in "jldavotruxkchps"]


class Evening:
    """A table that goes through the stored format at every step, with Telegram reduced to its verdicts."""

    def __init__(self, seed, house, people):
        self.rng, self.house, self.people = Random(seed), house, range(1, people + 1)
        self.table, self.budget, self.now, self.due = Table(TableId(-1)), Budget(), 10**12, None
        self.in_flight, self.old_buttons, self.updates, self.dms = [], [], 0, {}

    def step(self, given, request=None):
        self.table = table = TABLE.decode(with_header(encode_body(self.table)))
        result, _, leases, self.due = step(
            table, given, Surroundings(self.now, self.rng, self.budget), request
        )
        self.in_flight += leases
        for lease in leases:
            if isinstance(lease, DmLease):
                dm_screen(table.chat, table.match.seat_of(lease.user), lease.cards)
        assert self.due is None or self.due > self.now
        if deal := table.match.deal:
            held = [card for hand in deal.hands for card in hand.cards] + [deal.drawn] * bool(deal.drawn)
            assert table.match.lesson_step is not None or Counter(
                [*held, *deal.stock, *deal.pile]
            ) == Counter(deal.rules.deck * deal.rules.decks(len(deal.hands)))
        assert len(table.match.present) <= 10 and len({seat.badge for seat in table.match.seats}) == len(
            table.match.seats
        )
        return result

    def wait(self, milliseconds):
        end = self.now + milliseconds
        while self.due is not None and self.due <= end:
            self.now = self.due
            self.step(inputs.Tick())
        self.now = end

    def report(self, result):
        lease = self.in_flight.pop(self.rng.randrange(len(self.in_flight)))
        self.updates += 1
        if isinstance(lease, DmLease) and lease.message and result in (CallResult.DONE, CallResult.UNKNOWN):
            self.dms[lease.message] = lease.cards
        elif isinstance(lease, DmLease) and result in (CallResult.GONE, CallResult.BARRED):
            self.dms.pop(lease.message, None)
        self.step(signals.Reported(((lease, Report(result, self.updates, 3_000)),)))

    def tap(self):
        rng, table = self.rng, self.table
        screen = ask_remove(W, view_of(table), 0) if rng.random() < 0.01 else screen_of(table)
        assert sum(map(len, screen.keyboard)) <= 100
        buttons = [
            read_button(key["callback_data"]) for row in screen.keyboard for key in row if "url" not in key
        ]
        buttons = [button for button in buttons if button.verb in AT_THE_TABLE]
        if not buttons:
            return
        verb = rng.choice([button.verb for button in buttons] + [Verb.DRAW, Verb.USE, Verb.DISCARD] * 4)
        button = rng.choice([button for button in buttons if button.verb is verb] or buttons)
        self.old_buttons.append(button)
        if rng.random() < 0.1:
            button = rng.choice(self.old_buttons)
        mover = table.match.mover is not None and table.match.seat_at(table.match.mover).user
        user = mover if mover and rng.random() < 0.5 else rng.choice(self.people)
        for _ in range(rng.choice((1, 1, 2))):
            self.updates += 1
            tap = signals.Tap(
                self.updates, "q", Person(user, "P"), button, table.chat.board.message, rng.random() < 0.5
            )
            answer = self.step(tap, RequestId(user, self.updates))
            if answer.code == ChatCode.HELP:
                assert help_of(self.table, user).text
            elif answer.code != Code.PENDING:
                assert say(W, answer, seat_view(self.table.match, user, self.now), "/cambio").text
            self.wait(rng.choice((0, 100, 1_100)))

    def something_happens(self):
        rng, dice, user = self.rng, self.rng.random(), self.rng.choice(self.people)
        if not (self.table.match.active or self.table.match.next_lobby):
            self.step(inputs.Open(Lobby(self.house, Person(user, "P"), rematch=True)))
        elif self.in_flight and dice < 0.9:
            self.report(CallResult.DONE if rng.random() < 0.9 else rng.choice(list(CallResult)))
        elif dice < 0.005:
            self.step(rng.choice((inputs.Depart(user), inputs.Forget(user), signals.DmReach(user, True))))
        elif dice < 0.01:
            self.step(signals.Summon(user))
        elif dice < 0.15:
            self.wait(rng.choice((300, 2_000, 6_000)))
        else:
            self.tap()

    def everyone_goes_home(self):
        self.step(inputs.Reachable())
        for _ in range(5_000):
            if self.in_flight:
                self.report(CallResult.DONE)
            elif self.due is None:
                return
            else:
                self.wait(self.due - self.now)
        pytest.fail("the table never came to rest")
