"""House rules as the players and the referee know them: from the rulebook, not the game's code."""

from dataclasses import dataclass

from . import reading

_OWN, _OTHER, _SWAP = ("own",), ("other",), ("swap",)
_ITALIAN_POWERS = {"8": _OWN, "9": _OTHER, "10": _SWAP, "J": _OWN + _OTHER + _SWAP}
_INTERNATIONAL_POWERS = {"7": _OWN, "8": _OWN, "9": _OTHER, "10": _OTHER, "J": _SWAP, "Q": _SWAP}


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
