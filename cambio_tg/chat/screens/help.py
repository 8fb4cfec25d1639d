"""`❓ Help`: what this player can do now, what the board does not show yet, and the rules in force."""

from cambio_tg.chat.stored import Line
from cambio_tg.game import Phase, Reason, SlapMatch, View
from cambio_tg.match.answers import Code
from cambio_tg.match.playing import next_pick
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Stage
from cambio_tg.words import Words
from cambio_tg.words.lessons import lesson
from cambio_tg.words.marks import BADGES
from cambio_tg.words.rulebook import short_powers

from .narration import tell
from .popups import POPUPS, TOASTS, Popup, fits


def help_now(w: Words, view: SeatView, unshown: list[Line]) -> Popup:
    if view.stage is not Stage.DEAL:
        return Popup(w("Tap ▶️ Deal when everyone is in."), alert=True)
    if view.lesson_step is not None:
        return Popup("🎓 " + lesson(w, view.lesson_step), alert=True)
    seen = view.dealt
    advice = w(TOASTS[Code.WAIT_FOR_NEXT_DEAL]) if view.me and seen.seat is None else _advice(w, view, seen)
    news = [tell(w, view, line) for line in unshown]
    # A popup is short. Of the news the latest matter most, and the powers come last.
    told: list[str] = []
    for line in reversed(news):
        if not fits(advice, line, *told):
            break
        told.insert(0, line)
    lines, powers = [advice, *told], ["", *short_powers(w, seen.rules)]
    return Popup("\n".join(lines + powers if fits(*lines, *powers) else lines), alert=True)


def _advice(w: Words, view: SeatView, seen: View) -> str:
    if seen.seat is None:
        return w("The lowest hidden cards win. Tap ➕ Join to play from the next deal.")
    if seen.giver == seen.seat:
        return w("First tap a card of yours to give.")
    if seen.giver is not None:
        return w(TOASTS[Reason.GIFT_OWED], who=BADGES[view.order[seen.giver]])
    if seen.steps:
        return w(POPUPS.get(next_pick(seen)) or TOASTS[next_pick(seen)])
    if seen.must_swap:
        return w("Tap a card of yours to swap it in.")
    if seen.drawn is not None and not seen.rules.power(seen.drawn):
        return w(POPUPS[Code.HOLDING])
    if seen.drawn is not None:
        return w("Tap a card of yours to swap it in, ✨ Use its power, or 🗑 Discard.")
    if seen.may_look:
        return w("Tap 👀 Look to see your first two cards.")
    if seen.phase is Phase.OPENING:
        return w("Play starts when all have looked.")
    if seen.caller == seen.seat and not seen.rules.caller_may_slap:
        return w(TOASTS[Code.CALLED])
    if seen.turn == seen.seat and seen.caller is not None:
        return w("Your last turn: tap 🃏 Draw.")
    if seen.turn == seen.seat and seen.rules.may_take_discard:
        return w("Your turn: tap 🃏 Draw, or the pile to take its card. Lowest? Call instead.")
    if seen.turn == seen.seat:
        return w("Your turn: tap 🃏 Draw. Think you are lowest? Tap 📣 Cambio!")
    if seen.rules.slap_match is SlapMatch.POINTS:
        return w("After a discard, tap any card worth the same points to slap it.")
    return w("After a discard, tap any card of the same rank to slap it.")
