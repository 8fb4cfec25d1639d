"""The lobby's form of house rules: its description for the page, and what saving it does.

The description names every setting and every value, so the page knows no rule.
"""

from collections.abc import Iterable, Mapping

from cambio_tg.chat.screens.settings import SAVE
from cambio_tg.game import POINTS_FIELDS
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.house import (
    CHOICES,
    NUMBERS,
    PRESETS,
    House,
    Preset,
    choose,
    fingerprint,
    value_of,
    word_for,
)
from cambio_tg.match.ids import User
from cambio_tg.match.state import Stage
from cambio_tg.service.choices import make_choices
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.table import Table
from cambio_tg.words import LANGUAGES, Words
from cambio_tg.words.rulebook import points, power_lines
from cambio_tg.words.settings import (
    GROUPS,
    LANGUAGE,
    MATCH_FIELDS,
    MODEL_TRANSLATED,
    MOOT_WHEN,
    is_switch,
    language_name,
    setting_name,
    value_name,
)

from .views import Json

_FIELDS = (*MATCH_FIELDS, *(field for group in GROUPS.values() for field in group.fields))
# The `name` of a control, where that is not its setting's own.
_NAMES = {field: f"points-{kind}" for kind, field in POINTS_FIELDS.items()} | {
    "added_when_call_fails": "failed-call"
}


def describe_form(w: Words, table: Table, user: User) -> Json | None:
    """None unless the table is in its lobby."""
    match, language = table.match, table.chat.language
    if match.stage is not Stage.LOBBY:
        return None
    house = match.house
    groups = [(f"{group.icon} {w(group.name)}", group.fields) for group in GROUPS.values()]
    return {
        "fingerprint": fingerprint(house, language),
        "title": w("House rules"),
        "note": "" if user == match.opener else w("Only the table's opener or an admin can change these."),
        "save": w("Save"),
        "for_chat": [SAVE, w("Save for this chat (admins only)")] if table.id.has_admins else None,
        "values": _values(house) | {"preset": house.preset, LANGUAGE: language},
        "presets": [
            (
                preset,
                value_name(w, "preset", preset),
                _values(choose(house, "preset", preset)),
                _gist(w, preset),
            )
            for preset in Preset
        ],
        # Translators: Labels the choice of a preset of rules.
        "start_from": w("Start from"),
        "sections": [{"title": title, "controls": _controls(w, fields)} for title, fields in groups],
        "table": _controls(w, (*MATCH_FIELDS, LANGUAGE)),
        "about_languages": w(MODEL_TRANSLATED),
    }


def save_form(
    tables: Tables, origin: Origin, match: str, sent: Mapping[str, str], shown: str, *, admin: bool
) -> Answer:
    """`match` and `shown` are the id of the match and the fingerprint that the form was opened with."""
    table = tables.get(origin.table)
    if match != table.match.id:
        return Answer(Code.MATCH_OVER)
    if table.match.stage is not Stage.LOBBY:
        return Answer(Code.ALREADY_DEALT)
    choices = dict(sent)
    # The form always names a language, but a private chat follows its owner's app until they change it.
    if choices.get(LANGUAGE) == table.chat.language:
        del choices[LANGUAGE]
    return make_choices(tables, origin, choices, shown or "none", admin=admin)


def _gist(w: Words, preset: Preset) -> str:
    """Enough for a group to tell which preset is nearest to its own game."""
    rules = PRESETS[preset].rules
    return f"💯 {points(w, rules)}\n✨ {' · '.join(power_lines(w, rules))}"


def _values(house: House) -> dict[str, str]:
    return {field: word_for(value_of(house, field)) for field in _FIELDS}


def _controls(w: Words, fields: Iterable[str]) -> list[Json]:
    return [_control(w, field) for field in fields]


def _control(w: Words, field: str) -> Json:
    """One with neither a range nor options is a switch, whose values are `yes` and `no`."""
    control: Json = {"field": field, "name": _NAMES.get(field, field), "label": setting_name(w, field)}
    if field in MOOT_WHEN:
        other, values = MOOT_WHEN[field]
        control["moot_when"] = other, [word_for(value) for value in values]
    if field in NUMBERS:
        control["range"] = NUMBERS[field][0], NUMBERS[field][-1]
    elif field == LANGUAGE:
        control["options"] = [(each, language_name(each)) for each in LANGUAGES]
    elif not is_switch(field):
        control["options"] = [(word_for(value), value_name(w, field, value)) for value in CHOICES[field]]
    return control
