"""Random house rules, and the presets as the players and the referee know them from the rulebook."""

from dataclasses import dataclass

from msgspec.structs import replace

from cambio_tg.match.house import CHOICES, CLOCKS, NUMBERS, PRESETS, Preset, choose, word_for

from . import reading

_OWN, _OTHER, _SWAP = ("own",), ("other",), ("swap",)
_ITALIAN_POWERS = {"8": _OWN, "9": _OTHER, "10": _SWAP, "J": _OWN + _OTHER + _SWAP}
_INTERNATIONAL_POWERS = {"7": _OWN, "8": _OWN, "9": _OTHER, "10": _OTHER, "J": _SWAP, "Q": _SWAP}


def random_house(rng, **fixed):
    """A preset with a few, many or all of its settings drawn at random. The clocks are the default ones.

    `fixed` sets fields of the house afterwards, as in `random_house(rng, turn_seconds=30)`.
    """
    house, share = PRESETS[rng.choice(list(Preset))], rng.choice([0.1, 0.4, 1])
    for field, values in (CHOICES | NUMBERS).items():
        if field in ("preset", *CLOCKS) or (field == "halves" and not house.target):
            continue
        if rng.random() < share:
            # The ends of a range, and numbers close to the printed ones, are where faults hide.
            near = [value for value in values if field not in NUMBERS or abs(value) <= 13]
            value = rng.choice(rng.choice([near, near, values, (values[0], values[-1])]))
            house = choose(house, field, word_for(value))
    return replace(house, **fixed)


def random_rules(rng):
    return random_house(rng).rules


@dataclass(frozen=True)
class HouseRules:
    """`choices` are the settings' buttons to tap, in order, such as `slap_match-rank`."""

    choices: tuple[str, ...] = ()

    @property
    def international(self) -> bool:
        return "preset-international" in self.choices

    @property
    def last_lap_ends_with_dealer(self) -> bool:
        return "last_lap-dealer" in self.choices

    def points(self, card: str) -> int:
        points = reading.points(card)
        return min(points, 10) if self.international else points

    def match(self, one: str, other: str) -> bool:
        by_rank = "slap_match-rank" in self.choices or (
            self.international and "slap_match-points" not in self.choices
        )
        value = reading.rank if by_rank else self.points
        return value(one) == value(other)

    def power(self, card: str) -> tuple[str, ...]:
        if not self.international:
            return _ITALIAN_POWERS.get(reading.rank(card), ())
        black_king = reading.rank(card) == "K" and reading.points(card) > 0
        return _OTHER + _SWAP if black_king else _INTERNATIONAL_POWERS.get(reading.rank(card), ())

    def scores(self, held: dict[str, int], caller: str | None, out: str | None) -> dict[str, int]:
        scores = dict(held)
        if self.international:
            return scores
        if caller and min(held.values()) < held[caller]:
            scores[caller] += 10
        elif caller:
            scores |= {seat: held[seat] + 5 for seat in held if seat != caller}
        return scores | ({out: -5} if out else {})
