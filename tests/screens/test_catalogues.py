"""The `.po` files against the texts in the code."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from gettext import NullTranslations
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

import cambio_tg
from cambio_tg.words import LANGUAGES, LOCALES, Words, supported, words
from cambio_tg.words.marks import card_mark

PACKAGE = Path(cambio_tg.__file__).parent
PAGE = Path(__file__).parents[2] / "docs" / "translating.md"
COMMANDS = [
    shlex.split(line) for line in PAGE.read_text(encoding="utf-8").splitlines() if line[:8] == "pybabel "
]
BUTTONS = [
    "➕ Join",
    "🚪 Leave",
    "▶️ Deal",
    "🤖 Add computer",
    "🃏 Draw",
    "✨ Use",
    "🗑 Discard",
    "👀 Look",
    "❓ Help",
    "⏭ Skip",
    "☕ End break",
    "🃏 New game",
    "🛑 Stop",
]
every_catalogue = pytest.mark.parametrize("language", LANGUAGES[1:])


@cache
def marked():
    """(context, text, plural) of every marked text, found without Babel, which overlooks some."""
    found = set()
    for path in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                name, texts = ast.unparse(call.func), [getattr(arg, "value", None) for arg in call.args]
                if name in ("w", "later") or re.fullmatch(r"words\(\w+\)", name):
                    found.add((None, texts[0], None))
                elif name.endswith(".plural"):
                    found.add((None, *texts[:2]))
                elif name.endswith(".within"):
                    found.add((*texts, None))
    return found


def read(path):
    with path.open("rb") as source:
        return read_po(source, abort_invalid=True)


def entries(catalogue):
    return {
        (each.context, *(each.id if each.pluralizable else (each.id, None))) for each in catalogue if each.id
    }


def pairs(language):
    """Each English text with each form of its translation."""
    for each in read(LOCALES / f"{language}.po"):
        if each.pluralizable:
            yield from ((each.id[1], form) for form in each.string)
        elif each.id:
            yield each.id, each.string


def gaps(text):
    return sorted(part[1:] for part in Formatter().parse(text) if part[1] is not None)


def test_the_bot_speaks_five_languages_and_knows_them_by_an_apps_code():
    assert {"en", "hu", "it", "es", "ru"} <= set(LANGUAGES)
    assert [supported(code) for code in ("es-419", "RU", "tlh", "", None)] == ["es", "ru", None, None, None]


@every_catalogue
def test_a_plural_has_every_form_of_its_language(language):
    catalogue = read(LOCALES / f"{language}.po")
    assert {len(each.string) for each in catalogue if each.pluralizable} == {catalogue.num_plurals}


@every_catalogue
def test_a_translation_keeps_the_gaps_the_opening_sign_and_the_names_of_buttons(language):
    w = words(language)
    for text, translation in pairs(language):
        assert gaps(translation) == gaps(text), text
        assert not set("<>&") & set(translation), text
        assert text[0].isascii() or translation[0] == text[0], text
        assert re.findall(r"[🦊🐼]\d?", translation) == re.findall(r"[🦊🐼]\d?", text), text
        for button in BUTTONS:
            if text != "🛑 Stop it":
                assert (button in text) == (w(button) in translation), (button, text)
        assert not re.search("tap Done|Done brings", text) or w("Done") in translation, text
        assert "📣 Cambio!" not in text or w("📣 Cambio!") in translation, text


@pytest.mark.parametrize("language", ["hu", "it", "es", "ru"])
def test_a_model_translated_catalogue_says_so(language):
    assert "Model-translated" in read(LOCALES / f"{language}.po").header_comment


def test_russian_has_three_plurals_and_its_own_letters():
    w = words("ru")
    assert [w.plural("{n} card", "{n} cards", n) for n in (1, 3, 11, 21)] == [
        "1 карта",
        "3 карты",
        "11 карт",
        "21 карта",
    ]
    assert w.plural("{card} is worth {n} point.", "", -1, card=card_mark(w, "Kh")) == "К♥️ — это −1 очко."


@pytest.mark.parametrize("mistyped", ["{nmae} nyert", "{name nyert", "{0} nyert", "{name.x} nyert"])
def test_a_translation_with_a_mistyped_gap_comes_in_english_and_is_logged(mistyped, caplog):
    catalogue = NullTranslations()
    catalogue.gettext = catalogue.ngettext = lambda *_: mistyped
    w = Words(catalogue)
    assert w("{name} wins", name="Anna") == "Anna wins"
    assert w.plural("{name} has {n} card", "{name} has {n} cards", 2, name="Anna") == "Anna has 2 cards"
    assert mistyped in caplog.text and "Anna" not in caplog.text


def test_the_manuals_commands_start_a_catalogue_with_every_text_and_keep_a_translated_one(
    tmp_path, monkeypatch
):
    shutil.copytree(PACKAGE, tmp_path / "cambio_tg")
    monkeypatch.chdir(tmp_path)
    locales = tmp_path / "cambio_tg" / "words" / "locales"
    for command in COMMANDS:
        assert subprocess.run([sys.executable, "-m", "babel.messages.frontend", *command[1:]]).returncode == 0
    assert entries(read(locales / "de.po")) == marked()
    before, after = (
        {each.id: each.string for each in read(folder / "hu.po") if each.id} for folder in (LOCALES, locales)
    )
    kept = before.keys() & after.keys()
    assert kept and {id: after[id] for id in kept} == {id: before[id] for id in kept}
    assert "Model-translated" in read(locales / "hu.po").header_comment
