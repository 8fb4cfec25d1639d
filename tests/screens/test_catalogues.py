"""The `.po` files against the texts in the code."""

import re
import shutil
from functools import cache
from gettext import NullTranslations
from string import Formatter

import pytest

import cambio_tg.words
from cambio_tg.bot import profile
from cambio_tg.chat.buttons import Button, Verb, first_match, read_button
from cambio_tg.match.inputs import Seen
from cambio_tg.words import LANGUAGES, Words, catalogue_path, catalogues, few_words, supported, words
from cambio_tg.words.marks import card_mark
from cambio_tg.words.settings import language_name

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


read, template = cache(catalogues.read), cache(catalogues.template)


def pairs(language):
    """Each English text of today with each form of its translation, if it has one."""
    for each in read(language):
        if each.id and not each.fuzzy and template().get(each.id, each.context):
            english = each.id[1] if each.pluralizable else each.id
            yield from ((english, form) for form in catalogues.forms(each) if form)


def gaps(text):
    return sorted(part[1:] for part in Formatter().parse(text) if part[1] is not None)


def faults(text, translation, w):
    if gaps(translation) != gaps(text):
        yield "its gaps differ"
    if set("<>&") & set(translation):
        yield "it has <, > or &"
    if not text[0].isascii() and text[0] != "“" and translation[0] != text[0]:
        yield f"it must begin with {text[0]}"
    if sorted(re.findall(r"[🦊🐼]\d?", translation)) != sorted(re.findall(r"[🦊🐼]\d?", text)):
        yield "it names other seats or slots"
    for button in BUTTONS:
        if text != "🛑 Stop it" and (button in text) != (w(button) in translation):
            yield f"it must name {w(button)} exactly where the English has {button}"
    for button, sign in ("Done", "tap Done|Done brings"), ("📣 Cambio!", "📣 Cambio!"):
        if re.search(sign, text) and w(button) not in translation:
            yield f"it must name {w(button)}"


@pytest.mark.parametrize(
    ("code", "language"),
    {
        "es-419": "es",
        "RU": "ru",
        "ru-beta": "ru",
        "ru-latn": None,
        "en-US": "en",
        "pt-br": "pt-BR",
        "pt": "pt-BR",
        "pt-PT": "pt-BR",
        "zh-hans": None,
        "zh": None,
        "zh-tw": "zh-Hant",
        "zh-hant-raw": "zh-Hant",
        "fr-ca": "fr-CA",
        "fr-be": "fr",
        "fil-ph": "fil",
        "tlh": None,
        "-": None,
        "": None,
        None: None,
    }.items(),
)
def test_an_apps_region_and_script_choose_the_best_language(code, language):
    assert supported(code, ("en", "es", "fil", "fr-CA", "fr", "pt-BR", "ru", "zh-Hant")) == language


def test_the_first_join_of_an_inline_table_names_its_language_whatever_the_code():
    languages = {*LANGUAGES, "pt-BR", "pt", "zh-Hant-TW", "zh-Hans", "es-419", "fil"}
    joins = {Button(Verb.JOIN, seen=Seen(first_match(each))) for each in languages}
    assert len(joins) == len(languages) and all(read_button(join.data) == join for join in joins)
    assert first_match("hu") == "_hu"


def test_the_command_menu_is_published_once_under_each_two_letter_code(monkeypatch):
    languages = "en", "fil", "pt-BR", "pt-PT"
    monkeypatch.setattr(profile, "LANGUAGES", languages)
    monkeypatch.setattr(profile, "supported", lambda code: supported(code, languages))
    menus = [call for call in profile.profile_calls() if call.method == "setMyCommands"]
    assert [call.params.get("language_code") for call in menus] == [None, "pt"]


@every_catalogue
def test_a_plural_has_every_form_of_its_language(language):
    catalogue = read(language)
    assert {len(each.string) for each in catalogue if each.pluralizable} == {catalogue.num_plurals}


@every_catalogue
def test_a_translation_keeps_the_gaps_the_opening_sign_and_the_names_of_buttons(language):
    w = words(language)
    assert [(text, fault) for text, said in pairs(language) for fault in faults(text, said, w)] == []


@pytest.mark.parametrize(
    "wrong", ["✅ {wer}: 🃏 Draw", "{who}: 🃏 Draw", "✅ {who}: 🃏 Take", "✅ <{who}> 🃏 Draw"]
)
def test_each_kind_of_fault_is_found(wrong):
    assert len(list(faults("✅ {who}: 🃏 Draw", wrong, words("en")))) == 1


@every_catalogue
def test_a_catalogue_says_how_it_was_translated_and_has_a_glossary(language):
    header = read(language).header_comment
    assert "Model-translated" in header and "# deal = " in header


@every_catalogue
def test_a_language_has_its_own_name_and_a_few_texts_can_be_read_without_the_rest(language):
    few, whole = few_words(language, "The table is full."), words(language)
    assert few("The table is full.") == whole("The table is full.") != "The table is full."
    assert few("🃏 Draw") == "🃏 Draw" and language_name(language) != "English"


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


def test_one_command_updates_a_catalogue_starts_another_and_reports_what_comes_in_english(
    tmp_path, monkeypatch, capsys
):
    shutil.copy(catalogue_path("hu"), tmp_path)
    monkeypatch.setattr(cambio_tg.words, "LOCALES", tmp_path)
    monkeypatch.setattr(catalogues, "template", template)
    old = catalogues.read("hu")
    del old["The table is full."]
    old["You left the table."].flags.add("fuzzy")
    catalogues.write("hu", old)

    catalogues.main(["hu", "nl-be"])

    report, total = capsys.readouterr().out.partition("nl-BE: "), len(template())
    assert "The table is full." in report[0] and "You left the table." in report[0]
    assert "🃏 Draw'" not in report[0] and report[2].startswith(f"{total} of {total} texts")
    assert catalogues.read("hu").header_comment == old.header_comment and (tmp_path / "nl_BE.po").exists()
    w = words.__wrapped__("hu")
    assert (
        w("The table is full.") == "The table is full." and w("You left the table.") == "You left the table."
    )
    assert w("🃏 Draw") == old["🃏 Draw"].string
