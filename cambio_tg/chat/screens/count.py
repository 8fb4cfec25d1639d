"""The count: every hand turned up, the arithmetic, the standings, and at the end of a match the winner."""

from telegram.constants import MessageLimit

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.stored import Line
from cambio_tg.match.result import standings, winners
from cambio_tg.match.seat_view import Count, SeatView
from cambio_tg.match.state import Seat, Stage
from cambio_tg.words import Words, signed, units
from cambio_tg.words.lessons import what_is_left
from cambio_tg.words.marks import called, card_mark, player
from cambio_tg.words.results import additions, honours, small_print

from .board import late, removal, seat_marks
from .board_keys import halt_keys, seating_keys
from .keyboard import Key, Keys, Screen, Where, add_to_group_url, link, next_game_keys, paragraphs
from .narration import story
from .status import awaiting, halt, proposed, standstill, when

_STORY_ROOM = 400


def count(w: Words, view: SeatView, where: Where, lines: list[Line]) -> Screen:
    assert view.count is not None
    heading = w("Deal {number} of {deals}", number=view.deal_number, deals=view.house.deals)
    last_moves = story(w, view, lines, _STORY_ROOM)
    blocks = [
        [
            f"🏁 <b>{heading}</b> · {_how_it_ended(w, view, view.count)}",
            *(["<blockquote expandable>" + "\n".join(last_moves) + "</blockquote>"] if last_moves else []),
        ],
        [_seat_line(w, view, view.count, seat) for seat in standings(view)],
        [f"<i>{line}</i>" for line in additions(w, view)],
    ]
    if view.lesson_step is not None:
        blocks += [[f"<b>{winners_line(w, view)}</b>"], what_is_left(w)]
    elif view.stage is Stage.OVER:
        blocks.append([f"<b>{winners_line(w, view)}</b>", *small_print(w, view)])
        for extra in ratings_line(w, view), honours(w, view, lambda seat: player(w, seat)):
            # Sixteen long names and a hundred cards leave no room for these.
            if units(paragraphs([*blocks, extra])) <= MessageLimit.MAX_TEXT_LENGTH:
                blocks.append(extra)
    else:
        blocks.append(
            [f"{player(w, seat)} · {late(w, view, seat)}" for seat in view.present if not seat.tally.deals]
        )
        blocks.append([*proposed(w, view, where), *(halt(w, view) or _next_deal(w, view))])
    return Screen(paragraphs(blocks), _keyboard(w, view, where))


def _keyboard(w: Words, view: SeatView, where: Where) -> list[list[Key]]:
    key = Keys.of(where, view)
    if view.lesson_step is not None:
        return [
            [link(w("👥 Add me to a group"), add_to_group_url(where.links.username))],
            [key(w("🤖 Play against computers"), Verb.NEW_TABLE, style="primary")],
        ]
    if view.stage is Stage.OVER:
        return [*next_game_keys(w, where), [key(w("🔁 Rematch"), Verb.REMATCH, style="success")]]
    rest = [] if view.alone else [key(w("☕ Break"), Verb.BREAK)]
    rows = [
        halt_keys(w, view, where),
        [] if where.table.can_post else [key(w("⚙️ Settings"), Verb.SETTINGS), key(w("🛑 Stop"), Verb.STOP)],
        rest + seating_keys(w, view, key),
        [key(w("▶️ Deal"), Verb.DEAL, style="success")],
    ]
    return [row for row in rows if row]


def _how_it_ended(w: Words, view: SeatView, count: Count) -> str:
    caller = view.dealt.caller
    out = next((position for position, score in enumerate(count.scores) if not score.cards), None)
    parts = [] if out is None else [w("{who} went out", who=called(w, view, view.seat_at(out)))]
    if caller is not None and caller != out:
        who = called(w, view, view.seat_at(caller))
        if count.call_held:
            parts.append(w("{who} called Cambio and was right", who=who))
        else:
            parts.append(w("{who} called Cambio but was not lowest", who=who))
    cards_left = view.stock or view.pile > 1
    return " · ".join(parts) or (w("the players were away") if cards_left else w("the cards ran out"))


def _seat_line(w: Words, view: SeatView, count: Count, seat: Seat) -> str:
    if (position := view.position_of(seat)) is None:
        hand, points = w("missed the deal"), max(score.total for score in count.scores)
    else:
        score = count.scores[position]
        hand, points = " ".join(card_mark(w, card) for card in score.cards) or w("no cards"), score.total
        hand += f" +{score.added}" if score.added > 0 else ""
    marks = " 🏆" * (view.stage is Stage.OVER and seat in winners(view)) + seat_marks(seat)
    total = " · " + w("total {total}", total=signed(seat.total)) if view.deal_number > 1 else ""
    return f"{player(w, seat)}{marks} · {hand} = <b>{signed(points)}</b>{total}{removal(w, seat)}"


def _next_deal(w: Words, view: SeatView) -> list[str]:
    prompt = "<b>" + w("Tap ▶️ Deal when you are ready.") + "</b>"
    if view.alone:
        return [prompt, *standstill(w, view)]
    if view.awaits_first_ready:
        return [prompt, w("The others then have 30 s to read this."), *standstill(w, view)]
    return [prompt, awaiting(w, view, w("next deal: {when}", when=when(w, view)))]


def winners_line(w: Words, view: SeatView) -> str:
    best = winners(view)
    if not best:
        return w("The match is over, with no winner.")
    who, total = ", ".join(called(w, view, seat) for seat in best), signed(best[0].total)
    if len(best) == 1 and any(seat.total < best[0].total or seat.left for seat in standings(view)):
        return w("🎉 {who} wins the match!", who=who)
    if len(best) == 1:
        return w("🎉 {who} wins the match with {total}!", who=who, total=total)
    return w("🎉 {who} share the win with {total}!", who=who, total=total)


def ratings_line(w: Words, view: SeatView) -> list[str]:
    rated = [
        called(w, view, seat)
        + f" {seat.rating}{'?' * seat.provisional} ({seat.rating_change:+})".replace("-", "−")
        for seat in standings(view)
        if seat.rating is not None
    ]
    return [w("📈 Ratings: {ratings}", ratings=" · ".join(rated))] if rated else []
