"""What a tap on a table's button means: a repeat, a confirmation, or an input of the match."""

from cambio_tg.computer import Level
from cambio_tg.game import Place
from cambio_tg.match import inputs
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.consent import Stopping, stopping
from cambio_tg.match.ids import NOBODY, Badge, User
from cambio_tg.match.offers import ON_A_CARD, PLAIN, Act, card_act
from cambio_tg.match.race import would_miss
from cambio_tg.match.state import Stage

from . import reposts
from .buttons import BUTTONS, Verb
from .codes import ChatCode
from .context import TableContext
from .signals import Tap
from .stored import BOUNCE, RecentTap

_STEADY_AFTER_DRAW = 500
_READING_TAKES = 400
_QUESTIONS = (Code.CONFIRM_CALL, Code.CONFIRM_LEAVE, ChatCode.CONFIRM_STOP)
_CONFIRM_FROM, _CONFIRM_UNTIL = 1_000, 10_000
_MOST_RESENDS = 8

_PLAIN = {verb: PLAIN[act] for act, verb in BUTTONS.items() if act in PLAIN}


def take_tap(context: TableContext, tap: Tap) -> Answer:
    chat, user = context.chat, tap.person.user
    answer = _answer_to_double_tap(context, tap) or _answer(context, tap)
    if answer.code == Code.PENDING and len(queries := chat.slap_queries.setdefault(user, [])) < _MOST_RESENDS:
        queries.append(tap.query)
    return answer


def _answer_to_double_tap(context: TableContext, tap: Tap) -> Answer | None:
    """If this tap repeats the player's latest move within a second, the answer that the move got.

    A move can change the board's token, so the repeat may carry the new token. It still counts as a repeat
    until the player could have read the new board, or if it would slap a card that they know to be wrong.
    """
    race, token, now = context.match.race, tap.button.seen.race, context.now
    unread = race is None or race.token != token or now < (race.shown_at or now) + _READING_TAKES
    for first in context.chat.recent_taps:
        same = first.user == tap.person.user and first.button == _name(tap) and now < first.at + BOUNCE
        if same and (first.token == token or unread or _swapped_in_no_match(context, first.answer)):
            return first.answer
    return None


def _swapped_in_no_match(context: TableContext, first: Answer) -> bool:
    return first.code == Code.SWAPPED and would_miss(context.match, first.badge, first.slot)


def _answer(context: TableContext, tap: Tap) -> Answer:
    chat, match, now, user = context.chat, context.match, context.now, tap.person.user
    meaning = _meaning(context, tap)
    if (
        match.present_seat_of(user)
        and tap.button.seen.match == match.id
        and not isinstance(meaning, inputs.Order)
    ):
        reposts.heal(chat, match, tap, now)
    if user in match.presence:
        context.apply(inputs.Away(user))
    version = match.version
    if isinstance(meaning, inputs.Input):
        answer = context.apply(meaning)
    else:
        # The chat answers this itself, unless the button is stale.
        answer = context.apply(inputs.Wake(tap.person, tap.button.seen))
        answer = Answer(meaning) if answer.code == Code.OK else answer

    asks = answer.code in _QUESTIONS
    if asks:
        chat.confirming[user] = tap.button.verb, now
    elif answer.code in (Code.CALLED, Code.CALL_WAITS, Code.LEFT):
        chat.confirming.pop(user, None)
    elif answer.code in (Code.BREAK_BEGUN, Code.BREAK_OVER) and match.version != version:
        chat.board.hold_still(now)
    if chat.power_cut == user and tap.button.verb in (Verb.CARD, Verb.LOOK, Verb.USE, Verb.DISCARD):
        chat.power_cut = NOBODY
    # A refused tap may succeed a moment later, so only a tap that did something is remembered.
    if asks or match.version != version or answer.code in (Code.PENDING, ChatCode.POWER_CUT):
        recent = [each for each in chat.recent_taps if now < each.at + BOUNCE and each.user != user]
        chat.recent_taps = [*recent, RecentTap(user, now, _name(tap), tap.button.seen.race, answer)]
    return answer


def _meaning(context: TableContext, tap: Tap) -> inputs.Input | ChatCode:
    person, verb, seen = tap.person, tap.button.verb, tap.button.seen
    first, _, second = tap.button.arg.partition("-")
    match verb:
        case _ if verb in _PLAIN:
            return _PLAIN[verb](person, seen)
        case Verb.CARD if len(first) >= 2 and tap.button.arg.isdecimal():
            return _card(context, tap, Place(int(first[0]), int(first[1:])))
        case Verb.HELP:
            return ChatCode.HELP
        case Verb.CALL:
            return inputs.Call(person, seen, sure=_confirms(context, tap))
        case Verb.LEAVE:
            return inputs.Leave(person, seen, sure=_confirms(context, tap))
        case Verb.SET_LEVEL if first.isdecimal() and second in tuple(Level):
            return inputs.SetLevel(person, seen, Badge(int(first)), Level(second))
        case Verb.STOP if not context.id.can_post:
            return _stop_on_the_board(context, tap)
        case Verb.STOP if first in tuple(inputs.Unless):
            return inputs.Stop(person, seen, tap.admin, inputs.Unless(first))
        case Verb.REMOVE if first.isdecimal() and second.isdecimal():
            return inputs.Remove(person, seen, tap.admin, Badge(int(first)), User(int(second)))
    return ChatCode.UNKNOWN_BUTTON


def _stop_on_the_board(context: TableContext, tap: Tap) -> inputs.Stop | ChatCode:
    """An inline table cannot post a question. The first tap asks in a popup, and proposes the stop."""
    person, seen = tap.person, tap.button.seen
    outcome = stopping(context.match, person.user, admin=False)
    if outcome is Stopping.REFUSED or _confirms(context, tap):
        return inputs.Stop(person, seen, False, inputs.Unless.LEAVE)
    if outcome is Stopping.LEAVES:
        context.apply(inputs.Stop(person, seen, False, inputs.Unless.WAIT))
    return ChatCode.CONFIRM_STOP


def _card(context: TableContext, tap: Tap, place: Place) -> inputs.Move | ChatCode:
    """One button gives, swaps, picks or slaps."""
    match, person, seen = context.match, tap.person, tap.button.seen
    seat = match.present_seat_of(person.user)
    if match.stage is Stage.DEAL and seat and seen.deal == match.deal_number:
        if context.chat.power_cut == person.user:
            return ChatCode.POWER_CUT
        act = card_act(match.dealt, match.position_of(seat))
        # A tap that was meant as a slap, just after the player's own draw, must not swap a card.
        if act in (Act.SWAP, Act.PICK) and context.now < context.chat.drew_at + _STEADY_AFTER_DRAW:
            return ChatCode.TOO_SOON
        if act is not Act.SLAP:
            return ON_A_CARD[act](person, seen, place)
    return inputs.Slap(person, seen, place, tap.update)


def _confirms(context: TableContext, tap: Tap) -> bool:
    """Whether this is the second tap that something irreversible needs."""
    verb, since = context.chat.confirming.get(tap.person.user, ("", 0))
    return verb == tap.button.verb and _CONFIRM_FROM <= context.now - since <= _CONFIRM_UNTIL


def _name(tap: Tap) -> str:
    """What identifies a button. It leaves out a computer's next level, which changes with each tap."""
    button = tap.button
    return f"{button.seen.match}{button.seen.deal}{button.verb}{button.arg.partition('-')[0]}"
