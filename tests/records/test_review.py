"""A record replays to exactly the count that was posted."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from cambio_tg import game
from cambio_tg.chat.links import Links, ReviewId
from cambio_tg.chat.screens.review import looking_back
from cambio_tg.game import Place
from cambio_tg.live import review_views
from cambio_tg.match import inputs
from cambio_tg.match.changes import Ended
from cambio_tg.match.recording import Recording
from cambio_tg.match.state import Stage
from cambio_tg.records import moments
from cambio_tg.records.past import PastMatch
from cambio_tg.records.review import replay
from cambio_tg.sandbox.formatting import parse
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, units, words
from tests.harness.house_rules import random_house
from tests.match.kitchen_table import ANNA, BEN, CILI, PEOPLE, Evening, KitchenTable


def counted(table):
    (deal,) = [each.deal for each in table.changes if isinstance(each, Ended) and each.deal]
    return deal, replay(Recording.unpacked(deal.recording), table.match.house.rules)


def restack(table, deal):
    table.match.deal, table.match.recording = deal, Recording.of(deal, table.now)


def play_at_random(table, rng):
    match = table.match
    person = rng.choice(PEOPLE[:2])  # whoever else is seated falls asleep
    place = Place(rng.randrange(len(match.order)), rng.randrange(4))
    if rng.random() < 0.15:
        table.wait(rng.choice((1, 4, 31)))
    elif rng.random() < 0.02:
        table.ask(person, inputs.Call, sure=True)
    elif rng.random() < 0.1:
        table.ask(person, inputs.Slap, place, reaction=rng.choice((None, 400, 900)))
    elif rng.random() < 0.5:
        table.ask(person, rng.choice((inputs.Swap, inputs.Pick, inputs.Pick, inputs.Give)), place)
    else:
        table.ask(person, rng.choice((inputs.Look, inputs.Draw, inputs.Take, inputs.Use, inputs.Discard)))


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32), st.integers(2, 3), st.integers(0, 2), st.sampled_from(LANGUAGES))
def test_any_deal_under_any_rules_replays_to_its_count_and_can_be_told(seed, people, computers, language):
    rng = Random(seed)
    table = KitchenTable(*PEOPLE[:people], seed=seed, **asdict(random_house(rng, turn_seconds=30)))
    for _ in range(computers):
        table.ask(ANNA, inputs.AddComputer)
    table.ask(ANNA, inputs.Ready)
    table.wait(2)
    if not computers:
        restack(table, replace(table.match.deal, stock=table.match.deal.stock[:3]))  # for reshuffles
    while table.match.stage is Stage.DEAL:
        play_at_random(table, rng)
    deal, steps = counted(table)
    assert steps[-1].after == table.match.deal
    assert [score.total for score in table.view(ANNA).count.scores] == deal.scores

    past, w = PastMatch(), words(language)
    past.enter_deal(TableId(-1), table.match, deal, table.now)
    assert all(step["line"] for step in review_views.review(w, past, ReviewId("m", 1), 1)["deal"]["steps"])
    assert units(parse(looking_back(w, Links("bot"), ReviewId("m", 1), past).text, "HTML", {}).plain) <= 4_096


def stacked(hands, stock, rules=game.ITALIAN):
    table = Evening(ANNA, BEN, CILI, deals=1, rules=rules)
    table.ask(ANNA, inputs.Ready)
    hands = [game.cards(hand) for hand in hands.split("|")]
    restack(table, game.stacked_deal(rules, hands, "6s", game.cards(stock), dealer=2))
    return table.deal()


def test_what_a_player_has_seen_follows_the_card_and_a_wrong_slap_shows_it_to_all():
    table = stacked("9c Qs Ad 2c|Kh 5s 7h 3c|5h 9d 2d 8h", "10d 4h 4d 4c 4s")
    table.ask(ANNA, inputs.Draw), table.ask(ANNA, inputs.Use)
    for place in Place(0, 2), Place(1, 0):
        table.ask(ANNA, inputs.Pick, place)
    table.ask(CILI, inputs.Slap, Place(2, 3))
    seen = counted(table.finish())[1][-1].seen
    assert (seen[Place(0, 2)], seen[Place(1, 0)], seen[Place(2, 3)], seen[Place(2, 4)]) == (
        {1},
        set(),
        {0, 1, 2},
        set(),
    )


def test_a_margin_is_given_only_where_both_slaps_were_timed_and_a_missed_chance_is_noticed():
    table = stacked("9c Qs Ad 2c|7d 5s 7h 3c|5h 9d 2d 8h", "5d 9s Jh 4c 4s 4d")
    for person in BEN, CILI:
        table.give(inputs.Present(person.user, 600))
    table.turn()
    table.wait(0.9)
    (
        table.ask(BEN, inputs.Slap, Place(1, 1), reaction=820),
        table.ask(CILI, inputs.Slap, Place(2, 0), reaction=700),
    )
    table.turn()
    (
        table.ask(ANNA, inputs.Slap, Place(0, 0), sequence=1),
        table.ask(CILI, inputs.Slap, Place(2, 1), reaction=0),
    )
    table.turn()
    found = moments.moments(counted(table.finish())[1])
    assert [
        (each.winner, each.rival, each.margin) for each in found if isinstance(each, moments.CloseRace)
    ] == [
        (2, 1, 120),
        (0, 2, None),
    ]
    assert [(each.seat, each.card) for each in found if isinstance(each, moments.MissedSlap)] == [(0, "Qs")]


def test_a_slap_that_is_too_late_for_a_slapped_cards_own_race_lost_no_earlier_one():
    rules = replace(game.ITALIAN, slap_starts_race=True)
    table = stacked("5c 5d Ad 2c|5s 6d 7h 3c|9h 9d 2d 8h", "5h 4h 4d 4c 4s", rules)
    table.turn()
    for person, position in (ANNA, 0), (BEN, 1):
        table.ask(person, inputs.Slap, Place(position, 0), sequence=position)
        table.wait(1)
    table.wait(6)
    table.ask(BEN, inputs.Draw)
    table.ask(ANNA, inputs.Slap, Place(0, 1), sequence=2)
    steps = counted(table.finish())[1]
    assert [step.late for step in steps if step.race] == [[], []]
