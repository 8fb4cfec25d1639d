"""Random house rules, and what house rules mean to the scripted players and the referee."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from cambio_tg.match.house import CHOICES, CLOCKS, NUMBERS, PRESETS, House, Preset, choose, word_for

from . import reading

_NAMES = {"7": "seven", "8": "eight", "9": "nine", "10": "ten", "A": "ace", "J": "jack", "Q": "queen"}
_NAMES |= {"Joker": "joker"}
_STEPS = {
    "none": (),
    "other_swap": ("other", "swap"),
    "any_swap": ("any", "swap"),
    "two_swap": ("any", "any", "swap_seen"),
    "three": ("own", "other", "swap"),
}


def random_house(rng, **fixed):
    """A preset with a few, many or all of its settings drawn at random. The clocks are the default ones.

    `fixed` sets fields of the house afterwards, as in `random_house(rng, turn_seconds=30)`.
    """
    house, share = PRESETS[rng.choice(list(Preset))], rng.choice([0.1, 0.4, 1])
    for name, values in (CHOICES | NUMBERS).items():
        if name in ("preset", *CLOCKS) or (name == "halves" and not house.target):
            continue
        if rng.random() < share:
            # The ends of a range, and numbers close to the printed ones, are where faults hide.
            near = [value for value in values if name not in NUMBERS or abs(value) <= 13]
            value = rng.choice(rng.choice([near, near, values, (values[0], values[-1])]))
            house = choose(house, name, word_for(value))
    return replace(house, **fixed)


def random_rules(rng):
    return random_house(rng).rules


@dataclass(frozen=True)
class HouseRules:
    """It takes only the settings' values from `house`. Their meaning is written here anew, from the rules."""

    house: House = field(default_factory=House)

    @property
    def rules(self):
        return self.house.rules

    def points(self, card: str) -> int:
        return getattr(self.rules, f"{_name(card)}_points", reading.points(card))

    def match(self, one: str, other: str) -> bool:
        value = reading.rank if self.rules.slap_match == "rank" else self.points
        return value(one) == value(other)

    def power(self, card: str) -> tuple[str, ...]:
        power = str(getattr(self.rules, f"{_name(card)}_power", "none"))
        if not self.rules.swap_takes_own:
            return _STEPS.get(power, (power,))
        if power == "two_swap":
            return "own", "other", "swap_seen"
        return tuple("swap_own" if step == "swap" else step for step in _STEPS.get(power, (power,)))

    def may_slap(self, seat: str, slot: str, caller: str | None) -> bool:
        rules = self.rules
        if rules.slaps == "none" or (seat == caller and not rules.caller_may_slap):
            return False
        return slot[0] == seat or (rules.slaps == "any" and not (slot[0] == caller and rules.caller_is_safe))

    def scores(self, hands: dict[str, list[str]], caller: str | None) -> dict[str, int]:
        rules, scores = self.rules, {seat: sum(map(self.points, hand)) for seat, hand in hands.items()}
        if caller:
            own, best_other = scores[caller], min(score for seat, score in scores.items() if seat != caller)
            if own < best_other or (own == best_other and rules.caller_wins_tie):
                scores = {seat: score + rules.added_when_call_holds for seat, score in scores.items()}
                scores[caller] = 0 if rules.caller_scores_zero else own
            else:
                scores[caller] += rules.added_when_call_fails
        return scores | {seat: rules.going_out_score for seat, hand in hands.items() if not hand}

    def total(self, seat: str, deals: list[dict[str, int]]) -> int:
        """After the deals with these scores. A missed deal costs its highest, and halves no total."""
        total = 0
        for scores in deals:
            total += scores.get(seat, max(scores.values()))
            if self.house.halves and seat in scores and total == self.house.target:
                total //= 2
        return total


def _name(card: str) -> str:
    """As the settings call it."""
    if (rank := reading.rank(card)) == "K":
        return "red_king" if card[1] in "♥♦" else "black_king"
    return _NAMES.get(rank, "plain")
