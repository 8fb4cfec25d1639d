"""A chat's house rules."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from cambio_tg.game import INTERNATIONAL, ITALIAN, LastLap, Rules, SlapMatch


class Preset(StrEnum):
    ITALIAN = "italian"
    INTERNATIONAL = "international"


PRESETS = {Preset.ITALIAN: ITALIAN, Preset.INTERNATIONAL: INTERNATIONAL}


class House(Struct, frozen=True, kw_only=True, omit_defaults=True):
    preset: Preset = Preset.ITALIAN
    slap_match: SlapMatch = SlapMatch.POINTS
    last_lap: LastLap = LastLap.EVERYONE
    deals: int = 3
    turn_seconds: int = 60  # 0 turns the clock off
    slap_seconds: int = 5

    @property
    def rules(self) -> Rules:
        return replace(PRESETS[self.preset], slap_match=self.slap_match, last_lap=self.last_lap)


# A settings button names its field and value by these words, so a choice may be added but never renamed.
CHOICES: dict[str, tuple[str | int, ...]] = {
    "preset": tuple(Preset),
    "slap_match": tuple(SlapMatch),
    "last_lap": tuple(LastLap),
    "deals": (1, 2, 3, 5, 7, 10),
    "turn_seconds": (30, 60, 120, 600, 3600, 86400, 0),
    "slap_seconds": (3, 5, 8, 12),
}


def choose(house: House, field: str, word: str) -> House | None:
    """The house rules with one choice made, or None if it is not on the menu."""
    for value in CHOICES.get(field, ()):
        if str(value) == word:
            if isinstance(value, Preset):
                house = replace(house, slap_match=PRESETS[value].slap_match)
            return replace(house, **{field: value})
    return None
