"""gettext, fed straight from the `.po` files in `locales/`, so that a language needs no build step.

Babel is imported where it is used, so that a command that words nothing does not load it.
"""

import logging
from collections.abc import Sequence
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO, StringIO
from pathlib import Path

from .direction import runs_from_the_right

log = logging.getLogger(__name__)

LOCALES = Path(__file__).with_name("locales")
DEFAULT_LANGUAGE = "en"
# A language goes by its tag, such as `pt-BR`. Only its file is named in gettext's way, `pt_BR.po`.
LANGUAGES = (DEFAULT_LANGUAGE, *sorted(path.stem.replace("_", "-") for path in LOCALES.glob("*.po")))


class Words:
    """One language. Gaps in a text are named, as in `{name}`; a plural's number is `{n}`."""

    def __init__(self, catalogue: NullTranslations, language: str = DEFAULT_LANGUAGE) -> None:
        self.language = language
        self._catalogue = catalogue
        self.own_name = self.within("the name of this language, in this language", "English")
        self.from_the_right = runs_from_the_right(self.own_name)

    def __call__(self, text: str, /, **gaps: object) -> str:
        return _filled(self._catalogue.gettext(text), text, gaps)

    def plural(self, one: str, many: str, n: int, /, **gaps: object) -> str:
        english = one if abs(n) == 1 else many
        return _filled(self._catalogue.ngettext(one, many, abs(n)), english, {"n": signed(n), **gaps})

    def within(self, context: str, text: str) -> str:
        """A text that needs a `context` to be translated, such as the letter A on an ace."""
        return self._catalogue.pgettext(context, text)


def _filled(translation: str, english: str, gaps: dict[str, object]) -> str:
    """A translator's typing error must not stop a game, so such a text comes in English."""
    try:
        return translation.format_map(gaps)
    except (LookupError, ValueError, AttributeError, TypeError):
        # The gaps can hold hidden cards, so only the text is logged.
        log.error("a translation has a mistyped gap: %r", translation)
        return english.format_map(gaps)


def later(text: str) -> str:
    """Mark a text in a table of texts, to be translated when it is used."""
    return text


def signed(number: float, spec: str = "") -> str:
    """A number with a true minus sign. `spec` is as for `format`."""
    return format(number, spec).replace("-", "−")


def units(text: str) -> int:
    """Length as Telegram counts it."""
    return len(text.encode("utf-16-le")) // 2


@lru_cache(maxsize=256)
def supported(app_code: str | None, languages: Sequence[str] = LANGUAGES) -> str | None:
    """The best of our languages for an app's code, such as `pt-br`, `es-419` or `zh-hans`.

    It must have the app's language and script. Among several, the app's region wins, then the usual one.
    """
    code = (app_code or "").lower().replace("_", "-")
    language = code.partition("-")[0]
    same_language = {each.lower(): each for each in languages if each.partition("-")[0] == language}
    if not same_language or code in same_language:
        return same_language.get(code)
    script, region = _script_and_region(code)
    regions = {_script_and_region(each): each for each in same_language.values()}
    usual = _script_and_region(f"{language}-{script}")
    readable = [each for (its_script, _), each in regions.items() if its_script == script]
    return regions.get((script, region)) or regions.get(usual) or next(iter(readable), None)


def _script_and_region(code: str) -> tuple[str, str]:
    """What the code leaves out is filled in with the likeliest: `zh-tw` is written in `Hant`."""
    from babel.core import get_global

    likely, (language, *parts) = get_global("likely_subtags"), code.split("-")
    # The code of a language pack may end in a word that is neither, as `zh-hans-raw` does.
    scripts = {each.split("_")[1] for each in likely.values()}
    script = next((each.title() for each in parts if each.title() in scripts), "")
    region = next((each.upper() for each in parts if len(each) == 2 or each.isdecimal()), "")
    known = (f"{language}_{script}", f"{language}_{region}", language, "und")
    _, usual_script, usual_region = next(likely[each] for each in known if each in likely).split("_")
    return script or usual_script, region or usual_region


def catalogue_path(language: str) -> Path:
    return LOCALES / f"{language.replace('-', '_')}.po"


@cache
def words(language: str) -> Words:
    return _load(language)


@cache
def few_words(language: str, *texts: str) -> Words:
    """A language with only these texts, for when every language is needed and loading them whole is slow."""
    return _load(language, texts)


def _load(language: str, only: Sequence[str] = ()) -> Words:
    if language not in LANGUAGES[1:]:
        return Words(NullTranslations())
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    source, compiled = catalogue_path(language).read_text(encoding="utf-8-sig"), BytesIO()
    if only:
        # A blank line ends an entry, and a long text goes on in the quotes of the next line.
        header, *entries = source.replace('"\n"', "").split("\n\n")
        source = "\n\n".join([header, *(each for each in entries if any(text in each for text in only))])
    write_mo(compiled, read_po(StringIO(source)))
    compiled.seek(0)
    return Words(GNUTranslations(compiled), language)
