"""The settings menu: one message whose pages each fit a phone.

A button's argument is `<setting>-<value>`, or `page-<name>` to turn to a page. A long list of values has
several sheets, and `page-<name>-<n>` turns to one of them. The first page has the empty name.
"""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from html import escape
from typing import NamedTuple

from cambio_tg.chat.buttons import Verb
from cambio_tg.match.house import (
    CHOICES,
    CLOCKS,
    NUMBERS,
    PRESETS,
    House,
    Value,
    fingerprint,
    value_of,
    word_for,
)
from cambio_tg.match.inputs import Seen
from cambio_tg.match.state import Public
from cambio_tg.table_id import TableId
from cambio_tg.words import LANGUAGES, Words, later
from cambio_tg.words.rulebook import changes, points, power_lines
from cambio_tg.words.settings import (
    GROUPS,
    LANGUAGE,
    MODEL_TRANSLATED,
    is_switch,
    language_name,
    matters,
    named,
    setting,
    setting_name,
    value_name,
)

from .keyboard import Key, Keys, Screen, in_rows, paragraphs
from .popups import Popup

# These words are stored, and live on in buttons.
PAGE, SAVE = "page", "save"
SETTINGS_MENU, OPENING = "settings", "opening"
ADMINS = "admins"
WHO = ("usual", ADMINS)
_RULES, _LOCKS = "rules", "locks"


class _Lock(NamedTuple):
    """Something that admins can keep to themselves. It has a line and a button's label for each of `WHO`."""

    icon: str
    lines: tuple[str, str]
    labels: tuple[str, str]


RESERVABLE = {
    SETTINGS_MENU: _Lock(
        "🔐",
        (later("Settings: admins and the table's opener"), later("Settings: admins only")),
        # Translators: Who may change the settings: whoever opened the table, or only admins.
        (later("Opener sets"), later("Admins set")),
    ),
    OPENING: _Lock(
        "🃏",
        (later("Opening games: anyone"), later("Opening games: admins only")),
        # Translators: Who may open a game.
        (later("All can open"), later("Admins open")),
    ),
}
# The settings that the first page leads to directly.
_COMMON = {"preset": "📜", "deals": "🔢", "turn_seconds": "⏱", "slap_seconds": "⚡"}
_GROUP_OF = {field: name for name, group in GROUPS.items() for field in group.fields}
# How many values share a row and stay whole at 320 px, where that is not one.
_IN_A_ROW = {
    "turn_seconds": 3,
    "slap_seconds": 4,
    "call_from_lap": 4,
    LANGUAGE: 2,
    **dict.fromkeys(NUMBERS, 5),
}
_ON_A_SHEET = {LANGUAGE: 12, **dict.fromkeys(NUMBERS, 20)}


class Scope(Enum):
    """Whose settings the menu changes."""

    CHAT = auto()  # no table is open here
    TABLE_AND_CHAT = auto()  # no admin has saved the chat's settings, so they follow the table's
    TABLE = auto()


class InForce(NamedTuple):
    """`playing` is the house rules of a running match, which keeps them while `house` waits for the next."""

    house: House
    language: str
    admins_only: Collection[str] = ()
    scope: Scope = Scope.CHAT
    playing: House | None = None

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.house, self.language)


def at_table(match: Public, language: str) -> InForce:
    playing = match.house if match.running else None
    return InForce(match.own_house or match.house, language, scope=Scope.TABLE_AND_CHAT, playing=playing)


def menu(w: Words, in_force: InForce, table: TableId, asker: str, page: str = "") -> Screen:
    """`asker` may close it, whatever their rights. Every page's text lists all the settings in force."""
    pages = _Pages(w, in_force, table)
    name, _, sheet = page.partition("-")
    done = Keys(table.topic)(w("Done"), Verb.DONE, asker)
    title = w("House rules")
    if found := pages.inner(name, int(sheet) if sheet.isdecimal() else None):
        title, rows = found[0], [*found[1], [pages.turn(w("↩️ Back"), _parent(name)), done]]
    else:
        rows = [*pages.first(), [done]]
    blocks = [_about(w, in_force.house, name), pages.summary(), _notes(w, in_force, table)]
    escaped = [[escape(line, quote=False) for line in block] for block in blocks]
    return Screen(paragraphs([[f"<b>⚙️ {escape(title, quote=False)}</b>"], *escaped]), rows)


def page_after(field: str, word: str) -> str:
    """The page that the menu shows after a tap."""
    if field == PAGE:
        return word
    if field in RESERVABLE:
        return _LOCKS
    return "deals" if field == "halves" else _GROUP_OF.get(field, "")


def chosen(w: Words, in_force: InForce, field: str) -> Popup:
    """The answer to a tap that was taken: what is now in force, and from when."""
    if field == PAGE:
        return Popup("")
    if field == SAVE:
        return Popup(w("These are now this chat's own settings."))
    line, playing = _line(w, in_force, field), in_force.playing
    if playing is None or field in (LANGUAGE, *RESERVABLE):
        return Popup(line)
    if field not in CLOCKS:
        when = w("This holds from the next match. The running one keeps its rules.")
    elif value_of(playing, field) == value_of(in_force.house, field):
        when = w("This holds at once, in this match too.")
    else:
        when = w("This holds from the next match. In this one a player can only add time, up to 10 min.")
    return Popup(f"{line}\n{when}", alert=True)


def page_is_late(w: Words) -> Popup:
    return Popup(w("Telegram limits my edits here. The page follows soon."))


def _line(w: Words, in_force: InForce, field: str) -> str:
    if field == LANGUAGE:
        return named(w, setting_name(w, LANGUAGE), language_name(in_force.language))
    if field in RESERVABLE:
        return w(RESERVABLE[field].lines[field in in_force.admins_only])
    return setting(w, in_force.house, field)


def _parent(page: str) -> str:
    return _RULES if page in GROUPS else _GROUP_OF.get(page, "")


def _about(w: Words, house: House, page: str) -> list[str]:
    """What a page's buttons have no room to say."""
    if page == LANGUAGE:
        return [w(MODEL_TRANSLATED)]
    if page == "preset":
        return [named(w, value_name(w, page, each), points(w, PRESETS[each].rules)) for each in PRESETS]
    return power_lines(w, house.rules) if page == "powers" else []


def _notes(w: Words, in_force: InForce, table: TableId) -> list[str]:
    notes = []
    if in_force.playing not in (None, in_force.house):
        notes.append(w("These hold from the next match. The running one keeps its rules."))
    if in_force.scope is Scope.TABLE:
        notes.append(w("Changes hold for this table and its rematches. An admin can save them for the chat."))
    elif in_force.scope is Scope.TABLE_AND_CHAT and table.has_admins:
        notes.append(w("The chat's next games start from these, until an admin saves its own."))
    return notes


class _Pages:
    """The keyboards. A button sets a value rather than stepping to the next, so a double tap does no harm."""

    def __init__(self, w: Words, in_force: InForce, table: TableId) -> None:
        self.w, self.in_force, self.house, self.table = w, in_force, in_force.house, table

    def turn(self, label: str, page: str) -> Key:
        return Keys(self.table.topic)(label, Verb.CHOOSE, f"{PAGE}-{page}")

    def choose(self, label: str, field: str, word: str, *, ticked: bool = False) -> Key:
        """The button carries the settings' fingerprint, so it is refused if they have changed since."""
        key = Keys(self.table.topic, Seen("", 0, self.in_force.fingerprint))
        return key(
            f"✓ {label}" if ticked else label, Verb.CHOOSE, f"{field}-{word}", "primary" if ticked else None
        )

    def line(self, field: str) -> str:
        return _line(self.w, self.in_force, field)

    def summary(self) -> list[str]:
        lines = [
            f"{icon} {self.line(field)}" for field, icon in _COMMON.items() if matters(self.house, field)
        ]
        if self.house.target:
            lines[1] += " · " + self.line("halves")
        if changed := changes(self.w, self.house):
            lines.insert(1, "✏️ " + " · ".join(changed))
        locks = RESERVABLE if self.table.has_admins else {}
        return [
            *lines,
            f"🌐 {self.line(LANGUAGE)}",
            *(f"{lock.icon} {self.line(each)}" for each, lock in locks.items()),
        ]

    def first(self) -> list[list[Key]]:
        w = self.w
        rows = [
            [self.turn(f"{icon} {self.line(field)}", field)]
            for field, icon in _COMMON.items()
            if matters(self.house, field)
        ]
        rows.insert(1, [self.turn("✏️ " + w("Change single rules"), _RULES)])
        rows.append([self.turn(f"🌐 {setting_name(w, LANGUAGE)}", LANGUAGE)])
        if self.table.has_admins:
            rows[-1].append(self.turn("🔐 " + w("Admins"), _LOCKS))
            if self.in_force.scope is not Scope.CHAT:
                rows.append([self.choose("💾 " + w("Save for this chat"), SAVE, "")])
        return rows

    def inner(self, name: str, sheet: int | None) -> tuple[str, list[list[Key]]] | None:
        """The title and the rows of any page but the first."""
        w = self.w
        if name == _RULES:
            groups = {each: group for each, group in GROUPS.items() if self._fields(each)}
            keys = [self.turn(f"{group.icon} {w(group.name)}", each) for each, group in groups.items()]
            return w("Change single rules"), in_rows(keys, 2)
        if name == _LOCKS and self.table.has_admins:
            return w("Admins"), self._locks()
        if name in GROUPS:
            return w(GROUPS[name].name), self._group(name)
        if name == LANGUAGE:
            labels = {each: language_name(each) for each in LANGUAGES}
            return setting_name(w, name), self._values(name, labels, self.in_force.language, sheet)
        if name not in CHOICES and name not in NUMBERS:
            return None
        values: Sequence[Value] = CHOICES.get(name) or NUMBERS[name]
        labels = {word_for(value): value_name(w, name, value) for value in values}
        rows = self._values(name, labels, word_for(value_of(self.house, name)), sheet)
        if name == "deals" and matters(self.house, "halves"):
            rows.append([self._setting("halves")])
        group = GROUPS.get(_GROUP_OF.get(name, ""))
        return " · ".join([*([w(group.name)] if group else []), setting_name(w, name)]), rows

    def _fields(self, group: str) -> list[str]:
        return [field for field in GROUPS[group].fields if matters(self.house, field)]

    def _group(self, name: str) -> list[list[Key]]:
        """A power is too long for half a row, so its button names only the card. The text lists them."""
        cards = [field for field in self._fields(name) if field.endswith(("_points", "_power"))]
        others = [[self._setting(field)] for field in self._fields(name) if field not in cards]
        if name == "powers":
            return [*in_rows([self.turn(setting_name(self.w, each), each) for each in cards], 2), *others]
        return [*in_rows([self._setting(field) for field in cards], 2), *others]

    def _setting(self, field: str) -> Key:
        """A setting with two values changes at a tap, and any other has a page of its own."""
        values = CHOICES.get(field, ())
        if len(values) != 2:
            return self.turn(self.line(field), field)
        other = next(value for value in values if value != value_of(self.house, field))
        label = (
            f"{'⬜' if other else '☑️'} {setting_name(self.w, field)}"
            if is_switch(field)
            else self.line(field)
        )
        return self.choose(label, field, word_for(other))

    def _values(self, field: str, labels: dict[str, str], in_use: str, sheet: int | None) -> list[list[Key]]:
        keys = [self.choose(label, field, word, ticked=word == in_use) for word, label in labels.items()]
        if field == "deals":
            fixed = sum(word.isdecimal() for word in labels)
            return [*in_rows(keys[:fixed], 3), *in_rows(keys[fixed:], 1)]
        sheets = in_rows(keys, _ON_A_SHEET.get(field, len(keys)))
        if sheet is None or sheet >= len(sheets):
            sheet = list(labels).index(in_use) // len(sheets[0]) if in_use in labels else 0
        rows = in_rows(sheets[sheet], _IN_A_ROW.get(field, 1))
        if len(sheets) > 1:
            ways = ("◀️", sheet - 1), ("▶️", sheet + 1)
            rows.append([self.turn(sign, f"{field}-{to % len(sheets)}") for sign, to in ways])
        return rows

    def _locks(self) -> list[list[Key]]:
        def keys(field: str, lock: _Lock) -> list[Key]:
            in_use = WHO[field in self.in_force.admins_only]
            labels = zip(WHO, map(self.w, lock.labels), strict=True)
            return [self.choose(label, field, word, ticked=word == in_use) for word, label in labels]

        return [keys(field, lock) for field, lock in RESERVABLE.items()]
