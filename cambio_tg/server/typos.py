"""Finding misspelt variables. The bot would ignore them, and run in a way that nobody asked for."""

import logging
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from cambio_tg.problem import Problem

from .settings import VARIABLES

log = logging.getLogger(__name__)

_ALIKE = 0.8
# Other bots use these names for the same settings.
_OTHER_NAMES = {
    "TOKEN": "BOT_TOKEN",
    "API_TOKEN": "BOT_TOKEN",
    "TELEGRAM_TOKEN": "BOT_TOKEN",
    "TELEGRAM_BOT_TOKEN": "BOT_TOKEN",
    "REDIS": "REDIS_URL",
    "VALKEY_URL": "REDIS_URL",
    "WEBHOOK_URL": "PUBLIC_URL",
}


def check_names(variables: Mapping[str, str], in_file: Collection[str]) -> None:
    """Refuses only what the `.env` file names, since the environment is shared with other programs."""
    for name in sorted({*variables, *in_file} - {*VARIABLES}):
        spelt = name.upper()
        meant = _OTHER_NAMES.get(spelt) or next(iter(get_close_matches(spelt, VARIABLES, 1, _ALIKE)), None)
        if meant is None or meant in variables:
            continue
        text = f"{name} is not a variable of this bot, and {meant} is not set. Rename it, or remove it."
        if name in in_file and name in variables:
            raise Problem(f"In .env, {text}")
        log.warning("%s", text)
