"""The DM that opens the live table, for a bot whose links cannot."""

from cambio_tg.words import Words

from .keyboard import Screen, page_key


def way_in(w: Words, page_url: str) -> Screen:
    text = w("Here is your table, with real cards. The chat's buttons keep working too.")
    return Screen(text, [[page_key(w("🎴 Open the table"), page_url)]])
