"""`❓ Help`: what this player can do now, and the powers."""

from cambio_tg.game import Phase, Reason, SlapMatch, View
from cambio_tg.match.answers import Code
from cambio_tg.match.playing import next_pick
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Stage
from cambio_tg.match.waits import Why
from cambio_tg.words import Words
from cambio_tg.words.lessons import lesson
from cambio_tg.words.rulebook import short_powers

from .popups import Popup, fits, sentence


def help_now(w: Words, view: SeatView) -> Popup:
    if view.stage is not Stage.DEAL:
        return Popup(w("Tap ▶️ Deal when you are ready."), alert=True)
    if view.lesson_step is not None:
        return Popup("🎓 " + lesson(w, view.lesson_step), alert=True)
    advice, powers = _advice(w, view, view.dealt), ["", *short_powers(w, view.house.rules)]
    return Popup("\n".join([advice, *powers]) if fits(advice, *powers) else advice, alert=True)


def _advice(w: Words, view: SeatView, seen: View) -> str:
    if view.me is None:
        return w("The lowest hidden cards win. Tap ➕ Join to get a seat.")
    if seen.seat is None:
        return sentence(w, Code.WAIT_FOR_REMATCH if view.last_deal else Code.WAIT_FOR_NEXT_DEAL)
    if view.on_break:
        return sentence(w, Code.ON_BREAK)
    if seen.giver == seen.seat:
        return w("First tap a card of yours to give.")
    if seen.giver is not None:
        return sentence(w, Reason.GIFT_OWED, view.order[seen.giver])
    if seen.steps:
        return sentence(w, next_pick(seen))
    if seen.must_swap:
        return w("Tap a card of yours to swap it in.")
    if seen.drawn is not None and not seen.rules.power(seen.drawn):
        return sentence(w, Code.HOLDING)
    if seen.drawn is not None:
        return w("Tap a card of yours to swap it in, ✨ Use its power, or 🗑 Discard.")
    if seen.may_look:
        return w("Tap 👀 Look to see your first two cards.")
    if seen.phase is Phase.OPENING:
        return w("Play starts when all have looked.")
    if seen.caller == seen.seat and not seen.rules.caller_may_slap:
        return sentence(w, Code.CALLED)
    if seen.turn == seen.seat and view.wait and view.wait.why is not Why.TURN:
        return w("Your turn, once the wait on the board is over.")
    if seen.turn == seen.seat and seen.caller is not None:
        return w("Your last turn: tap 🃏 Draw.")
    if seen.turn == seen.seat and seen.rules.may_take_discard:
        return w("Your turn: tap 🃏 Draw, or the pile to take its card. Lowest? Call instead.")
    if seen.turn == seen.seat:
        return w("Your turn: tap 🃏 Draw. Think you are lowest? Tap 📣 Cambio!")
    if seen.rules.slap_match is SlapMatch.POINTS:
        return w("After a discard, tap any card worth the same points to slap it.")
    return w("After a discard, tap any card of the same rank to slap it.")
