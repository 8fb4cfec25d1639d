"""However people come, go, sleep and are removed, staying away gains nothing."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from cambio_tg.game import Place, scores
from cambio_tg.match import inputs
from cambio_tg.match.changes import Ended
from cambio_tg.match.result import standings, winners
from cambio_tg.match.state import Stage
from tests.match.kitchen_table import ANNA, PEOPLE, KitchenTable


class Books(KitchenTable):
    """Writes down each deal's scores by badge, whatever the match makes of them."""

    def __init__(self, *people, **options):
        self.deals = []
        super().__init__(*people, **options)

    def _apply(self, given):
        told = len(self.changes)
        answer = super()._apply(given)
        ends = [each for each in self.changes[told:] if isinstance(each, Ended) and each.after is Stage.DEAL]
        if ends and self.match.deal:
            self.deals.append(
                dict(zip(self.match.order, (each.total for each in scores(self.match.deal)), strict=True))
            )
        return answer


def something_happens(table, rng):
    person, dice, match = rng.choice(PEOPLE), rng.random(), table.match
    if dice < 0.1:
        table.ask(person, inputs.Join)
    elif dice < 0.12:
        table.ask(person, inputs.Leave, sure=True)
    elif dice < 0.13:
        seat = rng.choice(match.seats)
        table.ask(person, inputs.Remove, True, seat.badge, seat.user)
    elif dice < 0.14:
        table.give(
            rng.choice((inputs.Depart(person.user, rng.choice((None, ANNA))), inputs.Forget(person.user)))
        )
    elif dice < 0.3:
        table.wait(rng.choice((6, 6, 35, 70)))
    elif dice < 0.36:
        table.ask(person, inputs.Call, sure=True)
    elif dice < 0.45:
        table.ask(person, inputs.Slap, Place(rng.randrange(4), rng.randrange(4)))
    else:
        table.ask(person, rng.choice((inputs.Ready, inputs.Look, inputs.Draw, inputs.Draw, inputs.Discard)))


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32), st.integers(2, 4), st.sampled_from((2, 3, 5)))
def test_a_missed_deal_costs_its_worst_score_and_only_the_last_deals_players_win(seed, starters, deals):
    rng, table = Random(seed), Books(*PEOPLE[:starters], seed=seed, deals=deals)
    if rng.random() < 0.3:
        table.ask(ANNA, inputs.AddComputer)
    table.ask(ANNA, inputs.Ready)
    for _ in range(1_000):
        if table.match.running:
            something_happens(table, rng)
    for seat in standings(table.match):
        assert seat.total == sum(deal.get(seat.badge, max(deal.values())) for deal in table.deals)
    if table.match.stage is Stage.OVER:
        best = winners(table.match)
        stayed = [seat for seat in table.match.seats if seat.badge in table.deals[-1] and not seat.left]
        rivals = [seat for seat in standings(table.match) if not seat.removed]
        if len(rivals) > 1 and (awake := [seat for seat in stayed if not seat.asleep]):
            assert best and all(seat in stayed for seat in best)
            assert best[0].total <= min(seat.total for seat in awake)
