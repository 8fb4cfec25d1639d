"""The board's keyboard.

A chat grows upwards, so a row keeps its place under a thumb as long as nothing below it changes. Rows that
come and go are therefore at the top. That holds for a hand's second row too, which a wrong slap can add while
others are aiming: it goes above every other row of cards.
"""

from telegram.constants import InlineKeyboardMarkupLimit

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.stored import Chat
from cambio_tg.game import JOKER, ROW, Phase, Place
from cambio_tg.match.offers import Act, lesson_asks, shared_offers
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words, signed
from cambio_tg.words.marks import BADGES, card_mark, slot_mark

from .keyboard import Key, Keys, Where, live_keys
from .status import crowded

_MOST_BUTTONS = int(InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER)
# A row's buttons are equally wide, so only a fourth row shows every label whole at 320 px. With more players
# than this, that row would push the seats off the screen.
_ROOMY_UP_TO = 3
_HALTS = (Act.RESUME, Act.NEW_TABLE)


def board_keys(w: Words, view: SeatView, where: Where, chat: Chat) -> list[list[Key]]:
    quiet = chat.board.quiet
    keys = Keys.of(where, view, race="" if quiet else view.race)
    lit_act, lit_place = (None if quiet else _to_tap(view)) or (None, None)

    def act(act: Act) -> Key:
        return keys.act(w, act, "primary" if act is lit_act else None)

    def row(position: int, number: int, *, padded: bool) -> list[Key]:
        """A gap's button carries its slot, so it works as soon as a card is there."""
        slots, cards = view.dealt.rows[position], []
        for slot in range(number * ROW, (number + 1) * ROW):
            label = slot_mark(view.order[position], slot) if any(slots[slot : slot + 1]) else "·"
            style = "primary" if Place(position, slot) == lit_place else None
            if padded or slot < max(ROW, len(slots)):
                cards.append(keys(label, Verb.CARD, f"{position}{slot}", style))
        return cards

    def hands(*, padded: bool) -> list[list[Key]]:
        extra = chat.card_rows(view.dealt.rows)
        further = [row(each, extra[:n].count(each) + 1, padded=padded) for n, each in enumerate(extra)]
        return [*reversed(further), *(row(each, 0, padded=True) for each in range(len(view.order)))]

    seating, help_ = seating_keys(w, view, keys), keys(w("❓ Help"), Verb.HELP)
    pile = keys("🎴" if quiet else _top_card(w, view), Verb.PILE)
    look, call, draw, use, discard = map(act, (Act.LOOK, Act.CALL, Act.DRAW, Act.USE, Act.DISCARD))
    if len(view.order) <= _ROOMY_UP_TO:
        moves = [[pile, look, help_], [use, call], [draw, discard]]
    else:
        seating.append(help_)
        moves = [[pile, look, call], [draw, use, discard]]
    halted = [] if quiet else halt_keys(w, view, where)
    # Where /break works, the board leaves that button out, to save room.
    skipped = (*_HALTS, Act.BREAK) if where.table.can_post else _HALTS
    shared = [act(each) for each in shared_offers(view) if each not in skipped]
    if view.private:
        seating, shared = shared + seating, []
    seating[:0] = live_keys(w("🎴 Live"), where)
    if not where.table.can_post:
        shared.append(keys(w("🛑 Stop"), Verb.STOP))
    rows = [halted, shared, seating, *hands(padded=True), *moves]
    if sum(map(len, rows)) > _MOST_BUTTONS:
        rows = [halted, shared, seating, *hands(padded=False), *moves]
    while sum(map(len, rows)) > _MOST_BUTTONS:
        # There are too many cards. Drop the live table's link first, then other buttons that are not moves.
        (seating if "url" in seating[0] else halted or shared or seating).pop(0)
    return [row for row in rows if row]


def seating_keys(w: Words, view: SeatView, key: Keys) -> list[Key]:
    return [key.act(w, act) for act in ([Act.LEAVE] if view.private else [Act.JOIN, Act.LEAVE])]


def halt_keys(w: Words, view: SeatView, where: Where) -> list[Key]:
    """The button that ends a break, or replaces a match at a standstill."""
    shared = shared_offers(view)
    if Act.RESUME in shared:
        return [Keys.of(where, view).act(w, Act.RESUME, "primary")]
    return [Keys(where.table.topic).act(w, Act.NEW_TABLE)] if Act.NEW_TABLE in shared else []


def _top_card(w: Words, view: SeatView) -> str:
    seen = view.dealt
    # The keyboard of a crowded table may be all that a phone shows.
    turn = f"⏳{BADGES[view.order[view.mover]]}" if crowded(view) and view.mover is not None else ""
    if seen.top is None:
        return turn or w("empty")
    card = w.within("on the pile's button", "Joker") if seen.top == JOKER else card_mark(w, seen.top)
    return f"{card} {turn}" if turn else f"{card} = {signed(seen.rules.points(seen.top))}"


def _to_tap(view: SeatView) -> tuple[Act, Place | None] | None:
    """The button to highlight, if there is one that stays right until the next edit."""
    if view.lesson_step is not None:
        return lesson_asks(view)
    return (Act.LOOK, None) if view.dealt.phase is Phase.OPENING else None
