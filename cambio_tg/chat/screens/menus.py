"""Messages that ask for a choice: the settings, and the questions before what cannot be undone."""

from cambio_tg.chat.buttons import Verb
from cambio_tg.game import LastLap, SlapMatch
from cambio_tg.match.house import CHOICES, House
from cambio_tg.match.inputs import Seen
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import LANGUAGES, Words, later, words
from cambio_tg.words.marks import BADGES, plain_name
from cambio_tg.words.rulebook import SETTINGS, choice, setting

from .keyboard import Key, Keys, Screen

LANGUAGE = "language"
# In place of a discard's token, on buttons whose message is deleted once it is answered.
QUESTION = "q"
_ROW = 4
# These values mean little without their setting's name.
_LABELS: dict[str | int, str] = {
    SlapMatch.POINTS: later("Slap by points"),
    SlapMatch.RANK: later("Slap by rank"),
    LastLap.EVERYONE: later("Last lap for all"),
    LastLap.TO_DEALER: later("Stop at the dealer"),
}


def language_name(language: str) -> str:
    return words(language).within("the name of this language, in this language", "English")


def settings(w: Words, house: House, language: str, topic: int) -> Screen:
    key = Keys(topic)

    def rows(icon: str, field: str, labels: dict[str, str], chosen: str) -> list[list[Key]]:
        # A button sets a value rather than stepping to the next, so a repeated tap changes nothing.
        keys = [
            key(f"✓ {label}", Verb.CHOOSE, f"{field}-{word}", "primary")
            if word == chosen
            else key(f"{icon} {label}", Verb.CHOOSE, f"{field}-{word}")
            for word, label in labels.items()
        ]
        width = {"deals": len(keys), LANGUAGE: _ROW - 1}.get(field, _ROW)
        return [keys[start : start + width] for start in range(0, len(keys), width)]

    lines, keyboard = [], []
    for field, (icon, _) in SETTINGS.items():
        lines.append(f"{icon} {setting(w, house, field)}")
        labels = {
            str(value): w(_LABELS[value]) if value in _LABELS else choice(w, field, value)
            for value in CHOICES[field]
        }
        keyboard += rows(icon, field, labels, str(getattr(house, field)))
    lines.append("🌐 " + w("Language: {value}", value=language_name(language)))
    keyboard += rows("🌐", LANGUAGE, {each: language_name(each) for each in LANGUAGES}, language)
    note = w("Admins and whoever opened the table can change these. A running match keeps its rules.")
    text = "\n\n".join(["<b>" + w("⚙️ House rules") + "</b>", "\n".join(lines), note])
    return Screen(text, [*keyboard, [key(w("Done"), Verb.DISMISS)]])


def ask_stop(w: Words, view: SeatView, topic: int, *, anonymous: bool = False) -> Screen:
    key = Keys(topic, Seen(view.id, race=QUESTION))
    keys = [key(w("🛑 Stop it"), Verb.STOP), key(w("Keep playing"), Verb.DISMISS)]
    text = w("Stop this table? The match ends with no winner, and leaves no record.")
    return Screen(text + (" " + w("To stay anonymous, send the command again.") if anonymous else ""), [keys])


def ask_remove(w: Words, view: SeatView, topic: int) -> Screen:
    key = Keys(topic, Seen(view.id, race=QUESTION))
    rows = [
        [key(f"{BADGES[seat.badge]} {plain_name(w, seat.name)}", Verb.REMOVE, f"{seat.badge}-{seat.user}")]
        for seat in view.present
    ]
    text = w("Who should leave the table? The deal goes on without them.")
    return Screen(text, [*rows, [key(w("Nobody"), Verb.DISMISS)]])


def ask_forget(w: Words, user: int, topic: int) -> Screen:
    key = Keys(topic)
    keys = [
        key(w("Erase it all"), Verb.FORGET, str(user), "danger"),
        key(w("Keep it"), Verb.DISMISS, str(user)),
    ]
    text = w(
        "Erase your name and your records in every chat? You also leave your tables. This cannot be undone."
    )
    return Screen(text, [keys])
