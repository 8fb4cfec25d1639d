"""The questions before what cannot be undone.

A new message arrives under a thumb that was on the board, so the bottom row always does no harm.
"""

from cambio_tg.chat.buttons import Verb
from cambio_tg.match.inputs import Seen
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Person, Seat
from cambio_tg.words import Words
from cambio_tg.words.marks import BADGES, name_text, plain_name

from .keyboard import Key, Keys, Screen

# In place of a discard's token, on buttons whose message is deleted once it is answered.
QUESTION = "q"


def ask_stop(w: Words, view: SeatView, topic: int, *, anonymous: bool = False) -> Screen:
    key = Keys(topic, Seen(view.id, race=QUESTION))
    text = w("Stop this table? The match ends with no winner, and leaves no record.")
    return Screen(
        text + (" " + w("To stay anonymous, send the command again.") if anonymous else ""),
        [[key(w("🛑 Stop it"), Verb.STOP, style="danger")], [key(w("Keep playing"), Verb.DISMISS)]],
    )


def ask_remove(w: Words, view: SeatView, topic: int) -> Screen:
    key = Keys(topic, Seen(view.id, race=QUESTION))

    def name(seat: Seat) -> Key:
        mark = " 🤖" if seat.level else " 💤" if seat.asleep else ""
        label = f"{BADGES[seat.badge]} {plain_name(w, seat.name)}{mark}"
        return key(label, Verb.REMOVE, f"{seat.badge}-{seat.user}")

    text = w("Who should leave the table? They are out for this match.")
    if view.running and view.on_record:
        text += " " + w("If you remove a person who is not 💤, the match leaves no record.")
    return Screen(text, [*([name(seat)] for seat in view.present), [key(w("Nobody"), Verb.DISMISS)]])


def ask_lesson(w: Words, match: str, user: int) -> Screen:
    key = Keys(seen=Seen(match, race=QUESTION))
    return Screen(
        w("You are in a match here. End it and start the lesson? The match leaves no record."),
        [[key(w("🎓 End it and teach me"), Verb.LESSON)], [key(w("Keep playing"), Verb.DISMISS, str(user))]],
    )


def ask_forget(w: Words, person: Person, topic: int) -> Screen:
    key, user = Keys(topic), str(person.user)
    text = w(
        "{name}, erase your name, records and ratings in every chat? You also leave your tables. "
        "This cannot be undone.",
        name=name_text(w, person.name),
    )
    return Screen(
        text, [[key(w("Erase it all"), Verb.FORGET, user, "danger")], [key(w("Keep it"), Verb.DISMISS, user)]]
    )
