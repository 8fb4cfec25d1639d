"""The board of a running deal. A phone shows its end, so what matters least comes first."""

from telegram.constants import MessageLimit

from cambio_tg.chat.stored import Chat
from cambio_tg.game import Phase
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Seat
from cambio_tg.words import Words, signed, units
from cambio_tg.words.labels import deal_title
from cambio_tg.words.lessons import lesson
from cambio_tg.words.marks import BADGES, card_mark, player

from .board_keys import board_keys
from .keyboard import Screen, Where, expandable
from .narration import narration
from .status import halt, proposed, standstill, status

# The most characters that the story takes. It gets fewer if the seats and the status leave less room.
_OLDER_ROOM, _RECENT_ROOM = 900, 600


def board(w: Words, view: SeatView, where: Where, chat: Chat) -> Screen:
    lines = chat.story
    if view.lesson_step is None:
        last = [*proposed(w, view, where), *status(w, view)]
    else:
        last = halt(w, view) or [f"🎓 <b>{lesson(w, view.lesson_step)}</b>", *standstill(w, view)]
    waiting = [seat for seat in view.present if seat.badge not in view.order]
    seats = [
        *(_seat_line(w, view, position) for position in range(len(view.order))),
        *(f"{player(w, seat)} · {late(w, view, seat)}" for seat in waiting),
    ]
    title, last = _title(w, view), [_pile(w, view), *last]
    room = MessageLimit.MAX_TEXT_LENGTH - units(_lines([title, *seats, *last]))
    recent = narration(w, view, [line for line in lines if not line.folded], min(room, _RECENT_ROOM))
    room -= units(_lines(recent))
    older = narration(w, view, [line for line in lines if line.folded], min(room, _OLDER_ROOM))
    text = [
        title,
        *([expandable(f"<i>{_lines(older)}</i>")] if older else []),
        *seats,
        f"<blockquote>{_lines(recent)}</blockquote>" if recent else "",
        *last,
    ]
    return Screen(_lines(text), board_keys(w, view, where, chat))


def quiet_board(w: Words, view: SeatView, where: Where, chat: Chat) -> Screen:
    """The board while everyone is at the live table. Play does not edit it, but it shows who has left."""
    text = [
        _title(w, view),
        *(player(w, seat) + " 🚪" * seat.left for seat in map(view.seat_with, view.order)),
        "",
        "<b>" + w("🎴 Everyone is at the live table.") + "</b>",
        w("A player's tap on a button here brings the board back."),
    ]
    return Screen(_lines(text), board_keys(w, view, where, chat))


def seat_marks(seat: Seat) -> str:
    return " 🤖" * (seat.level is not None) + (" 🚪" if seat.left else " 💤" * seat.asleep)


def late(w: Words, view: SeatView, seat: Seat) -> str:
    return w("plays from the next deal") if view.plays_next_deal(seat) else w("waits for the rematch")


def _lines(lines: list[str]) -> str:
    return "\n".join(lines)


def _title(w: Words, view: SeatView) -> str:
    if view.lesson_step is not None or view.house.target:
        return f"<b>Cambio · {deal_title(w, view).removeprefix('🎓 ')}</b>"
    title = w("Cambio · deal {number} of {deals}", number=view.deal_number, deals=view.house.deals)
    return f"<b>{title}</b>"


def _seat_line(w: Words, view: SeatView, position: int) -> str:
    seat, seen = view.seat_at(position), view.dealt
    looked = seen.phase is Phase.OPENING and seat.ready
    caller_mark = " 🔒" if seen.rules.caller_is_safe else " 📣"
    marks = seat_marks(seat) + caller_mark * (position == seen.caller) + " 👀" * looked
    cards = w.plural("{n} card", "{n} cards", sum(seen.rows[position]) + seen.behind[position])
    total = " · " + w("total {total}", total=signed(seat.total)) if view.deal_number > 1 else ""
    return f"{'👉 ' * (position == seen.turn)}{player(w, seat)}{marks} · {cards}{total}"


def _pile(w: Words, view: SeatView) -> str:
    seen = view.dealt
    # Translators: "empty" is said of the pile.
    line = w("Pile: {card}", card=f"<b>{card_mark(w, seen.top)}</b>" if seen.top else w("empty"))
    if not seen.slaps_open:
        return line
    if seen.turn is None:
        # Translators: A match here is a card that matches the discard.
        return f"{line} · " + w("slap a match")
    mover = view.seat_at(seen.turn)
    if view.alone and mover.attentive:
        return f"{line} · " + w("slap a match till you draw")
    return f"{line} · " + w("slap a match till {who} draws", who=BADGES[mover.badge])
