"""The command menu and the bot's descriptions, in every language."""

from hashlib import sha256

from telegram import BotCommand

from cambio_tg.chat.screens import about
from cambio_tg.words import DEFAULT_LANGUAGE, LANGUAGES, LOCALES, supported, words

from .methods import Call


def profile_digest() -> str:
    """A digest of the source texts. It shows that nothing changed without loading every language."""
    english = repr((about.COMMANDS, about.DESCRIPTION, about.SHORT_DESCRIPTION)).encode()
    return sha256(english + b"".join(path.read_bytes() for path in sorted(LOCALES.glob("*.po")))).hexdigest()


def profile_calls() -> list[Call]:
    calls = []
    # Telegram takes two-letter codes only, so each gets the language that an app with that code would.
    for code in dict.fromkeys(language.partition("-")[0] for language in LANGUAGES):
        if len(code) != 2 or (language := supported(code)) is None:
            continue
        w = words(language)
        audience = {} if language == DEFAULT_LANGUAGE else {"language_code": code}
        menu = [BotCommand(name, w(text)) for name, text in about.COMMANDS.items()]
        calls += [
            Call("setMyCommands", {"commands": menu, **audience}),
            Call("setMyDescription", {"description": w(about.DESCRIPTION), **audience}),
            Call("setMyShortDescription", {"short_description": w(about.SHORT_DESCRIPTION), **audience}),
        ]
    return calls
