"""The name of each setting and of each of its values, for the chat's menu, the live form and the lobby."""

from typing import NamedTuple

from cambio_tg.game import JOKER, POINTS_FIELDS, POWER_FIELDS, LastLap, OutOfRange, Power, SlapMatch, Slaps
from cambio_tg.match.house import (
    CHOICES,
    CLOCKS,
    DEAL_COUNTS,
    House,
    NoGame,
    Preset,
    Value,
    target_of,
    value_of,
)

from . import Words, few_words, later, signed
from .marks import rank_mark


class Group(NamedTuple):
    icon: str
    name: str
    fields: tuple[str, ...]


# The rules of a deal. A button names a group by its key.
GROUPS = {
    "points": Group("💯", later("Points"), (*POINTS_FIELDS.values(), "jokers")),
    "powers": Group("✨", later("Powers"), (*POWER_FIELDS.values(), "swap_takes_own")),
    # Translators: A heading in the rules.
    "turn": Group("🃏", later("Your turn"), ("may_take_discard",)),
    "races": Group("👋", later("Slaps"), ("slaps", "slap_match", "slap_starts_race", "penalty_cards")),
    "call": Group(
        "📣",
        later("The call"),
        ("call_at_any_moment", "call_from_lap", "caller_is_safe", "caller_may_slap", "last_lap"),
    ),
    "count": Group(
        "🏁",
        later("The count"),
        ("added_when_call_fails", "added_when_call_holds", "caller_scores_zero", "caller_wins_tie"),
    ),
    # Translators: Getting rid of all your cards.
    "out": Group("🙌", later("Going out"), ("going_out_ends_deal", "going_out_score")),
}
LANGUAGE = "language"
MODEL_TRANSLATED = later(
    "All languages but English are model-translated. No native speaker has checked them."
)
MATCH_FIELDS = ("deals", "halves", *CLOCKS)

_NAMES = {
    "preset": later("Rules"),
    # Translators: How many deals a match has.
    "deals": later("Deals"),
    # Translators: A total of exactly the target score is halved.
    "halves": later("An exact hit halves the total"),
    "turn_seconds": later("Turn clock"),
    "slap_seconds": later("Time to slap"),
    LANGUAGE: later("Language"),
    "jokers": later("Jokers in the deck"),
    # Translators: One of the two cards that a power swaps must be yours.
    "swap_takes_own": later("A swap must take your own"),
    "may_take_discard": later("Top discard may be taken"),
    "slaps": later("Cards to slap"),
    # Translators: How a slapped card must match the discard: "By points" or "By rank".
    "slap_match": later("Slaps match"),
    "slap_starts_race": later("A slap starts a new race"),
    "penalty_cards": later("Cards for a wrong slap"),
    "call_at_any_moment": later("When to call"),
    "call_from_lap": later("First lap for a call"),
    "caller_is_safe": later("Caller's cards are safe"),
    "caller_may_slap": later("Caller may slap"),
    "last_lap": later("Last lap"),
    "added_when_call_fails": later("A failed call costs"),
    # Translators: The points that the other players add if the call holds.
    "added_when_call_holds": later("Others add if it holds"),
    "caller_scores_zero": later("Caller scores 0 if it holds"),
    "caller_wins_tie": later("Caller wins a tie"),
    "going_out_ends_deal": later("Going out ends the deal"),
    "going_out_score": later("Score for going out"),
}
POWERS = {
    Power.NONE: later("no power"),
    Power.LOOK_OWN: later("look at one of yours"),
    Power.LOOK_OTHER: later("look at another player's"),
    Power.LOOK_ANY: later("look at any card"),
    Power.SWAP: later("swap without looking"),
    Power.LOOK_OTHER_SWAP: later("look at another's, then swap"),
    Power.LOOK_ANY_SWAP: later("look at any card, then swap"),
    Power.LOOK_TWO_SWAP: later("look at two, may swap them"),
    Power.THREE_STEPS: later("see one of each, then swap"),
}
_VALUES: dict[str, dict[Value, str]] = {
    "preset": {
        # Translators: This and the next three name sets of rules, not languages.
        Preset.ITALIAN: later("Italian"),
        Preset.INTERNATIONAL: later("International"),
        Preset.CABO: later("Cabo"),
        Preset.DUTCH: later("Dutch"),
    },
    # Translators: Whose cards may be slapped.
    "slaps": {Slaps.ANY: later("Anyone's"), Slaps.OWN: later("Your own"), Slaps.NONE: later("No slaps")},
    "slap_match": {SlapMatch.POINTS: later("By points"), SlapMatch.RANK: later("By rank")},
    "call_at_any_moment": {True: later("At any time"), False: later("In place of a turn")},
    # Translators: Who gets a turn in the last lap.
    "last_lap": {LastLap.EVERYONE: later("Everyone"), LastLap.TO_DEALER: later("Up to the dealer")},
    **{field: dict(POWERS.items()) for field in POWER_FIELDS.values()},
}
_KINDS = {field: kind for fields in (POINTS_FIELDS, POWER_FIELDS) for kind, field in fields.items()}
# Each of these settings has no effect while another one has one of these values. Going out needs slaps.
MOOT_WHEN: dict[str, tuple[str, tuple[Value, ...]]] = {
    "joker_points": ("jokers", (False,)),
    "halves": ("deals", DEAL_COUNTS),
    **dict.fromkeys(
        (*GROUPS["races"].fields[1:], *GROUPS["out"].fields, "caller_may_slap", "slap_seconds"),
        ("slaps", (Slaps.NONE,)),
    ),
}


def matters(house: House, field: str) -> bool:
    if field not in MOOT_WHEN:
        return True
    other, values = MOOT_WHEN[field]
    return value_of(house, other) not in values


def is_switch(field: str) -> bool:
    """Whether the setting's values are just yes and no."""
    return field not in _VALUES and field in CHOICES and isinstance(CHOICES[field][0], bool)


def kind_name(w: Words, kind: str) -> str:
    """The name of a kind of card from `game.kind`, such as `black K` for `black-K`."""
    if kind == "black-K":
        # Translators: {king} is the letter on a king.
        return w("black {king}", king=rank_mark(w, "K"))
    if kind == "red-K":
        return w("red {king}", king=rank_mark(w, "K"))
    return w("Joker") if kind == JOKER else rank_mark(w, kind)


def setting_name(w: Words, field: str) -> str:
    return kind_name(w, _KINDS[field]) if field in _KINDS else w(_NAMES[field])


def value_name(w: Words, field: str, value: Value) -> str:
    if field in _VALUES:
        return w(_VALUES[field][value])
    if isinstance(value, str):
        # Translators: A match goes on until someone has this total.
        return w.plural("until {n} point", "until {n} points", target_of(value))
    if isinstance(value, bool):
        return w("Yes") if value else w("No")
    return duration(w, value) if field in CLOCKS else signed(value)


def language_name(language: str) -> str:
    return few_words(language, "English").own_name


def why_refused(w: Words, error: OutOfRange | NoGame) -> str:
    if isinstance(error, NoGame):
        return w("Only a match to a target score can halve a total. Nothing was changed.")
    return w(
        "“{setting}” takes a whole number from {low} to {high}. Nothing was changed.",
        setting=setting_name(w, error.field),
        low=signed(error.allowed[0]),
        high=signed(error.allowed[-1]),
    )


def duration(w: Words, seconds: int) -> str:
    if seconds == 0:
        # Translators: There is no clock.
        return w("Off")
    if seconds < 60:
        return w("{n} s", n=seconds)
    return w("{n} min", n=seconds // 60) if seconds < 3_600 else w("{n} h", n=seconds // 3_600)


def named(w: Words, name: str, value: str) -> str:
    return w("{setting}: {value}", setting=name, value=value)


def setting(w: Words, house: House, field: str) -> str:
    """A setting with the value that is in force, such as `Turn clock: 1 min` or `Q = 12`."""
    name, value = setting_name(w, field), value_name(w, field, value_of(house, field))
    return f"{name} = {value}" if field in POINTS_FIELDS.values() else named(w, name, value)
