"""The rate that the workers share, against a Telegram with a limit that they do not know."""

import math

import pytest

from cambio_tg.store.throttle import Calls, Throttle


class Line:
    """Each second the bot sends what it wants and may. What is over the limit waits, or is refused."""

    def __init__(self, workers=1):
        self.throttle, self.now, self.queued, self.workers = Throttle(), 1_000_000, 0, workers

    def run(self, seconds, *, wanted, limit=math.inf, refuses=False, slow=0, floods=0):
        rates = []
        for _ in range(seconds):
            sent = min(wanted, self.throttle.rate / 1.05)
            made = min(limit, self.queued + sent)
            self.queued += sent - made
            held = 1_000 * self.queued / limit
            if refuses:
                calls, self.queued = (sent, 0, self.queued, 0), 0
            else:
                calls = made, made if held > 150 else slow, floods, made * held
            for _ in range(self.workers):
                self.now += 1_000 // self.workers
                pause = self.throttle.hear(Calls(*(round(each / self.workers) for each in calls)), self.now)
                self.queued = max(0, self.queued - pause / 1_000 * sent)
            rates.append(self.throttle.rate)
        return rates


@pytest.mark.parametrize("workers", [1, 4])
def test_the_rate_rises_to_what_is_wanted_within_half_a_minute_and_not_far_beyond(workers):
    rates = Line(workers).run(120, wanted=200)
    assert min(rates[30:]) > 210 and max(rates) < 300


def test_a_rate_that_is_not_used_is_not_raised():
    assert set(Line().run(60, wanted=20)) == {30}


def test_a_rate_that_is_no_longer_used_is_given_up():
    line = Line()
    line.run(60, wanted=200)
    assert line.run(60, wanted=5)[-1] == 30


@pytest.mark.parametrize("refuses", [False, True])
@pytest.mark.parametrize("limit", [30, 100])
def test_the_rate_settles_near_a_limit_and_tries_it_ever_more_rarely(limit, refuses):
    rates = Line().run(1_200, wanted=500, limit=limit, refuses=refuses)[600:]
    assert min(rates) >= 0.8 * limit and max(rates) < 1.35 * limit
    assert 0 < sum(rate > limit * 1.05 for rate in rates) < 20


def test_a_limit_that_is_lifted_is_found_out():
    line = Line()
    line.run(600, wanted=200, limit=30)
    assert line.run(340, wanted=200)[-1] > 210


def test_a_few_slow_or_flooded_chats_do_not_hold_back_the_others():
    assert Line().run(60, wanted=200, slow=5, floods=1)[-1] > 210
