"""What the page is sent once: its own few texts, the buttons' labels and the rules in force.

Every sentence about the game comes in a view. The page only fills the gaps of the texts here, so none of them
may have a word that depends on a number. `{who}` is a seat's emoji and name.
"""

from string import Formatter

from cambio_tg.match.house import House
from cambio_tg.words import Words, later, words
from cambio_tg.words.labels import LABELS
from cambio_tg.words.marks import rank_mark
from cambio_tg.words.prompts import primer
from cambio_tg.words.review import REVIEW, SCORE_SHEET
from cambio_tg.words.rulebook import LEVELS, differences, sections

from .reactions import SIGNS

_BUTTONS = {
    "review": REVIEW,
    "sheet": SCORE_SHEET,
    "records": later("📊 Records of this chat"),
    "set_level": later("{who} → {level}"),
    # Translators: A button that removes a computer. {who} is its emoji.
    "remove_computer": later("{who} Remove"),
    "invite": later("👥 Play with a friend"),
    "help": later("❓ Help"),
    "cancel": later("Not now"),
    "close": later("Close"),
    "sound": later("Sound"),
    "reactions": later("Reactions"),
    "rules": later("House rules"),
    "menu": later("Rules and more"),
}
_TABLE = {
    "connecting": later("Connecting…"),
    "not_yet": later("You draw once the others have had time to slap."),
    "race_won": later("{who} won the race"),
    # Translators: {time} is like "0.05 s".
    "race_won_by": later("{who} won the race by {time}"),
    "someone": later("Someone"),
    "joker": later("Joker"),
    "seconds": later("{n} s"),
    "minutes": later("{n} min"),
    "hours": later("{n} h"),
    "vacant": later("A free seat"),
    "no_cards": later("no cards"),
    # Translators: Stands beside a player's total score.
    "total_label": later("total"),
    "rating": later("Rating"),
    "rematch_waits": later("The rematch is open. Go on when you are ready."),
    # Translators: Where a player is: at the live table, in the chat, or away.
    "where_table": later("at the table"),
    "where_chat": later("in the chat"),
    "where_gone": later("away"),
}
_FOR_SCREEN_READERS = {
    # Translators: {n} is the number of the slot.
    "slot": later("{who}, card {n}: {card}"),
    "face_down": later("face down"),
    "gap": later("empty slot"),
    "pile": later("Pile: {card}"),
    "stock": later("Cards in the stock: {n}"),
    "in_hand": later("Drawn: {card}"),
    "behind": later("Penalty cards that wait behind the row"),
    # Translators: This and the next four follow a player's name, for a screen reader.
    "is_caller": later("called Cambio"),
    "has_left": later("has left"),
    "is_away": later("away"),
    "is_computer": later("computer"),
    "is_ready": later("ready"),
}
_HELP = {
    # Translators: Of a keyboard.
    "keys": later("Keys"),
    "key_own": later("Tap a card of yours"),
    "key_arrows": later("Choose any card, and tap it with Enter"),
}
_TEXTS = [*LABELS.items(), *LEVELS.items(), *(_BUTTONS | _TABLE | _FOR_SCREEN_READERS | _HELP).items()]


def texts_frame(language: str, house: House) -> dict[str, object]:
    w = words(language)
    rules = {
        "primer": primer(w, house.rules),
        "notes": differences(w, house),
        "sections": list(sections(w, house).items()),
    }
    return {"type": "texts", "language": language, "texts": page_texts(w), "rules": rules, "reactions": SIGNS}


def page_texts(w: Words) -> dict[str, str]:
    """Every text in one language, with its gaps still open."""
    ranks = {f"rank_{rank}": rank_mark(w, rank) for rank in "AJQK"}
    return {str(key): w(text, **_open_gaps(text)) for key, text in _TEXTS} | ranks


def _open_gaps(text: str) -> dict[str, str]:
    return {name: f"{{{name}}}" for _, name, _, _ in Formatter().parse(text) if name}
