"""The judge finds each kind of fault at a table with live players and a computer, too."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.harness.history import History
from tests.harness.live_club import live_club
from tests.harness.mixed import Company, MixedParty
from tests.harness.players import Style
from tests.harness.referee import Promise
from tests.harness.virtual_time import run
from tests.whole.records import broken, own_copy


async def play():
    """Two deals and a few turns of the third, after which the table comes to rest."""
    async with live_club() as here:
        style = Style(pace=1, laps=2, guesses=0.3)
        party = MixedParty(here.tg, Company(3, live=2, computers=1), style, lambda _: here.connect(), seed=1)
        table = History(here.tg).follow(party)
        party.shown.subscribe(lambda _: len(party.counts) == len(party.discards) == 2 and party.stop())
        async with party.phones_open:
            await party.play()
            await asyncio.sleep(40)
            return table


@pytest.fixture(scope="module")
def recorded():
    return run(play())


@pytest.fixture
def table(recorded):
    return own_copy(recorded)


def counted(table):
    return [deal for deal in table.deals.values() if deal.count]


def find(table, act, mark=""):
    moves = ((deal, move) for deal in counted(table) for move in deal.live_moves if move.ok)
    return next((deal, move) for deal, move in moves if move.act == act and move.text.startswith(mark))


def a_draw_that_was_acknowledged_and_never_made(table):
    deal, draw = find(table, "draw")
    deal.live_moves.append(draw)


def a_penalty_that_nobody_was_told_of(table):
    deal, miss = find(table, "slap", "❌")
    deal.live_moves.remove(miss)


def a_swap_into_another_slot(table):
    swap = find(table, "swap")[1]
    swap.slot = swap.seat + "9"


def a_draw_that_shows_another_card(table):
    for move in counted(table)[0].live_moves:
        move.drawn = "Joker"


def a_computer_that_misses_its_turn(table):
    account = counted(table)[0].account
    turn = [event for event in account.events if event.seat in account.computers and event.kind == "drew"][1]
    events = account.events[account.events.index(turn) :]
    end = next(event for event in events if event.kind == "discarded")
    del account.events[account.events.index(turn) : account.events.index(end) + 1]


def a_race_with_two_winners(table):
    deal, won = find(table, "slap", "✅")
    deal.live_moves.append(replace(won, seat="🦄"))


def a_count_of_other_cards(table):
    hands = counted(table)[0].account.hands
    hands |= {seat: ["Joker"] * len(hand) for seat, hand in hands.items()}


def a_wrong_sum(table):
    scores = counted(table)[0].account.scores
    scores[next(iter(scores))] += 1


def a_wrong_total(table):
    totals = counted(table)[1].account.totals
    totals[next(iter(totals))] += 1


def a_phone_that_is_left_behind(table):
    table.party.phones = [SimpleNamespace(view=table.party.phones[0].view | {"number": 2})]


def an_answer_after_eleven_seconds(table):
    find(table, "draw")[1].answered += 11


def test_fair_play_breaks_no_promise(table):
    assert len(counted(table)) == 2
    assert broken(table) == set()


@pytest.mark.parametrize(
    ("spoil", "promise"),
    [
        (a_draw_that_was_acknowledged_and_never_made, Promise.MOVES),
        (a_penalty_that_nobody_was_told_of, Promise.MOVES),
        (a_swap_into_another_slot, Promise.MOVES),
        (a_draw_that_shows_another_card, Promise.MOVES),
        (a_computer_that_misses_its_turn, Promise.MOVES),
        (a_race_with_two_winners, Promise.RACES),
        (a_count_of_other_cards, Promise.COUNTS),
        (a_wrong_sum, Promise.COUNTS),
        (a_wrong_total, Promise.COUNTS),
        (a_phone_that_is_left_behind, Promise.BOARDS),
        (an_answer_after_eleven_seconds, Promise.RECOVERY),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_judge_finds(table, spoil, promise):
    spoil(table)
    assert broken(table) == {promise}
