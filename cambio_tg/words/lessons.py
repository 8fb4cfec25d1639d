"""What the lesson says at each step of its script."""

from cambio_tg.game import Card
from cambio_tg.match.house import House
from cambio_tg.match.lesson import HOUSE
from cambio_tg.match.state import Public

from . import Words, later
from .marks import card_mark
from .rulebook import summary

_WATCH = later("Now it is 🐼's turn. Watch the pile.")
_LAST = later("Your cards are locked. 🐼 gets one last turn, and then all cards are counted.")
_LESSONS = (
    later("You are 🦊, and the lowest cards win. Tap 👀 Look, and remember what you see."),
    later("Your turn starts with a new card. Tap 🃏 Draw."),
    later("The {two} that you drew is 2 points, and your queen is 11. Tap 🦊2 to swap them."),
    _WATCH,
    _WATCH,
    later("A 5 is on the pile, and you saw a 5 in your first slot. Tap 🦊1 to slap it away, before 🐼 does!"),
    later("One card fewer! It is your turn again, so tap 🃏 Draw."),
    later("A 9 that you have just drawn has a power: a look at another player's card. Tap ✨ Use."),
    later("Tap 🐼3 to look at it, and remember it."),
    _WATCH,
    _WATCH,
    later("A 7! You can slap other players' cards too, and you saw a 7. Tap 🐼3."),
    later("That earns you a gift: 🐼 must take one of your cards. Tap 🦊4 to give it away."),
    later("Your turn: tap 🃏 Draw."),
    later("That card is high and has no power, so you do not want it. Tap 🗑 Discard."),
    later("With two cards left you are probably lowest. Tap 📣 Cambio!, and confirm it."),
    _LAST,
    _LAST,
    later("That was the last discard. Here comes the count."),
)


def lesson(w: Words, step: int) -> str:
    return w(_LESSONS[step], two=card_mark(w, Card("2h")))


def what_is_left(w: Words, match: Public) -> list[str]:
    """The rules that the lesson's deal does not reach, as the pupil's next game will have them."""
    house = match.own_house or House()
    if house.rules == HOUSE.rules:
        return [w("🎓 Well played! The rest of the game:"), *summary(w, house)]
    return [w("🎓 Well played! Your own rules differ from the lesson's:"), *summary(w, house)]
