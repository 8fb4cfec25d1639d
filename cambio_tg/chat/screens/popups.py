"""A tap's answer in the chat. It has the cards that the tap showed, and advice on the next tap."""

from dataclasses import dataclass

from telegram.constants import CallbackQueryLimit

from cambio_tg.chat.codes import ChatCode
from cambio_tg.game import Reason, Rules
from cambio_tg.match.answers import Answer, Code, next_pick
from cambio_tg.match.consent import Stopping, stopping
from cambio_tg.match.offers import Act
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import IN_HAND, FaceUp
from cambio_tg.words import Words, later, signed, units
from cambio_tg.words.answers import TOASTS, answer_text, sentence
from cambio_tg.words.direction import directed
from cambio_tg.words.lessons import lesson
from cambio_tg.words.marks import card_mark, slot_mark
from cambio_tg.words.prompts import about_card, question
from cambio_tg.words.results import stop_offered, stop_question
from cambio_tg.words.rulebook import power

from . import pause

ANSWER_LENGTH = int(CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)

_TOASTS: dict[str, str] = {
    ChatCode.ONE_MOMENT: later("One moment, then tap again."),
    ChatCode.UNKNOWN_BUTTON: later("That button is not one of mine."),
    ChatCode.SEE_BELOW: later("See the message below."),
    ChatCode.PLAYS_ON: later("The game goes on."),
    ChatCode.DISMISSED: later("All right."),
    ChatCode.NOT_YOURS: later("That question is for someone else."),
    ChatCode.TOO_SOON: later("See your card first, then tap."),
}
_POPUPS: dict[str, str] = {
    ChatCode.FAILED: pause.FAILED,
    ChatCode.PAUSED: pause.PAUSED,
    ChatCode.PAUSED_BEHIND_ANOTHER: later("That game is paused. It can go on when the new one is over."),
    ChatCode.EXPIRED: later("I cannot find that table. Send {cambio} to start a new one."),
    ChatCode.TOO_MANY_TABLES: later("You are at too many tables. Leave or finish one of them first."),
    ChatCode.CHAT_FULL: later("This chat has as many tables as it can carry. Finish one of them first."),
    ChatCode.BUSY: later("The bot is too busy for a new game right now. Try again in a few minutes."),
    ChatCode.STORE_FULL: later(
        "The bot's storage is nearly full, so no new table can open. Running games go on."
    ),
    ChatCode.FORGOTTEN: later("Your name and your records are erased."),
}
_OR_KEEP_IT = later("Or swap it in with a tap on a card of yours, or 🗑 Discard.")
# These would offer a choice, where the lesson takes only its next step.
_LESSON_SAYS = (Code.HINT, Code.HOLDING, Code.CHOOSE_OTHER)


@dataclass(slots=True)
class Popup:
    """Without `alert` it is a toast. Telegram refuses one that is too long, so its end is cut off here."""

    text: str
    alert: bool = False

    def __post_init__(self) -> None:
        start = self.text[:ANSWER_LENGTH]
        while not fits(self.text):
            start = start[:-1]
            self.text = start + "…"


def fits(*lines: str) -> bool:
    return units(directed("\n".join(lines))) <= ANSWER_LENGTH


def say(w: Words, answer: Answer, view: SeatView | None = None, cambio: str = "") -> Popup:
    """`cambio` is the command as it should be typed in this chat."""
    if answer.text:
        return Popup(answer.text, alert=True)
    code = answer.code
    if text := _TOASTS.get(code) or _POPUPS.get(code):
        return Popup(w(text, cambio=cambio), alert=code in _POPUPS)
    if view is None:
        return Popup(answer_text(w, answer, cambio=cambio), alert=code not in TOASTS)
    if code == Code.PILE and answer.public_card:
        return Popup(about_card(w, view.house.rules, answer.public_card), alert=True)
    cards = [_with_points(w, view.house.rules, each) for each in answer.cards]
    advice = _advice(w, answer, view, cambio)
    # A repeated look can hold many cards, and they matter more than the advice.
    while advice and cards and not fits(*cards, "", *advice):
        advice.pop()
    text = "\n\n".join(filter(None, ["\n".join(cards), "\n".join(advice)]))
    return Popup(text, alert=bool(cards) or code not in TOASTS)


def _advice(w: Words, answer: Answer, view: SeatView, cambio: str) -> list[str]:
    code, rules = answer.code, view.house.rules
    if view.lesson_step is not None and code in _LESSON_SAYS:
        return ["🎓 " + lesson(w, view.lesson_step)]
    if code == Code.CONFIRM_CALL:
        return [question(w, view, Act.CALL), w("Tap 📣 Cambio! again within 10 seconds.")]
    if code == Code.CONFIRM_LEAVE:
        return [question(w, view, Act.LEAVE), w("Tap 🚪 Leave again within 10 seconds.")]
    if code == ChatCode.CONFIRM_STOP:
        outcome = stopping(view, view.me.user if view.me else None, admin=False)
        asked = stop_offered(w) if outcome is Stopping.LEAVES else stop_question(w, outcome)
        return [asked, w("Tap 🛑 Stop again within 10 seconds.")]
    if code == ChatCode.POWER_CUT:
        then = sentence(w, next_pick(view.deal)) if view.deal and view.deal.steps else w("Your turn is over.")
        return [w("Cambio was called, which locks the caller's cards. That tap did nothing."), then]
    if code == Code.HINT:
        return [sentence(w, Reason.DEAL_OVER)]
    steps = rules.power(answer.cards[0].card) if code == Code.HOLDING and answer.cards else ()
    if steps:
        return [w("For its power, tap ✨ Use first: {power}.", power=power(w, steps)), w(_OR_KEEP_IT)]
    return [answer_text(w, answer, rules, cambio)]


def card_line(w: Words, face_up: FaceUp, drawn: str = "") -> str:
    where = drawn if face_up.slot == IN_HAND else slot_mark(face_up.badge, face_up.slot) + " "
    return where + card_mark(w, face_up.card)


def _with_points(w: Words, rules: Rules, face_up: FaceUp) -> str:
    return f"{card_line(w, face_up)} = {signed(rules.points(face_up.card))}"
