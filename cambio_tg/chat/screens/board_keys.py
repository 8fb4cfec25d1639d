"""The board's keyboard.

A chat grows upwards, so a row keeps its place under a thumb as long as nothing below it changes. Rows that
come and go are therefore at the top.
"""

from telegram.constants import InlineKeyboardMarkupLimit

from cambio_tg.chat.buttons import Verb
from cambio_tg.game import JOKER, ROW, Call, Draw, Give, OpeningLook, Phase, Pick, Slap, Swap, Use
from cambio_tg.match import lesson
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words, signed
from cambio_tg.words.marks import BADGES, card_mark, slot_mark

from .keyboard import Key, Keys, Where, live_keys
from .status import crowded

_MOST_BUTTONS = int(InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER)
# A row's buttons are equally wide, so only a fourth row shows every label whole at 320 px. With more players
# than this, that row would push the seats off the screen.
_ROOMY_UP_TO = 3
_VERBS: dict[type, Verb] = {OpeningLook: Verb.LOOK, Draw: Verb.DRAW, Use: Verb.USE, Call: Verb.CALL}


def board_keys(w: Words, view: SeatView, where: Where, *, quiet: bool = False) -> list[list[Key]]:
    keys = Keys.of(where, view, race="" if quiet else view.race)
    lit = None if quiet else _to_tap(view)

    def key(label: str, verb: Verb, arg: str = "") -> Key:
        return keys(label, verb, arg, "primary" if (verb, arg) == lit else None)

    def hands(*, padded: bool) -> list[list[Key]]:
        rows = []
        for position, slots in enumerate(view.dealt.rows):
            width = max(ROW, len(slots) + -len(slots) % ROW * padded)
            # A gap's button carries its slot, so it works as soon as a card is there.
            cards = [
                key(slot_mark(view.order[position], slot) if filled else "·", Verb.CARD, f"{position}{slot}")
                for slot, filled in enumerate(slots + (False,) * (width - len(slots)))
            ]
            rows += [cards[start : start + ROW] for start in range(0, width, ROW)]
        return rows

    seating, help_ = seating_keys(w, view, keys), key(w("❓ Help"), Verb.HELP)
    pile = key("🎴" if quiet else _top_card(w, view), Verb.PILE)
    look, call = key(w("👀 Look"), Verb.LOOK), key(w("📣 Cambio!"), Verb.CALL)
    draw, use = key(w("🃏 Draw"), Verb.DRAW), key(w("✨ Use"), Verb.USE)
    discard = key(w("🗑 Discard"), Verb.DISCARD)
    if len(view.order) <= _ROOMY_UP_TO:
        moves = [[pile, look, help_], [use, call], [draw, discard]]
    else:
        seating.append(help_)
        moves = [[pile, look, call], [draw, use, discard]]
    halted = [] if quiet else halt_keys(w, view, where)
    passing: list[Key] = []
    if view.alone or view.clock.overdue:
        (seating if view.private else passing).insert(0, key(w("⏭ Skip"), Verb.SKIP))
    seating[:0] = live_keys(w("🎴 Live"), where)
    if not where.table.can_post:
        # No command reaches such a table.
        passing += [] if view.on_break or view.alone else [key(w("☕ Break"), Verb.BREAK)]
        passing.append(key(w("🛑 Stop"), Verb.STOP))
    rows = [halted, passing, seating, *hands(padded=True), *moves]
    if sum(map(len, rows)) > _MOST_BUTTONS:
        rows = [halted, passing, seating, *hands(padded=False), *moves]
    while sum(map(len, rows)) > _MOST_BUTTONS:
        # With this many cards on the table, what the game can do without gives way, from the left.
        (seating if "url" in seating[0] else halted or passing or seating).pop(0)
    return [row for row in rows if row]


def seating_keys(w: Words, view: SeatView, key: Keys) -> list[Key]:
    leave = key(w("🚪 Leave"), Verb.LEAVE)
    return [leave] if view.private else [key(w("➕ Join"), Verb.JOIN), leave]


def halt_keys(w: Words, view: SeatView, where: Where) -> list[Key]:
    if view.on_break:
        return [Keys.of(where, view)(w("☕ End break"), Verb.END_BREAK, style="primary")]
    return [Keys(where.table.topic)(w("🃏 New game"), Verb.NEW_TABLE)] if view.gives_way else []


def _top_card(w: Words, view: SeatView) -> str:
    seen = view.dealt
    # The keyboard of a crowded table may be all that a phone shows.
    turn = f"⏳{BADGES[view.order[view.mover]]}" if crowded(view) and view.mover is not None else ""
    if seen.top is None:
        return turn or w("empty")
    card = w.within("on the pile's button", "Joker") if seen.top == JOKER else card_mark(w, seen.top)
    return f"{card} {turn}" if turn else f"{card} = {signed(seen.rules.points(seen.top))}"


def _to_tap(view: SeatView) -> tuple[Verb, str] | None:
    """The verb and argument of the button to light: only one that is right until the next edit."""
    match lesson.next_move(view) if lesson.awaits_pupil(view) else None:
        case None:
            return (Verb.LOOK, "") if view.dealt.phase is Phase.OPENING and view.lesson_step is None else None
        case Swap(slot=slot) | Give(slot=slot):
            return Verb.CARD, f"{lesson.PUPIL}{slot}"
        case Slap(place=place) | Pick(place=place):
            return Verb.CARD, f"{place.seat}{place.slot}"
        case move:
            return _VERBS[type(move)], ""
