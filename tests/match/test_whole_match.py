"""A match needs nothing but the game: no chat, no store and no Telegram."""

from cambio_tg.game import ITALIAN, Place
from cambio_tg.match import inputs
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.changes import Judged
from cambio_tg.match.result import winners
from cambio_tg.match.state import Stage
from tests.match.kitchen_table import ANNA, BEN, CILI, KitchenTable

PLAYERS = ANNA, BEN, CILI


def play_a_deal(table):
    """Everyone swaps each drawn card into their first slot, and Anna calls after a lap. Returns the hands."""
    hands = [list(hand.slots) for hand in table.match.deal.hands]
    for person in PLAYERS:
        table.ask(person, inputs.Look)
    turns = 0
    while (position := table.view(ANNA).mover) is not None:
        mover = PLAYERS[position]
        assert table.ask(mover, inputs.Draw).code == Code.HOLDING
        assert [person for person in PLAYERS if table.view(person).deal.drawn] == [mover]
        hands[position][0] = table.view(mover).deal.drawn
        table.ask(mover, inputs.Swap, Place(position, 0))
        if (turns := turns + 1) == 3:
            assert table.ask(ANNA, inputs.Call, sure=True).code == Code.CALLED
        table.wait(5)
    return hands


def test_a_match_is_played_to_its_winner():
    table, totals = KitchenTable(*PLAYERS, deals=3), [0, 0, 0]
    for _ in range(3):
        for person in PLAYERS:
            table.ask(person, inputs.Ready)
        points = [sum(map(ITALIAN.points, hand)) for hand in play_a_deal(table)]
        added = (0, 5, 5) if points[0] == min(points) else (10, 0, 0)
        totals = [sum(each) for each in zip(totals, points, added, strict=True)]
        assert [seat.total for seat in table.view(BEN).seats] == totals
    assert table.view(BEN).stage is Stage.OVER
    assert [seat.name for seat in winners(table.view(BEN))] == [PLAYERS[totals.index(min(totals))].name]


def test_of_two_right_slaps_the_one_made_first_wins_though_it_arrives_second():
    for seed in range(100):
        table = KitchenTable(*PLAYERS, seed=seed)
        table.ask(ANNA, inputs.Ready)
        deal = table.match.deal
        if slots := [n for n, card in enumerate(deal.hands[1].slots) if ITALIAN.match(card, deal.stock[-1])]:
            break
    table.wait(30)
    for move in inputs.Draw, inputs.Discard:
        table.ask(PLAYERS[deal.turn], move)
    assert table.ask(CILI, inputs.Slap, Place(1, slots[0]), sequence=8).code == Code.PENDING
    assert table.ask(BEN, inputs.Slap, Place(1, slots[0]), sequence=7).code == Code.PENDING
    table.wait(0.3)
    assert [change for change in table.changes if isinstance(change, Judged)] == [
        Judged(BEN.user, Answer(Code.WON, badge=1)),
        Judged(CILI.user, Answer(Code.BEATEN, badge=1)),
    ]
