"""`❓ Help`: what this person can do now, and the powers if there is room for them."""

from cambio_tg.game import Slaps
from cambio_tg.match.ids import User
from cambio_tg.match.offers import offers
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Stage
from cambio_tg.words import Words
from cambio_tg.words.marks import BADGES
from cambio_tg.words.prompts import prompt, slap_prompt
from cambio_tg.words.rulebook import short_powers

from .keyboard import Where
from .popups import Popup, fits
from .status import proposed


def help_now(w: Words, view: SeatView, user: User, where: Where) -> Popup:
    advice = prompt(w, view, user, offers(view, user), lambda seat: BADGES[seat.badge])
    rules = view.house.rules
    if view.stage is Stage.COUNT:
        # A count's own text leaves these out, since it stays in the chat.
        return Popup("\n".join([*proposed(w, view, where)[:1], advice]), alert=True)
    if view.lesson_step is not None or view.stage is not Stage.DEAL:
        return Popup("🎓 " * (view.lesson_step is not None) + advice, alert=True)
    lines, powers, slaps = [advice], ["", *short_powers(w, rules)], slap_prompt(w, rules)
    if fits(*lines, *powers):
        lines += powers
    if rules.slaps is not Slaps.NONE and slaps != advice and fits(*lines, slaps):
        lines.insert(1, slaps)
    return Popup("\n".join(lines).rstrip(), alert=True)
