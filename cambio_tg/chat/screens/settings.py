"""The settings menu."""

from collections.abc import Collection
from typing import NamedTuple

from cambio_tg.chat.buttons import Verb
from cambio_tg.game import LastLap, SlapMatch
from cambio_tg.match.house import CHOICES, House, Preset, value_of
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, Words, later, words
from cambio_tg.words.settings import setting
from cambio_tg.words.settings import value_name as choice

from .keyboard import Key, Keys, Screen
from .popups import Popup

# These words are stored, and live on in buttons.
LANGUAGE, SETTINGS_MENU, OPENING = "language", "settings", "opening"
ADMINS = "admins"
WHO = ("usual", ADMINS)


class _Right(NamedTuple):
    """A line and a button's label for each of `WHO`."""

    icon: str
    lines: tuple[str, str]
    labels: tuple[str, str]


# What admins can keep to themselves.
RESERVABLE = {
    SETTINGS_MENU: _Right(
        "🔐",
        (later("Settings: admins and the table's opener"), later("Settings: admins only")),
        (later("Opener sets"), later("Admins set")),
    ),
    OPENING: _Right(
        "🃏",
        (later("Opening games: anyone"), later("Opening games: admins only")),
        (later("All can open"), later("Admins open")),
    ),
}
SETTINGS = dict(
    zip(
        ("preset", "slap_match", "last_lap", "deals", "turn_seconds", "slap_seconds"),
        "📜👋🔁🔢⏱⚡",
        strict=True,
    )
)
_CLOCKS = ("turn_seconds", "slap_seconds")
# How many choices share a row and stay whole at 320 px, where that is not two.
_IN_A_ROW = {"preset": 1, "last_lap": 1, "turn_seconds": 3}
_LABELS: dict[str | int, str] = {
    Preset.ITALIAN: later("Italian rules"),
    SlapMatch.POINTS: later("Slap: points"),
    SlapMatch.RANK: later("Slap: rank"),
    LastLap.EVERYONE: later("Last lap for all"),
    LastLap.TO_DEALER: later("Last lap to the dealer"),
}


class InForce(NamedTuple):
    house: House
    language: str
    admins_only: Collection[str] = ()


class _Choices(NamedTuple):
    icon: str
    line: str
    labels: dict[str, str]
    chosen: str


def language_name(language: str) -> str:
    return words(language).within("the name of this language, in this language", "English")


def menu(w: Words, in_force: InForce, table: TableId, asker: str) -> Screen:
    """`asker` may close it, whatever their rights."""
    key, lines = Keys(table.topic), []
    keyboard: list[list[Key]] = []
    for field in [*SETTINGS, LANGUAGE, *(RESERVABLE if table.can_post and not table.private else ())]:
        icon, line, labels, in_use = _choices(w, in_force, field)
        lines.append(f"{icon} {line}")
        # A button sets a value rather than stepping to the next, so a repeated tap changes nothing.
        keys = [
            key(f"✓ {label}", Verb.CHOOSE, f"{field}-{word}", "primary")
            if word == in_use
            else key(f"{icon} {label}", Verb.CHOOSE, f"{field}-{word}")
            for word, label in labels.items()
        ]
        width = _IN_A_ROW.get(field, 2)
        keyboard += [keys[start : start + width] for start in range(0, len(keys), width)]
    note = w("Clocks and the language change at once. A running match keeps its other rules.")
    text = "\n\n".join(["<b>" + w("⚙️ House rules") + "</b>", "\n".join(lines), note])
    return Screen(text, [*keyboard, [key(w("Done"), Verb.DONE, asker)]])


def chosen(w: Words, in_force: InForce, field: str, *, mid_match: bool) -> Popup:
    line = _choices(w, in_force, field).line
    if not mid_match or field not in SETTINGS:
        return Popup(line)
    if field in _CLOCKS:
        return Popup(line + "\n" + w("Clocks change at once, in this match too."), alert=True)
    return Popup(line + "\n" + w("This holds from the next match. The running one keeps its rules."), True)


def _choices(w: Words, in_force: InForce, field: str) -> _Choices:
    house, language, admins_only = in_force
    if field == LANGUAGE:
        line = w("Language: {value}", value=language_name(language))
        return _Choices("🌐", line, {each: language_name(each) for each in LANGUAGES}, language)
    if right := RESERVABLE.get(field):
        labels, reserved = dict(zip(WHO, map(w, right.labels), strict=True)), field in admins_only
        return _Choices(right.icon, w(right.lines[reserved]), labels, WHO[reserved])
    labels = {
        str(value): _label(w, field, value)
        for value in CHOICES[field][: {"preset": 2, "deals": 6}.get(field)]
    }
    return _Choices(SETTINGS[field], setting(w, house, field), labels, str(value_of(house, field)))


def _label(w: Words, field: str, value: str | int) -> str:
    """The keyboard fills a phone's screen and hides the text, so the buttons say what they set."""
    match field, value:
        case "deals", int(deals):
            return w.plural("{n} deal", "{n} deals", deals)
        case "turn_seconds", 0:
            return w("No clock on a turn")
        case "slap_seconds", _:
            return w("{time} to slap", time=choice(w, field, value))
    return w(_LABELS[value]) if value in _LABELS else choice(w, field, value)
