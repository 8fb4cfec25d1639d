"""gettext, fed straight from the `.po` files in `locales/`, so that a language needs no build step."""

import logging
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

log = logging.getLogger(__name__)

LOCALES = Path(__file__).with_name("locales")
DEFAULT_LANGUAGE = "en"
LANGUAGES = (DEFAULT_LANGUAGE, *sorted(path.stem for path in LOCALES.glob("*.po")))


class Words:
    """One language. Gaps in a text are named, as in `{name}`; a plural's number is `{n}`."""

    def __init__(self, catalogue: NullTranslations, language: str = "en") -> None:
        self.language = language
        self._catalogue = catalogue

    def __call__(self, text: str, /, **gaps: object) -> str:
        return _filled(self._catalogue.gettext(text), text, gaps)

    def plural(self, one: str, many: str, n: int, /, **gaps: object) -> str:
        english = one if abs(n) == 1 else many
        return _filled(self._catalogue.ngettext(one, many, abs(n)), english, {"n": signed(n), **gaps})

    def within(self, context: str, text: str) -> str:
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


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def units(text: str) -> int:
    """Length as Telegram counts it."""
    return len(text.encode("utf-16-le")) // 2


def supported(language_code: str | None) -> str | None:
    """Our language for an app's code such as `es-419`, if we have it."""
    language = (language_code or "").partition("-")[0].lower()
    return language if language in LANGUAGES else None


@cache
def words(language: str) -> Words:
    if language not in LANGUAGES[1:]:
        return Words(NullTranslations())
    # Babel is imported here so that a bot that only speaks English never pays for it.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with (LOCALES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Words(GNUTranslations(compiled), language)
