"""Deals that version 1 began are played to their count, by the buttons that version 1 posted."""

from cambio_tg.chat.buttons import read_button
from cambio_tg.chat.delivery import CallResult
from cambio_tg.chat.screens.popups import say
from cambio_tg.chat.signals import Tap
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.inputs import Tick
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Stage
from cambio_tg.receipts import RequestId
from cambio_tg.words import words
from tests.released.sample import HERE
from tests.released.test_samples import opened, read_backup
from tests.table.evening import Evening

ANNA, BEN, CILI = range(3)


class Upgraded(Evening):
    def __init__(self, name, down_for=0):
        super().__init__(1, None, 0)
        saved = read_backup(HERE / "v1")
        self.table = opened(next(entry for entry in saved.entries if entry.name == name))
        self.now = saved.made_at + down_for
        self.step(Tick())

    def press(self, position, data, update=None):
        """The answer's text. Telegram then accepts every call, and eight seconds pass."""
        self.updates += 1
        seat, update = self.table.match.seats[position], update or self.updates
        tap = Tap(update, "q", Person(seat.user, seat.name), read_button(data), self.table.chat.board.message)
        answer = self.step(tap, RequestId(seat.user, update))
        text = say(words("en"), answer, seat_view(self.table.match, seat.user, self.now)).text
        for _ in range(16):
            while self.in_flight:
                self.report(CallResult.DONE)
            self.wait(500)
        return text

    @property
    def totals(self):
        assert self.table.match.stage is Stage.COUNT
        return [seat.total for seat in self.table.match.seats]


def test_a_card_in_hand_keeps_its_power_and_the_last_lap_goes_on():
    """Ben is using a 10, after Cili's call. The hands are 5 Q A 10, 5 6 7 3 and 5 9 2 K♥ 8."""
    evening = Upgraded("table:-1002000000044:0")
    assert evening.press(BEN, "1k::4eac98d6:1:eb7fec92:").startswith("10♥️ = 10")
    evening.press(BEN, "1s::4eac98d6:1:eb7fec92:12")
    evening.press(BEN, "1s::4eac98d6:1:eb7fec92:02")
    assert evening.press(ANNA, "1r::4eac98d6:1:eb7fec92:").startswith("4♥️ = 4")
    evening.press(ANNA, "1s::4eac98d6:1:eb7fec92:01")
    assert evening.totals == [5 + 4 + 7 + 10, 5 + 6 + 1 + 3, 23 + 10]


def test_a_slap_in_its_grace_gets_its_verdict_once_and_the_deal_ends_right():
    """Ben has slapped his own 5, from the same hands."""
    evening = Upgraded("table:-1002000000041:0")
    evening.wait(200)
    (verdict,) = evening.table.chat.verdicts
    assert (verdict.query, verdict.answer) == ("1934395052730817926", Answer(Code.WON, badge=BEN))
    assert evening.press(BEN, "1s::425375be:1:b6aafae5:10", update=244272642).startswith("✅")
    for position, verb in (BEN, "c"), (BEN, "c"), (CILI, "r"), (CILI, "x"), (ANNA, "r"), (ANNA, "x"):
        evening.press(position, f"1{verb}::425375be:1:b6aafae5:")
    assert evening.totals == [27 + 5, 16, 23 + 5]


def test_nobody_is_timed_out_for_the_minutes_that_an_upgrade_takes():
    evening = Upgraded("table:-1002000000044:0", down_for=300_000)
    evening.wait(50_000)
    assert evening.table.match.dealt.drawn == "10h" and not evening.table.match.seats[BEN].asleep
