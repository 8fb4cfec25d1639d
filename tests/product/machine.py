"""Hypothesis's side: it chooses a venue and then one deed after another, and shrinks a run that fails."""

from collections import Counter

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.harness.virtual_time import Stepper
from tests.product.deeds import DEEDS, LOTS
from tests.product.world import VENUES, World

_SEEDS = st.integers(0, 2**32)


class Evening(RuleBasedStateMachine):
    """The deeds are one rule, since Hypothesis cannot make one rule likelier than another."""

    def __init__(self):
        super().__init__()
        self.world, self._stepper, self._rolled = None, Stepper(), Counter()

    def watch(self, world):
        """Subscribe the checks that follow the play."""

    async def after_a_deed(self, deed):
        pass

    async def at_the_end(self):
        pass

    @initialize(seed=_SEEDS, venue=st.sampled_from(VENUES))
    def gather(self, seed, venue):
        self.world = World(seed)
        self.watch(self.world)
        self._stepper.run(self.world.open(venue))
        self.perform(self.world.rng.choice(["start_a_match"] * 5 + ["race_to_empty_both_hands"]))

    @rule(dice=_SEEDS)
    def do(self, dice):
        # Each deed has its own dice, so that it stays the same when Hypothesis drops the deeds before it.
        # Hypothesis likes to repeat a number, which would repeat the deed.
        self._rolled[dice] += 1
        self.world.rng.seed(f"{self.world.seed} {dice} {self._rolled[dice]}")
        self.perform(self.world.rng.choice(LOTS))

    def perform(self, deed):
        note(f"# {deed}")
        self._stepper.run(DEEDS[deed](self.world))
        self._stepper.run(self.after_a_deed(deed))

    def teardown(self):
        try:
            if self.world and not self._stepper.failed:
                self._stepper.run(self.at_the_end())
        finally:
            self._stepper.close(self.world and self.world.close())
