"""Ratings follow places."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from cambio_tg.records.ratings import Rating, rate
from cambio_tg.records.stats import SETTLED_FROM, Stats, leaders, ranking

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
ratings = st.builds(Rating, st.integers(600, 1_500).map(float), st.integers(90, 200).map(float))
places = st.integers(2, 10).flatmap(lambda n: st.lists(st.integers(1, n), min_size=n, max_size=n))


@seeded
@given(places, ratings, st.data())
def test_among_equals_a_better_place_gains_more_and_a_tie_the_same_whoever_else_plays(places, equal, data):
    before = [data.draw(st.just(equal) | ratings) for _ in places]
    after = rate(before, places)
    for one, other in combinations(range(len(places)), 2):
        if before[one] == before[other]:
            gained, placed = after[one].shown - after[other].shown, places[other] - places[one]
            assert (gained > 0, gained == 0) == (placed > 0, placed == 0)


@seeded
@given(places, st.data())
def test_a_sole_winner_never_falls_the_last_never_rises_and_no_step_grows_with_the_table(places, data):
    before = [data.draw(ratings) for _ in places]
    for place, old, new in zip(places, before, rate(before, places), strict=True):
        if places.count(place) == 1:
            assert place > min(places) or new.mean > old.mean
            assert place < max(places) or new.mean < old.mean
        assert abs(new.mean - old.mean) < 115


def test_five_newcomers_of_whom_two_share_the_win():
    assert [each.shown for each in rate([Rating()] * 5, [1, 1, 3, 4, 5])] == [1038, 1038, 1000, 975, 950]


def test_players_with_the_same_figures_share_a_place():
    same = Stats(matches=1, wins=1, rating=Rating(1038))
    assert ranking({1: same, 2: same, 3: Stats(matches=1, rating=Rating())}) == {1: 1, 2: 1, 3: 3}


def test_a_provisional_rating_cannot_take_the_title_from_a_settled_one():
    lucky = Stats(matches=SETTLED_FROM - 1, wins=4, rating=Rating(1150))
    assert leaders({1: lucky, 2: Stats(matches=13, wins=7, rating=Rating(1010))}) == [2]
    assert leaders({1: lucky, 2: Stats(matches=1, rating=Rating(950))}) == [1]
