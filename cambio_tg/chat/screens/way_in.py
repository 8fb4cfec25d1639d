"""The DM that opens the live table, for a bot whose links cannot."""

from cambio_tg.words import Words

from .keyboard import Screen


def way_in(w: Words, page_url: str) -> Screen:
    text = w("Here is your table, with real cards. The chat's buttons keep working too.")
    return Screen(text, [[{"text": w("🎴 Open the table"), "web_app": {"url": page_url}}]])
