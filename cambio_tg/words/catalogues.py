"""`make texts`: bring the `.po` files up to date with the texts in the code, and report what is missing."""

import argparse
import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from . import LANGUAGES, catalogue_path

_PACKAGE = Path(__file__).parents[1]
_NOTE = "# Translators: "


def template() -> Catalog:
    """Every marked text. Babel's own extractor overlooks some, such as a plural with a call in a gap."""
    found = Catalog()
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        lines = source.splitlines()
        for line, context, text in sorted(_marked(source), key=lambda each: each[0]):
            above = lines[line - 2].strip()
            notes = [above.removeprefix(_NOTE)] if above.startswith(_NOTE) else []
            place = str(path.relative_to(_PACKAGE)), line
            found.add(text, locations=[place], auto_comments=notes, context=context)
    return found


def _marked(source: str) -> Iterator[tuple[int, str | None, str | tuple[str, str]]]:
    if not re.search(r"\b(w|later|words|plural|within)\(", source):
        return
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
            name, texts = ast.unparse(call.func), [getattr(arg, "value", "") for arg in call.args]
            if name in ("w", "later") or re.fullmatch(r"words\(\w+\)", name):
                yield call.lineno, None, texts[0]
            elif name.endswith(".plural"):
                yield call.lineno, None, (texts[0], texts[1])
            elif name.endswith(".within"):
                yield call.lineno, texts[0], texts[1]


def read(language: str) -> Catalog:
    with catalogue_path(language).open("rb") as source:
        return read_po(source, abort_invalid=True)


def begin(language: str) -> Catalog:
    locale = Locale.parse(language, sep="-")
    heading = f"# Cambio in {locale.english_name}."
    return Catalog(locale, header_comment=heading, project="cambio-tg", version="", fuzzy=False)


def write(language: str, catalogue: Catalog) -> None:
    # Babel would otherwise write placeholders for these.
    catalogue.msgid_bugs_address = catalogue.language_team = catalogue.version = ""
    catalogue.revision_date = catalogue.creation_date
    with catalogue_path(language).open("wb") as target:
        write_po(target, catalogue, width=110, no_location=True, ignore_obsolete=True)


def missing(catalogue: Catalog) -> list[Message]:
    """What the bot shows in English."""
    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each)))]


def forms(message: Message) -> list[str]:
    return list(message.string) if isinstance(message.string, list | tuple) else [message.string or ""]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="make texts", description=__doc__)
    parser.add_argument("languages", nargs="*", help="codes such as de or pt-BR. A new one gets a new file")
    named, texts = parser.parse_args(arguments).languages, template()
    for language in named or LANGUAGES[1:]:
        try:
            catalogue = begin(language)
        except (ValueError, UnknownLocaleError):
            parser.error(f"{language} is not a language's code, such as de or pt-BR")
        language = str(catalogue.locale).replace("_", "-")
        if catalogue_path(language).exists():
            catalogue = read(language)
        catalogue.update(texts, update_creation_date=False)
        write(language, catalogue)
        lacking = missing(catalogue)
        print(f"{language}: {len(lacking)} of {len(catalogue)} texts are missing")
        for each in lacking if named else ():
            print(f"  {each.id!r}")


if __name__ == "__main__":
    main()
