"""A move's answer in words. It needs none if the view shows what the move did."""

from msgspec.structs import replace

from cambio_tg.chat.codes import ChatCode, CommandCode
from cambio_tg.chat.screens.command_answers import say_beside_table
from cambio_tg.game import Reason
from cambio_tg.match.answers import Answer, Code, Effect
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words
from cambio_tg.words.answers import answer_text
from cambio_tg.words.lessons import lesson

MALFORMED = Answer(ChatCode.UNKNOWN_BUTTON)

_LATE = (Code.BEATEN, Code.TOO_SLOW, Code.SLOW_OLD_RACE, Reason.SLAPS_CLOSED)
# The words of these speak of the chat's boards and commands. Here they only mean that the move came too late.
_INSTEAD: dict[str, Code] = {
    Code.SLOW_OLD_RACE: Code.TOO_SLOW,
    Code.PILE: Code.OVERTAKEN,
    Code.OLD_DEAL: Code.OVERTAKEN,
    Code.MATCH_OVER: Code.OVERTAKEN,
    CommandCode.IN_THE_GAME: Code.OVERTAKEN,
    CommandCode.GAME_IS_ON: Code.OVERTAKEN,
    Reason.ALREADY_DRAWN: Code.OVERTAKEN,
}


def answer_frame(w: Words, id: str, answer: Answer, view: SeatView) -> dict[str, object]:
    late = answer.code in _LATE
    return {"type": "answer", "id": id, "ok": answer.made, "text": _text(w, answer, view), "late": late}


def _text(w: Words, answer: Answer, view: SeatView) -> str:
    # The lesson comments on a move itself, and an answer would cover that comment.
    if answer.effect is Effect.SHOWN or (answer.made and view.lesson_step is not None):
        return ""
    if answer.code == Code.HINT and view.lesson_step is not None:
        return "🎓 " + lesson(w, view.lesson_step)
    # An answer may be sent again much later, so it names no card.
    code = Code.OVERTAKEN if answer.code == Code.HINT else _INSTEAD.get(answer.code, answer.code)
    plain = replace(answer, code=code, cards=(), public_card=None)
    if code in (*ChatCode, *CommandCode):
        return say_beside_table(w, plain).text
    return answer_text(w, plain, view.house.rules)
