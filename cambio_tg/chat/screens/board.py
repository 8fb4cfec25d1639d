"""The board of a running deal. All that it knows of the cards comes from an onlooker's view."""

from telegram.constants import InlineKeyboardMarkupLimit

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.stored import Line
from cambio_tg.game import ROW, Call, Draw, Give, OpeningLook, Phase, Pick, Slap, Swap, Use, View
from cambio_tg.match.lesson import PUPIL, next_move
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Seat
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, signed
from cambio_tg.words.lessons import lesson
from cambio_tg.words.marks import BADGES, card_mark, player, slot_mark

from .keyboard import Key, Keys, Screen
from .narration import story

_WRAP = int(InlineKeyboardMarkupLimit.BUTTONS_PER_ROW)
# What Telegram's 4,096 characters leave beside sixteen seats and the status lines.
STORY_ROOM = 2_200
_VERBS: dict[type, Verb] = {OpeningLook: Verb.LOOK, Draw: Verb.DRAW, Use: Verb.USE, Call: Verb.CALL}


def board(w: Words, view: SeatView, table: TableId, lines: list[Line]) -> Screen:
    seen = view.dealt
    if view.lesson_step is None:
        title = w("Cambio · deal {number} of {deals}", number=view.deal_number, deals=view.house.deals)
    else:
        title = w("Cambio · your first deal")
    seats = [_seat_line(w, view, seen, position) for position in range(len(view.order))]
    blocks = [
        [f"<b>{title}</b>"],
        seats,
        story(w, view, lines, STORY_ROOM),
        [_pile(w, view, seen), *_status(w, view, table, seen)],
    ]
    return Screen("\n\n".join("\n".join(block) for block in blocks if block), _keyboard(w, view, table, seen))


def seat_marks(seat: Seat) -> str:
    return " 🤖" * (seat.level is not None) + (" 🚪" if seat.left else " 💤" * seat.asleep)


def seating_keys(w: Words, table: TableId, key: Keys) -> list[Key]:
    leave = key(w("🚪 Leave"), Verb.LEAVE)
    return [leave] if table.private else [key(w("➕ Join"), Verb.JOIN), leave]


def _seat_line(w: Words, view: SeatView, seen: View, position: int) -> str:
    seat = view.seat_at(position)
    looked = seen.phase is Phase.OPENING and seat.ready
    marks = seat_marks(seat) + " 🔒" * (position == seen.caller) + " 👀" * looked
    cards = w.plural("{n} card", "{n} cards", sum(seen.rows[position]) + seen.behind[position])
    total = w("total {total}", total=signed(seat.total))
    return f"{'👉 ' * (position == seen.turn)}{player(w, seat)}{marks} · {cards} · {total}"


def _top(w: Words, seen: View) -> str:
    return f"{card_mark(w, seen.top)} = {signed(seen.rules.points(seen.top))}" if seen.top else w("empty")


def _pile(w: Words, view: SeatView, seen: View) -> str:
    top = f"<b>{_top(w, seen)}</b>"
    line = w("Pile: {card}", card=top)
    if not seen.slaps_open:
        return line
    if seen.turn is None:
        return f"{line} · " + w("last chance to slap a match")
    return f"{line} · " + w("slap a match until {who} draws", who=BADGES[view.order[seen.turn]])


def _status(w: Words, view: SeatView, table: TableId, seen: View) -> list[str]:
    if view.lesson_step is not None:
        return ["", f"🎓 <b>{lesson(w, view.lesson_step)}</b>"]
    if view.all_asleep:
        return [w("⏸ Paused, since everyone is away. Tap any button to play on.")]
    lines = []
    if len(view.present) < 2:
        lines.append(
            w("The match ends with this deal.")
            if table.private
            else w("The match ends with this deal, unless someone joins.")
        )
    if seen.caller is not None and seen.last_turns:
        lines.append(w.plural("📣 Cambio! {n} turn left", "📣 Cambio! {n} turns left", len(seen.last_turns)))
    if prompt := _prompt(w, view, seen):
        lines.append(f"<b>{prompt}</b>")
    if view.reminded and view.mover is not None:
        seat = view.seat_at(view.mover)
        mention = (
            f'<a href="tg://user?id={seat.user}">{player(w, seat)}</a>' if seat.user else player(w, seat)
        )
        lines.append(w("⏰ {who}, the table is waiting for you", who=mention))
    return lines


def _prompt(w: Words, view: SeatView, seen: View) -> str:
    """Whose move it is. It stands just above the keyboard, since a long story pushes 👉 out of sight."""
    if seen.phase is Phase.OPENING:
        return w("Everyone: tap 👀 Look, and remember your first two cards.")
    if seen.giver is not None and seen.gap is not None:
        giver, owner = BADGES[view.order[seen.giver]], BADGES[view.order[seen.gap.seat]]
        return w("🎁 {who}, tap one of your cards to give it to {other}", who=giver, other=owner)
    if seen.turn is None:
        return ""
    seat = view.seat_at(seen.turn)
    if seat.attentive and seen.phase is Phase.DRAW:
        return w("⏳ {who}, your turn: 🃏 Draw", who=player(w, seat))
    return w("⏳ {who} is playing", who=player(w, seat))


def _keyboard(w: Words, view: SeatView, table: TableId, seen: View) -> list[list[Key]]:
    keys = Keys.of(table.topic, view)
    if view.lesson_step is not None:
        lit = _button_to_tap(view)
    elif seen.phase is Phase.OPENING:
        lit = Verb.LOOK, ""
    else:
        lit = None if seen.turn is None else (Verb.DRAW, "")

    def key(label: str, verb: Verb, arg: str = "") -> Key:
        return keys(label, verb, arg, "primary" if (verb, arg) == lit else None)

    rows = [[key(_top(w, seen), Verb.PILE)]]
    for position, slots in enumerate(seen.rows):
        badge = view.order[position]
        # A gap's button carries its slot, so it works as soon as a card is there.
        cards = [
            key(slot_mark(badge, slot) if filled else "·", Verb.CARD, f"{position}{slot}")
            for slot, filled in enumerate(slots + (False,) * (ROW - len(slots)))
        ]
        rows += [cards[start : start + _WRAP] for start in range(0, len(cards), _WRAP)]
    return [
        *rows,
        [key(w("🃏 Draw"), Verb.DRAW), key(w("✨ Use"), Verb.USE), key(w("🗑 Discard"), Verb.DISCARD)],
        [key(w("👀 Look"), Verb.LOOK), key(w("📣 Cambio!"), Verb.CALL), key(w("❓ Help"), Verb.HELP)],
        seating_keys(w, table, keys),
    ]


def _button_to_tap(view: SeatView) -> tuple[Verb, str] | None:
    """The verb and the argument of the button that the lesson asks for."""
    move = next_move(view)
    if move is None or move.seat != PUPIL:
        return None
    match move:
        case Swap(slot=slot) | Give(slot=slot):
            return Verb.CARD, f"{PUPIL}{slot}"
        case Slap(place=place) | Pick(place=place):
            return Verb.CARD, f"{place.seat}{place.slot}"
    return _VERBS[type(move)], ""
