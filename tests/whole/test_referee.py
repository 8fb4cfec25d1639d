"""The chaos run's judge finds each kind of fault. Real play is recorded, and then the record is spoilt."""

import asyncio
from copy import copy, deepcopy
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.harness.audit import Audit, unsettled
from tests.harness.history import History
from tests.harness.live_club import live_club
from tests.harness.mixed import Company, MixedParty
from tests.harness.moves import Move
from tests.harness.players import Style
from tests.harness.promises import Breach, Promise
from tests.harness.reading import CARD
from tests.harness.referee import Referee
from tests.harness.reviews import check_review
from tests.harness.virtual_time import run


async def play():
    """Two deals and a few turns of the third, after which the table comes to rest."""
    async with live_club() as here:
        style = Style(pace=1, spread=0.1, laps=2, guesses=0.3, gossip=True)
        party = MixedParty(here.tg, Company(4, live=2, computers=1), style, lambda _: here.connect(), seed=1)
        table = History(here.tg).follow(party)
        party.shown.subscribe(lambda _: len(party.counts) == len(party.discards) == 2 and party.stop())
        async with party.phones_open:
            await party.play()
            await asyncio.sleep(40)
            launch = here.tg.launch_data(party.members[0])
            party.reviews = [await here.look_back(launch, deal.account.review) for deal in counted(table)]
            return table


@pytest.fixture(scope="module")
def recorded():
    return run(play())


@pytest.fixture
def table(recorded):
    chat = recorded.party.chat
    return replace(recorded, party=copy(recorded.party), deals=deepcopy(recorded.deals, {id(chat): chat}))


def broken(table):
    audit = Audit()
    audit.judge(table, unsettled(table))
    return {finding.promise for finding in audit.findings}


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


def find_tap(table, move):
    """The first such move in a deal that was counted."""
    deals = (deal for deal in table.deals.values() if deal.count)
    return next((deal, press) for deal in deals for press in deal.presses if press.move is move)


def a_draw_that_shows_two_cards(table):
    find_tap(table, Move.DRAW)[1].answers.append("Joker = 0, another card")


def a_penalty_that_the_chat_was_not_told_of(table):
    deal, miss = find_tap(table, Move.MISS)
    deal.presses.remove(miss)


def a_race_won_by_a_later_update(table):
    for deal in counted(table):
        won = {press.discard for press in deal.presses if press.move is Move.WON_SLAP}
        for press in deal.presses:
            press.update = 1 if press.move is Move.BEATEN_SLAP and press.discard in won else press.update


def a_count_of_other_cards_in_the_chat(table):
    lines = find_tap(table, Move.DRAW)[0].count.lines
    lines |= {seat: CARD.sub("Joker", line) for seat, line in lines.items()}


def a_board_that_is_a_discard_behind(table):
    board, _ = list(table.deals[table.party.screen.stamp[:2]].discards.values())[-2]
    table.party.screen = replace(board, message=table.party.screen.message)


def a_card_left_in_a_dm(table):
    dm = table.party.tg.private_chat(table.party.players[0].user).messages[-1]
    chat = SimpleNamespace(messages=[replace(dm, text="🦊1 7♣️")])
    table.party.tg = SimpleNamespace(private_chat=lambda user: chat)


def a_time_out(table):
    find_tap(table, Move.DRAW)[0].asleep = 1.0


def a_verdict_after_eleven_seconds(table):
    find_tap(table, Move.WON_SLAP)[1].answered += 11


def a_board_with_a_card_that_was_never_there(table):
    board, _ = next(iter(counted(table)[0].discards.values()))
    board.slots.append("🦊9")


def a_loser_who_is_crowned(table):
    account = counted(table)[-1].account
    account.winners = {max(account.totals, key=account.totals.get)}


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
        (a_draw_that_shows_two_cards, Promise.MOVES),
        (a_penalty_that_the_chat_was_not_told_of, Promise.MOVES),
        (a_race_won_by_a_later_update, Promise.RACES),
        (a_count_of_other_cards_in_the_chat, Promise.COUNTS),
        (a_board_that_is_a_discard_behind, Promise.BOARDS),
        (a_card_left_in_a_dm, Promise.DMS),
        (a_time_out, Promise.CLOCKS),
        (a_verdict_after_eleven_seconds, Promise.RECOVERY),
        (a_board_with_a_card_that_was_never_there, Promise.MOVES),
        (a_loser_who_is_crowned, Promise.COUNTS),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_judge_finds(table, spoil, promise):
    spoil(table)
    assert broken(table) == {promise}


def test_a_review_must_be_of_the_deal_as_it_was_played(table):
    referee = Referee(counted(table)[0], table.party.house)
    referee.replay()
    own, another = deepcopy(table.party.reviews)
    check_review(referee, own)
    steps = own["deal"]["steps"]
    cut_short, backwards = ({"deal": {"steps": each}} for each in (steps[:-1], [*steps, steps[0], *steps]))
    for spoilt in (another, {"refusal": "expired"}, cut_short, backwards):
        with pytest.raises(Breach):
            check_review(referee, spoilt)
