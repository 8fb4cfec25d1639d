"""A move's answer in words. The view shows what a move did, so only a refusal or a slap needs any."""

from msgspec.structs import replace

from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.chat.screens.popups import say
from cambio_tg.game import Reason
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words, later

MALFORMED = Answer(ChatCode.UNKNOWN_BUTTON)

_MADE = {
    Code.OK,
    Code.JOINED,
    Code.JOINED_NEXT_DEAL,
    Code.JOINED_REMATCH,
    Code.WELCOME_BACK,
    Code.ALREADY_SEATED,
    Code.LEFT,
    Code.DEALING,
    Code.READY,
    Code.COMPUTER_SEATED,
    Code.LEVEL_SET,
    Code.REMOVED,
    Code.LOBBY_OPENED,
    Code.LOBBY_FOLLOWS,
    Code.OPENING_LOOK,
    Code.LOOK,
    Code.HOLDING,
    Code.TAKEN,
    Code.SWAPPED,
    Code.DISCARDED,
    Code.CHOOSE_OWN,
    Code.CHOOSE_OTHER,
    Code.CHOOSE_FIRST,
    Code.CHOOSE_SECOND,
    Code.POWER_DONE,
    Code.NO_TARGET,
    Code.NO_STOCK,
    Code.GAVE,
    Code.CALLED,
    Code.CALL_WAITS,
    Code.SKIPPED,
    Code.BREAK_BEGUN,
    Code.BREAK_OVER,
}
_SLAPS = {Code.WON, Code.WON_GIVE, Code.BEATEN, Code.WRONG, Code.WRONG_NO_PENALTY}
_MOVED_ON = later("The table has moved on since.")
# Where the chat's words speak of its boards and commands, or name a card: an answer may come again later.
_OWN_WORDS: dict[str, str] = {
    Code.WRONG: later("❌ No match, so you take a penalty card."),
    Code.WRONG_NO_PENALTY: later("❌ No match."),
    Code.SLOW_OLD_RACE: later("🐢 Too slow: slaps are closed."),
    Code.PILE: later("That card cannot be taken now."),
    Code.OLD_DEAL: _MOVED_ON,
    Code.MATCH_OVER: _MOVED_ON,
    CommandCode.IN_THE_GAME: _MOVED_ON,
    CommandCode.GAME_IS_ON: _MOVED_ON,
    Reason.ALREADY_DRAWN: later("You hold a card already."),
    MALFORMED.code: later("I cannot read that move. Close the table and open it again."),
}


def answer_frame(w: Words, id: str, answer: Answer, view: SeatView) -> dict[str, object]:
    code = answer.code
    if code in _MADE:
        text = ""
    elif code in _OWN_WORDS:
        text = w(_OWN_WORDS[code])
    elif code == Code.HINT:
        text = say(w, Answer(code), view).text
    else:
        text = say_beside_table(w, replace(answer, cards=(), public_card=None)).text
    return {"type": "answer", "id": id, "ok": code in _MADE or code in _SLAPS, "text": text}
