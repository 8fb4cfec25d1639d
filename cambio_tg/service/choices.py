"""What a button of the settings menu chooses, in a chat's own menu or on an inline message."""

from typing import NamedTuple

from cambio_tg.chat.screens.settings import LANGUAGE
from cambio_tg.match.house import House, choose
from cambio_tg.words import LANGUAGES


class Choice(NamedTuple):
    """The house rules after it, and the language if it chose one."""

    house: House
    language: str = ""


def read_choice(house: House, field: str, word: str) -> Choice | None:
    """None unless it is a house rule or a language that the menu offers."""
    if field == LANGUAGE:
        return Choice(house, word) if word in LANGUAGES else None
    try:
        return Choice(choose(house, field, word))
    except ValueError:
        return None
