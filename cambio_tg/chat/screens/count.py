"""The count: every hand turned up, the arithmetic, the standings, and at the end of a match the winner.

A count stays in the chat for good, and only its buttons are taken away. So whatever goes stale is on a
button, and not in the text. An inline message is the exception: the next deal replaces its count.
"""

from functools import partial

from telegram.constants import MessageLimit

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.stored import Line
from cambio_tg.match.offers import Act
from cambio_tg.match.result import standings, winners
from cambio_tg.match.seat_view import CountView, SeatView
from cambio_tg.match.seats import Person, Seat
from cambio_tg.match.state import Stage
from cambio_tg.words import Words, signed, units
from cambio_tg.words.labels import deal_title
from cambio_tg.words.lessons import what_is_left
from cambio_tg.words.marks import BADGES, card_mark, name_in_sentence, player
from cambio_tg.words.results import honours, small_print
from cambio_tg.words.story import count_notes, how_it_ended, who_won

from .board import late, seat_marks
from .board_keys import halt_keys, seating_keys
from .keyboard import (
    Key,
    Keys,
    Screen,
    Where,
    add_to_group_key,
    expandable,
    live_keys,
    next_game_keys,
    paragraphs,
)
from .narration import narration
from .status import awaiting, halt, proposed, standstill, when

_STORY_ROOM = 400


def count(w: Words, view: SeatView, where: Where, lines: list[Line]) -> Screen:
    assert view.count is not None
    name = partial(name_in_sentence, w, view)
    last_moves = narration(w, view, lines, _STORY_ROOM)
    footnotes = [f"<i>{line}</i>" for line in _footnotes(w, view)]
    blocks = [
        [
            " · ".join([f"🏁 <b>{deal_title(w, view)}</b>", *how_it_ended(w, view, name)]),
            *([expandable("\n".join(last_moves))] if last_moves else []),
        ],
        [_seat_line(w, view, view.count, seat) for seat in standings(view)],
        footnotes,
    ]
    if view.lesson_step is not None:
        blocks += [[f"<b>{who_won(w, view, name)}</b>"], what_is_left(w, view)]
    elif view.stage is Stage.OVER:
        blocks.append([f"<b>{who_won(w, view, name)}</b>", *small_print(w, view)])
        for extra in ratings_line(w, view), honours(w, view, lambda seat: player(w, seat)):
            # Sixteen long names and a hundred cards leave no room for these.
            if _fits([*blocks, extra]):
                blocks.append(extra)
    else:
        blocks.append(
            [f"{player(w, seat)} · {late(w, view, seat)}" for seat in view.present if not seat.tally.deals]
        )
        if not where.table.can_post:
            blocks.append([*proposed(w, view, where), *(halt(w, view) or _next_deal(w, view))])
        elif not view.alone:
            blocks.append([w("A new deal begins once all are ready, or 30 s after a count.")])
    # In a wordy language even the footnotes may not all fit. The result matters more.
    while footnotes and not _fits(blocks):
        footnotes.pop()
    return Screen(paragraphs(blocks), _keyboard(w, view, where))


def _fits(blocks: list[list[str]]) -> bool:
    return units(paragraphs(blocks)) <= MessageLimit.MAX_TEXT_LENGTH


def _keyboard(w: Words, view: SeatView, where: Where) -> list[list[Key]]:
    key = Keys.of(where, view)
    if view.lesson_step is not None:
        return [
            [add_to_group_key(w, where.links)],
            [key.act(w, Act.PLAY_COMPUTERS, "primary")],
        ]
    if view.stage is Stage.OVER:
        return [*next_game_keys(w, where), [key.act(w, Act.REMATCH, "success")]]
    rest = [] if view.alone else [key.act(w, Act.BREAK)]
    rows = [
        *([key(label, Verb.HELP)] for label in _status_labels(w, view, where)),
        live_keys(w("🎴 Live table"), where),
        halt_keys(w, view, where),
        [] if where.table.can_post else [key(w("⚙️ Settings"), Verb.SETTINGS), key(w("🛑 Stop"), Verb.STOP)],
        rest + seating_keys(w, view, key),
        [key.act(w, Act.DEAL, "success")],
    ]
    return [row for row in rows if row]


def _status_labels(w: Words, view: SeatView, where: Where) -> list[str]:
    """Labels for buttons that show what the count waits for, and that act as Help.

    If all are at the live table there are none, since that count keeps its buttons and they would go stale.
    """
    if not where.table.can_post or view.all_live or view.alone:
        return []
    if view.on_break:
        status = [w("☕ {who} called a break.", who=BADGES[view.on_break.by])]
    else:
        status = [f"⏳ {label}" for label in awaiting(w, view, lambda seat: BADGES[seat.badge])]
    return [*([w("🤝 Read the proposal")] if proposed(w, view, where) else []), *status]


def _footnotes(w: Words, view: SeatView) -> list[str]:
    legend = [w("Totals are in brackets.")] if view.deal_number > 1 else []

    def short(who: Seat | Person) -> str:
        """The seats' names stand just above, and a full table has no room to repeat them."""
        return BADGES[who.badge] if isinstance(who, Seat) else name_in_sentence(w, view, who)

    return [*legend, *count_notes(w, view, short)]


def _seat_line(w: Words, view: SeatView, count: CountView, seat: Seat) -> str:
    if (position := view.position_of(seat)) is None:
        hand, points = "· " + w("missed the deal"), max(score.total for score in count.scores)
    else:
        score = count.scores[position]
        points = score.total
        hand = " ".join(card_mark(w, card) for card in score.cards) or "· " + w("no cards")
        if score.added and score.cards:
            hand += " " + signed(score.added, "+")
    marks = " 🏆" * (view.stage is Stage.OVER and seat in winners(view)) + seat_marks(seat)
    total = f" ({signed(seat.total)})" if view.deal_number > 1 else ""
    return f"{player(w, seat)}{marks} {hand} = <b>{signed(points)}</b>{total}"


def _next_deal(w: Words, view: SeatView) -> list[str]:
    prompt = "<b>" + w("Tap ▶️ Deal when you are ready.") + "</b>"
    if view.alone:
        return [prompt, *standstill(w, view)]
    if view.awaits_first_ready:
        return [prompt, w("The others then have 30 s to read this."), *standstill(w, view)]
    awaited = awaiting(w, view, partial(name_in_sentence, w, view))
    return [prompt, " · ".join([*awaited, w("next deal: {when}", when=when(w, view))])]


def ratings_line(w: Words, view: SeatView) -> list[str]:
    rated = [
        name_in_sentence(w, view, seat)
        + f" {signed(seat.rating)}{'?' * seat.provisional} ({signed(seat.rating_change, '+')})"
        for seat in standings(view)
        if seat.rating is not None
    ]
    return [w("📈 Ratings: {ratings}", ratings=" · ".join(rated))] if rated else []
