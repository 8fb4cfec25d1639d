"""`cambio-tg maintenance`: new games are refused with a message, while running ones finish."""

import unicodedata

from msgspec.structs import replace

from cambio_tg.chat.screens.popups import fits
from cambio_tg.problem import Problem
from cambio_tg.server.settings import Settings
from cambio_tg.store import restrictions

from .opening import open_for_a_command


async def set_maintenance(settings: Settings, switch: str, words: list[str]) -> str:
    message = "".join(char for char in " ".join(" ".join(words).split()) if _may_be_sent(char))
    if switch == "off" and words:
        raise Problem("maintenance off takes no message. Leave it out.")
    if switch == "on" and not message:
        raise Problem('Players need to be told why. Write: cambio-tg maintenance on "Back at 18:00 UTC"')
    if not fits(message):
        raise Problem(
            "The message does not fit in a popup. Cut it to 200 characters; an emoji counts as two."
        )
    async with open_for_a_command(settings) as store:
        await restrictions.change(store, lambda now: replace(now, maintenance=message))
    if message:
        return f"Maintenance is on. Running matches go on, and new ones are told: {message}"
    return "Maintenance is off."


def _may_be_sent(char: str) -> bool:
    """Refuses control characters, and the surrogates that Python makes of bytes that it cannot decode."""
    return unicodedata.category(char) not in ("Cc", "Cs")
