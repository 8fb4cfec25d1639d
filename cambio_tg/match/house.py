"""House rules: the rules of a deal, the length of a match and its clocks, and how each is changed."""

from collections.abc import Mapping
from enum import StrEnum
from zlib import crc32

from msgspec import Struct, json
from msgspec.structs import replace

from cambio_tg.game import (
    CABO,
    DUTCH,
    INTERNATIONAL,
    ITALIAN,
    POWER_FIELDS,
    RANGES,
    LastLap,
    OutOfRange,
    Power,
    Rules,
    SlapMatch,
    Slaps,
)

Value = str | int  # a bool is an int
# A match to a target score ends after this many deals, even if nobody has reached it.
MOST_DEALS = 20


class Preset(StrEnum):
    ITALIAN = "italian"
    INTERNATIONAL = "international"
    CABO = "cabo"
    DUTCH = "dutch"


class BadChoice(ValueError):
    """No such setting, or no such value of it."""


class NoGame(ValueError):
    """The choices contradict each other: only a match with a target score can halve a total."""


class House(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`preset` only names what the rules started from. `PRESETS` has the `House` of each preset."""

    preset: Preset = Preset.ITALIAN
    rules: Rules = ITALIAN
    deals: int = 3  # with a target, the most deals
    target: int = 0  # if not 0, the match ends when a total reaches it
    halves: bool = False  # whether a total that hits the target exactly is halved
    turn_seconds: int = 60  # 0 turns the clock off
    slap_seconds: int = 5

    def __post_init__(self) -> None:
        if self.halves and not self.target:
            raise NoGame("only a match with a target score can halve a total")


PRESETS = {
    Preset.ITALIAN: House(),
    Preset.INTERNATIONAL: House(preset=Preset.INTERNATIONAL, rules=INTERNATIONAL),
    Preset.CABO: House(preset=Preset.CABO, rules=CABO, deals=MOST_DEALS, target=100, halves=True),
    Preset.DUTCH: House(preset=Preset.DUTCH, rules=DUTCH, deals=MOST_DEALS, target=100),
}
CLOCKS = ("turn_seconds", "slap_seconds")
_YES_OR_NO = (True, False)
_TO = "to"  # the setting `deals` is a number of deals, or this word and a target: `to100`
DEAL_COUNTS = (1, 2, 3, 5, 7, 10)
# A settings button names its field and value by these words, so a choice may be added but never renamed.
CHOICES: dict[str, tuple[Value, ...]] = {
    "preset": tuple(Preset),
    "deals": (*DEAL_COUNTS, f"{_TO}50", f"{_TO}100", f"{_TO}150"),
    "halves": _YES_OR_NO,
    "turn_seconds": (30, 60, 120, 600, 3600, 86400, 0),
    "slap_seconds": (3, 5, 8, 12),
    "jokers": _YES_OR_NO,
    **dict.fromkeys(POWER_FIELDS.values(), tuple(Power)),
    "swap_takes_own": (False, True),
    "may_take_discard": _YES_OR_NO,
    "slaps": tuple(Slaps),
    "slap_match": tuple(SlapMatch),
    "slap_starts_race": _YES_OR_NO,
    "penalty_cards": tuple(RANGES["penalty_cards"]),
    "call_at_any_moment": _YES_OR_NO,
    "call_from_lap": tuple(RANGES["call_from_lap"]),
    "caller_wins_tie": _YES_OR_NO,
    "caller_scores_zero": _YES_OR_NO,
    "caller_is_safe": _YES_OR_NO,
    "caller_may_slap": _YES_OR_NO,
    "last_lap": tuple(LastLap),
    "going_out_ends_deal": _YES_OR_NO,
}
# The settings that take any whole number in a range.
NUMBERS = {field: allowed for field, allowed in RANGES.items() if field not in CHOICES}


def value_of(house: House, field: str) -> Value:
    if field == "deals" and house.target:
        return f"{_TO}{house.target}"
    value: Value = getattr(house if field in House.__struct_fields__ else house.rules, field)
    return value


def target_of(deals: Value) -> int:
    """The target score that a value of the `deals` setting names, or 0."""
    return int(deals.removeprefix(_TO)) if isinstance(deals, str) else 0


def word_for(value: Value) -> str:
    """How a button or a form writes a value."""
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def choose(house: House, field: str, word: str) -> House:
    """The house rules with one choice made. Raises `BadChoice`, `OutOfRange` or `NoGame`."""
    value = _read(field, word)
    if isinstance(value, Preset):
        return _start_from(house, PRESETS[value])
    if field == "deals":
        if target := target_of(value):
            return replace(house, deals=MOST_DEALS, target=target)
        return replace(house, deals=value, target=0, halves=False)
    if field in House.__struct_fields__:
        return replace(house, **{field: value})
    return replace(house, rules=replace(house.rules, **{field: value}))


def choose_all(house: House, words: Mapping[str, str]) -> House:
    """Several choices at once. The preset and the match's length go first, as they reset other settings."""
    for field in sorted(words, key=lambda field: (field != "preset", field != "deals")):
        house = choose(house, field, words[field])
    return house


def fingerprint(house: House, language: str) -> str:
    """A short hash of these settings. A choice carries it, to say which settings the player saw."""
    return f"{crc32(json.encode((house, language))):08x}"


def _read(field: str, word: str) -> Value:
    if allowed := NUMBERS.get(field):
        try:
            # Phones offer several kinds of minus sign.
            return int(word.replace("−", "-").replace("–", "-"))
        except ValueError:
            raise OutOfRange(field, allowed) from None
    for value in CHOICES.get(field, ()):
        if word_for(value) == word:
            return value
    raise BadChoice(field)


def _start_from(house: House, preset: House) -> House:
    """Switch to a preset. The clocks stay, and so does a match length that somebody chose."""
    chosen = value_of(house, "deals") != value_of(PRESETS[house.preset], "deals")
    length = house if chosen else preset
    clocks = {field: getattr(house, field) for field in CLOCKS}
    return replace(preset, deals=length.deals, target=length.target, halves=length.halves, **clocks)
