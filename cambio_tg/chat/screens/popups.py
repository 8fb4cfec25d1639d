"""A tap's answer in words: a toast for a glance, a popup for what must be read."""

from dataclasses import dataclass

from telegram.constants import CallbackQueryLimit

from cambio_tg.chat.codes import ChatCode
from cambio_tg.game import Card, Reason, Rules
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.consent import stopping
from cambio_tg.match.ids import Badge
from cambio_tg.match.playing import next_pick
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import IN_HAND, FaceUp
from cambio_tg.words import Words, later, signed, units
from cambio_tg.words.lessons import lesson
from cambio_tg.words.marks import BADGES, card_mark, slot_mark
from cambio_tg.words.results import leave_question, stop_question
from cambio_tg.words.rulebook import LEVELS, power

from . import pause

ANSWER_LENGTH = int(CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)

# A toast shows for about a second, which is some 35 characters.
TOASTS: dict[str, str] = {
    Code.JOINED: later("You are {who}. Lowest total wins."),
    Code.JOINED_NEXT_DEAL: later("You are {who}, from the next deal."),
    Code.JOINED_REMATCH: later("You are {who}, in the rematch."),
    Code.WELCOME_BACK: later("Welcome back, {who}!"),
    Code.ALREADY_SEATED: later("You are already in, as {who}."),
    Code.TABLE_FULL: later("The table is full."),
    Code.JOIN_FIRST: later("Tap ➕ Join to play."),
    Code.NOT_SEATED: later("You are not at this table."),
    Code.WAIT_FOR_NEXT_DEAL: later("You play from the next deal."),
    Code.WAIT_FOR_REMATCH: later("Last deal: you play in the rematch."),
    Code.WAS_REMOVED: later("You were removed from this match."),
    Code.LEFT: later("You left the table."),
    Code.NEED_TWO: later("It takes two. Add a computer?"),
    Code.DEALING: later("Dealing! Next, tap 👀 Look."),
    Code.READY: later("Ready. Waiting for {n} more."),
    Code.ALREADY_DEALT: later("That deal has already begun."),
    Code.COMPUTER_SEATED: later("A computer sat down as {who}."),
    Code.LEVEL_SET: later("{who} is now {level}."),
    Code.REMOVED: later("{who} was removed."),
    Code.ALREADY_GONE: later("That player has already gone."),
    Code.STOPPED: later("The table is stopped."),
    Code.LOBBY_OPENED: later("The lobby is open. You are {who}."),
    ChatCode.ONE_MOMENT: later("One moment, then tap again."),
    Code.OLD_DEAL: later("That is an earlier deal's board."),
    Code.OLD_PILE: later("The pile has changed since."),
    ChatCode.UNKNOWN_BUTTON: later("That button is not one of mine."),
    Code.LOBBY_FOLLOWS: later("See the message below."),
    ChatCode.SEE_BELOW: later("See the message below."),
    ChatCode.PLAYS_ON: later("The game goes on."),
    ChatCode.DISMISSED: later("All right."),
    ChatCode.NOT_YOURS: later("That question is for someone else."),
    Code.LOOK_FIRST: later("Tap 👀 Look first."),
    Code.WAIT_FOR_SLAPS: later("Slaps first. Draw in {n} s."),
    Code.WAIT_FOR_CHAT: later("Telegram's limit. Draw in {n} s."),
    Code.WAIT_FOR_BOARD: later("Waiting for Telegram's board."),
    ChatCode.TOO_SOON: later("See your card first, then tap."),
    Code.SWAP_OWN: later("Swap it with one of your {who} cards."),
    Code.GIVE_OWN: later("Give one of your own {who} cards."),
    Code.GIVE_FIRST: later("First tap a card of yours to give."),
    Code.SWAPPED: later("Swapped into {who}{n}. Remember it!"),
    Code.DISCARDED: later("Discarded. Know a match? Slap it!"),
    Code.CHOOSE_SECOND: later("Now tap the card to swap it with."),
    Code.POWER_DONE: later("Done. Your card goes on the pile."),
    Code.NO_TARGET: later("Nothing to use it on: discarded."),
    Code.NO_STOCK: later("No cards are left. Counting."),
    Code.GAVE: later("{who} has your card now."),
    Code.CALLED: later("Cambio! Your cards are locked."),
    Code.CALL_WAITS: later("Your call counts after this slap."),
    Code.SKIPPED: later("Skipped ahead."),
    Code.NOTHING_TO_SKIP: later("There is no wait to skip."),
    Code.BREAK_OVER: later("The break is over."),
    Code.ON_BREAK: later("On a break. Tap ☕ End break."),
    Code.ONE_BREAK: later("You can call one break a deal."),
    Code.NOTHING_TO_PAUSE: later("No match is running."),
    Code.NOTHING_TO_SLAP: later("There is no discard to slap yet."),
    Code.WON: later("✅ Got it! That card is gone."),
    Code.BEATEN: later("🐢 Right, but {who} was quicker."),
    Code.TOO_SLOW: later("🐢 Too slow: slaps are closed."),
    Code.SLOW_OLD_RACE: later("🐢 Too slow: that board is old."),
    Reason.NO_SUCH_SEAT: later("You are not at this table."),
    Reason.NOT_STARTED: later("Play starts when all have looked."),
    Reason.ALREADY_STARTED: later("That deal has already begun."),
    Reason.TURNS_LEFT: later("There are still turns to play."),
    Reason.NO_TURNS_LEFT: later("No turns left. The count is next."),
    Reason.DEAL_OVER: later("This deal is over."),
    Reason.NOT_YOUR_TURN: later("It is {who}'s turn."),
    Reason.DRAW_FIRST: later("Tap 🃏 Draw first."),
    Reason.ALREADY_DRAWN: later("You hold a card. 👀 Look shows it."),
    Reason.USE_FIRST: later("Tap ✨ Use first."),
    Reason.POWER_IN_USE: later("Finish the power, or 🗑 Discard."),
    Reason.NO_POWER: later("No power. Swap it or 🗑 Discard."),
    Reason.MUST_SWAP: later("Tap a card of yours to swap it in."),
    Reason.CANNOT_TAKE: later("A slapped card cannot be taken."),
    Reason.NO_CARD_THERE: later("There is no card there."),
    Reason.PICK_OWN: later("Pick one of your own cards."),
    Reason.PICK_OTHER: later("Pick another player's card."),
    Reason.ALREADY_PICKED: later("Picked. Now tap a different card."),
    Reason.CALLER_LOCKED: later("The caller's cards are locked."),
    Reason.SLAPS_CLOSED: later("🐢 Too slow: slaps are closed."),
    Reason.ALREADY_TRIED: later("You get one try per discard."),
    Reason.MAY_NOT_SLAP: later("You may not slap any more."),
    Reason.GIFT_OWED: later("{who} must give a card first."),
    Reason.NO_GIFT_OWED: later("You owe no card."),
    Reason.ALREADY_CALLED: later("Cambio has already been called."),
    Reason.PICK_SEEN: later("You may swap only the two cards that you looked at."),
    Reason.SLAP_OWN: later("You may slap only your own cards."),
    Reason.CALL_TOO_EARLY: later("The house rules do not allow a call this early in the deal."),
    Reason.CALL_ON_YOUR_TURN: later("Call on your turn, before drawing."),
    Reason.NOTHING_TO_SEE: later("No second look. Trust your memory!"),
}
POPUPS: dict[str, str] = {
    Code.BREAK_BEGUN: later(
        "A break, for up to 15 minutes. It stops everything, once any slaps have had their time. "
        "Each player has one break in each deal."
    ),
    Code.ALL_ASLEEP: later("Everyone in this match is away. Tap 🃏 New game to start one of your own."),
    Code.PROPOSED: later("Noted. It happens once the other players agree. Still needed: {n}."),
    Code.ASK_AGAIN: later("The match has moved on since I asked. Send the command again."),
    Code.OVERTAKEN: later("The table had moved on when your move arrived, so it was not made."),
    Code.NOT_ALLOWED: later("You have no say in that at this table. Ask an admin."),
    Code.MATCH_OVER: later(
        "That game is over. Send {cambio} to start a new one, or to find the one that is on."
    ),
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
    Code.RESUMING: later(
        "The game was paused, since I could not post here. I am trying again. If no board appears, ask an "
        "admin to let me write."
    ),
    ChatCode.FORGOTTEN: later("Your name and your records are erased."),
    Code.OPENING_LOOK: later("Remember your cards! In 15 seconds they are hidden for good."),
    Code.LOOK: later("This is what you saw. Remember it!"),
    Code.HOLDING: later("Tap a card of yours to swap it in, or 🗑 Discard."),
    Code.TAKEN: later("Tap a card of yours to swap it in."),
    Code.CHOOSE_OWN: later("Tap one of your own cards to look at it."),
    Code.CHOOSE_OTHER: later("Tap another player's card to look at it."),
    Code.CHOOSE_FIRST: later("Tap any two cards to swap them unseen, or 🗑 Discard to skip that."),
    Code.WON_GIVE: later("✅ Got it! Now tap one of your own cards to give it to {who}."),
}
_OR_KEEP_IT = later("Or swap it in with a tap on a card of yours, or 🗑 Discard.")
# These would offer a choice, where the lesson takes only its next step.
_LESSON_SAYS = (Code.HINT, Code.HOLDING, Code.CHOOSE_OTHER)
_WRONG: dict[str, str] = {
    Code.WRONG: later("❌ No match: {slot} is {card}. Everyone sees it, and you take a penalty card."),
    Code.WRONG_NO_PENALTY: later("❌ No match: {slot} is {card}. Everyone sees it."),
}


@dataclass(slots=True)
class Popup:
    """Without `alert` it is a toast. Telegram refuses one that is too long, so its end is cut off here."""

    text: str
    alert: bool = False

    def __post_init__(self) -> None:
        if not fits(self.text):
            start = self.text.encode("utf-16-le")[: 2 * (ANSWER_LENGTH - 1)]
            self.text = start.decode("utf-16-le", "ignore") + "…"


def fits(*lines: str) -> bool:
    return units("\n".join(lines)) <= ANSWER_LENGTH


def say(w: Words, answer: Answer, view: SeatView | None = None, cambio: str = "") -> Popup:
    """`cambio` is the command as it should be typed in this chat."""
    if answer.text:
        return Popup(answer.text, alert=True)
    code = answer.code
    if code in _WRONG and answer.public_card:
        slot, card = slot_mark(answer.badge, answer.slot), card_mark(w, answer.public_card)
        return Popup(w(_WRONG[code], slot=slot, card=card), alert=True)
    if view is None:
        return Popup(_sentence(w, answer, cambio), code in POPUPS)
    if answer.public_card:
        return Popup(_about_pile(w, view.house.rules, answer.public_card), alert=True)
    cards = [_with_points(w, view.house.rules, each) for each in answer.cards]
    advice = _advice(w, answer, view, cambio)
    # A repeated look can hold many cards, and they matter more than the advice.
    while advice and cards and not fits(*cards, "", *advice):
        advice.pop()
    text = "\n\n".join(filter(None, ["\n".join(cards), "\n".join(advice)]))
    return Popup(text, alert=bool(cards) or code not in TOASTS)


def sentence(w: Words, code: str, badge: int = 0) -> str:
    return _sentence(w, Answer(code, Badge(badge)), "")


def _sentence(w: Words, answer: Answer, cambio: str) -> str:
    number = answer.seconds or answer.awaited or answer.slot + 1
    level = w(LEVELS[answer.level]) if answer.level else ""
    text = POPUPS.get(answer.code) or TOASTS[answer.code]
    return w(text, who=BADGES[answer.badge], n=number, level=level, cambio=cambio)


def _advice(w: Words, answer: Answer, view: SeatView, cambio: str) -> list[str]:
    code, rules = answer.code, view.house.rules
    if view.lesson_step is not None and code in _LESSON_SAYS:
        return ["🎓 " + lesson(w, view.lesson_step)]
    if code == Code.CONFIRM_CALL:
        price = w(
            "If anyone is lower, you add {fails}. If not, the others add {holds}.",
            fails=rules.added_when_call_fails,
            holds=rules.added_when_call_holds,
        )
        question = w("Call Cambio? Your cards lock, and the last lap begins.")
        again = w("Tap 📣 Cambio! again within 10 seconds.")
        return [question, price, again] if rules.added_when_call_fails else [question, again]
    if code == Code.CONFIRM_LEAVE:
        return [leave_question(w, view), w("Tap 🚪 Leave again within 10 seconds.")]
    if code == ChatCode.CONFIRM_STOP:
        outcome = stopping(view, view.me.user if view.me else None, admin=False)
        return [stop_question(w, outcome), w("Tap 🛑 Stop again within 10 seconds.")]
    if code == ChatCode.POWER_CUT:
        then = sentence(w, next_pick(view.deal)) if view.deal and view.deal.steps else w("Your turn is over.")
        return [w("Cambio was called, which locks the caller's cards. That tap did nothing."), then]
    if code == Code.HINT:
        return [sentence(w, Reason.DEAL_OVER)]
    steps = rules.power(answer.cards[0].card) if code == Code.HOLDING and answer.cards else ()
    if steps:
        return [w("For its power, tap ✨ Use first: {power}.", power=power(w, steps)), w(_OR_KEEP_IT)]
    return [_sentence(w, answer, cambio)]


def card_line(w: Words, face_up: FaceUp, drawn: str = "") -> str:
    where = drawn if face_up.slot == IN_HAND else slot_mark(face_up.badge, face_up.slot) + " "
    return where + card_mark(w, face_up.card)


def _with_points(w: Words, rules: Rules, face_up: FaceUp) -> str:
    return f"{card_line(w, face_up)} = {signed(rules.points(face_up.card))}"


def _about_pile(w: Words, rules: Rules, card: Card) -> str:
    # Named first, since pybabel loses the plural of a call that has `w` among its arguments.
    mark, points = card_mark(w, card), rules.points(card)
    worth = w.plural("{card} is worth {n} point.", "{card} is worth {n} points.", points, card=mark)
    if steps := rules.power(card):
        return worth + "\n" + w("Its power, only when just drawn: {power}", power=power(w, steps))
    return worth + "\n" + w("It has no power.")
