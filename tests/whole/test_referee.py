"""The chaos run's judge finds each kind of fault. Real play is recorded, and then the record is spoilt."""

import asyncio
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.harness.club import club
from tests.harness.history import History
from tests.harness.moves import Move
from tests.harness.players import Party, Style
from tests.harness.reading import CARD, Kind
from tests.harness.referee import Promise
from tests.harness.virtual_time import run
from tests.whole.records import broken, own_copy


async def play():
    """A match and a few turns of its rematch, after which the table comes to rest."""
    async with club() as here:
        history = History(here.tg)

        def stop_in_the_fourth_deal(screen):
            if len(party.counts) == 3 and screen.kind is Kind.BOARD and len(party.discards) == 2:
                party.stop()

        here.tg.faults.jitter = 0.05
        party = Party(here.tg, 3, Style(pace=1, spread=0.1, laps=2, guesses=0.3, gossip=True), seed=1)
        table = history.follow(party)
        party.shown.subscribe(stop_in_the_fourth_deal)
        await party.play()
        await asyncio.sleep(40)
        return table


@pytest.fixture(scope="module")
def recorded():
    return run(play())


@pytest.fixture
def table(recorded):
    return own_copy(recorded)


def find(table, move):
    """The first such move in a deal that was counted."""
    deals = (deal for deal in table.deals.values() if deal.count)
    return next((deal, press) for deal in deals for press in deal.presses if press.move is move)


def a_draw_that_shows_two_cards(table):
    find(table, Move.DRAW)[1].answers.append("Joker = 0, another card")


def a_penalty_that_nobody_was_told_of(table):
    deal, miss = find(table, Move.MISS)
    deal.presses.remove(miss)


def a_race_with_two_winners(table):
    find(table, Move.BEATEN_SLAP)[1].answers = find(table, Move.WON_SLAP)[1].answers


def a_race_won_by_a_later_update(table):
    find(table, Move.BEATEN_SLAP)[1].update = 1


def a_count_of_other_cards(table):
    lines = find(table, Move.DRAW)[0].count.lines
    lines |= {seat: CARD.sub("Joker", line) for seat, line in lines.items()}


def a_wrong_sum(table):
    lines = find(table, Move.DRAW)[0].count.lines
    lines |= {seat: re.sub(r"= \S+", "= 99", line) for seat, line in lines.items()}


def a_wrong_total(table):
    count = [deal.count for deal in table.deals.values() if deal.count][-1]
    count.message = replace(count.message, text=re.sub(r"\d+", "999", count.message.text))


def a_board_that_is_a_discard_behind(table):
    board, _ = list(table.deals[table.party.screen.stamp[:2]].discards.values())[-2]
    table.party.screen = replace(board, message=table.party.screen.message)


def a_card_left_in_a_dm(table):
    dm = table.party.tg.private_chat(table.party.players[0].user).messages[-1]
    chat = SimpleNamespace(messages=[replace(dm, text="🦊1 7♣️")])
    table.party.tg = SimpleNamespace(private_chat=lambda user: chat)


def a_time_out(table):
    find(table, Move.DRAW)[0].asleep = 1.0


def a_verdict_after_eleven_seconds(table):
    find(table, Move.WON_SLAP)[1].answered += 11


def test_fair_play_breaks_no_promise(table):
    assert broken(table) == set()


@pytest.mark.parametrize(
    ("spoil", "promise"),
    [
        (a_draw_that_shows_two_cards, Promise.MOVES),
        (a_penalty_that_nobody_was_told_of, Promise.MOVES),
        (a_race_with_two_winners, Promise.RACES),
        (a_race_won_by_a_later_update, Promise.RACES),
        (a_count_of_other_cards, Promise.COUNTS),
        (a_wrong_sum, Promise.COUNTS),
        (a_wrong_total, Promise.COUNTS),
        (a_board_that_is_a_discard_behind, Promise.BOARDS),
        (a_card_left_in_a_dm, Promise.DMS),
        (a_time_out, Promise.CLOCKS),
        (a_verdict_after_eleven_seconds, Promise.RECOVERY),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_judge_finds(table, spoil, promise):
    spoil(table)
    assert broken(table) == {promise}
