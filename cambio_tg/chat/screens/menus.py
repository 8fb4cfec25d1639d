"""The questions that are asked before something that cannot be undone.

A new message appears where the player was about to tap the board, so its bottom row is always harmless.
"""

from cambio_tg.chat.buttons import Verb
from cambio_tg.match.consent import Stopping, may_remove_alone, removable, stopping
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Seen, Unless
from cambio_tg.match.offers import Act
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Person, Seat
from cambio_tg.words import Words
from cambio_tg.words.labels import LABELS
from cambio_tg.words.marks import BADGES, name_text, plain_name
from cambio_tg.words.results import stop_proposal, stop_question

from .keyboard import Key, Keys, Screen

# In place of a discard's token, on buttons whose message is deleted once it is answered.
QUESTION = "q"


def ask_stop(w: Words, view: SeatView, topic: int, user: User | None, *, admin: bool) -> Screen | None:
    """None if they have no say. `user` is None for an anonymous admin."""
    key, outcome = Keys(topic, Seen(view.id, race=QUESTION)), stopping(view, user, admin=admin)
    if outcome is Stopping.REFUSED:
        return None
    text = stop_question(w, outcome)
    yes = [[key(w("🛑 Stop it"), Verb.STOP, style="danger")]]
    if outcome is Stopping.LEAVES:
        yes = [
            [key(w("🚪 Stop and leave"), Verb.STOP, Unless.LEAVE, "danger")],
            [key(w("🤝 Only if all agree"), Verb.STOP, Unless.WAIT)],
        ]
    if user is None:
        text += " " + w("To stay anonymous, send the command again.")
    return Screen(text, [*yes, [key(w("Keep playing"), Verb.DISMISS)]])


def ask_to_agree(w: Words, view: SeatView, topic: int) -> Screen:
    """What the question becomes once somebody has offered to stop, since it is now put to the others."""
    key, agree = Keys(topic, Seen(view.id, race=QUESTION)), w(LABELS[Act.AGREE])
    return Screen(
        " ".join([*stop_proposal(w, view, agree), stop_question(w, Stopping.ERASES)]),
        [[key(agree, Verb.STOP, Unless.WAIT)], [key(w("Keep playing"), Verb.DISMISS)]],
    )


def ask_remove(w: Words, view: SeatView, topic: int, user: User | None, *, admin: bool) -> Screen | None:
    """None if there is nobody whom they may take out."""
    key, asker = Keys(topic, Seen(view.id, race=QUESTION)), user or User(-1)
    if not (seats := removable(view, asker, admin=admin)):
        return None

    def name(seat: Seat) -> Key:
        mark = " 🤖" if seat.level else " 💤" if seat.asleep else ""
        label = f"{BADGES[seat.badge]} {plain_name(w, seat.name)}{mark}"
        return key(label, Verb.REMOVE, f"{seat.badge}-{seat.user}")

    text = [w("Who should leave the table? They are out for this match.")]
    if any(map(view.dealt_in, seats)):
        text.append(
            w("A player who is removed keeps their rating, and the others are rated among themselves.")
        )
    if not all(may_remove_alone(view, asker, seat, admin=admin) for seat in seats):
        text.append(w("It takes an admin, or a tap on the same name from all the other players."))
    return Screen(" ".join(text), [*([name(seat)] for seat in seats), [key(w("Nobody"), Verb.DISMISS)]])


def ask_lesson(w: Words, match: str, user: int) -> Screen:
    key = Keys(seen=Seen(match, race=QUESTION))
    return Screen(
        w("You are in a match here. End it and start the lesson? The match leaves no record."),
        [[key(w("🎓 End it and teach me"), Verb.LESSON)], [key(w("Keep playing"), Verb.DISMISS, str(user))]],
    )


def ask_forget(w: Words, person: Person, topic: int) -> Screen:
    key, user = Keys(topic), str(person.user)
    text = w(
        "{name}, erase your name, records and ratings in every chat? You also leave your matches, "
        "which count for the others. This cannot be undone.",
        name=name_text(w, person.name),
    )
    return Screen(
        text, [[key(w("Erase it all"), Verb.FORGET, user, "danger")], [key(w("Keep it"), Verb.DISMISS, user)]]
    )
