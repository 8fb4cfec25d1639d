"""The count: every hand turned up, the arithmetic, and at the end of a match the winner."""

from collections.abc import Callable

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.stored import Line
from cambio_tg.game import Score
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.standings import standings, winners
from cambio_tg.match.state import Seat, Stage, Tally
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, later, signed
from cambio_tg.words.marks import card_mark, player

from .board import seat_marks, seating_keys
from .keyboard import Keys, Screen, add_to_group_url, link
from .narration import story

_STORY_ROOM = 700
# An honour needs one clear holder, and at least the number given.
_HONOURS: tuple[tuple[str, Callable[[Tally], int], int], ...] = (
    (later("⚡ Most races won: {who} ({n})"), lambda tally: tally.races_won, 1),
    (later("👋 Most slaps: {who} ({n})"), lambda tally: tally.slaps_won, 2),
    (later("🎯 Most calls that held: {who} ({n})"), lambda tally: tally.calls_held, 1),
    (later("🧹 Went out most often: {who} ({n})"), lambda tally: tally.went_out, 1),
    (later("🙈 Most daring misses: {who} ({n})"), lambda tally: tally.slaps_missed, 2),
)
_MOST_HONOURS = 3


def count(w: Words, view: SeatView, table: TableId, lines: list[Line], bot: str) -> Screen:
    assert view.count is not None
    results = sorted(enumerate(view.count.scores), key=lambda result: result[1].total)
    heading = w("Deal {number} of {deals}", number=view.deal_number, deals=view.house.deals)
    blocks = [
        [f"🏁 <b>{heading}</b> · {_how_it_ended(w, view)}"],
        [_seat_line(w, view.seat_at(position), score) for position, score in results],
        [f"↳ {line}" for line in story(w, view, lines, _STORY_ROOM)],
    ]
    key = Keys.of(table.topic, view)
    if view.lesson_step is not None:
        blocks.append([f"<b>{_winners(w, view)}</b>", w("Your call was right, so 🐼 adds 5.")])
        blocks.append([w("🎓 That is the whole game! A wrong slap costs a card, so trust your memory.")])
        keyboard = [
            [key(w("🤖 Play against computers"), Verb.NEW_TABLE)],
            [link(w("👥 Add me to a group"), add_to_group_url(bot))],
        ]
    elif view.stage is Stage.OVER:
        blocks += [[f"<b>{_winners(w, view)}</b>"], _honours(w, view)]
        keyboard = [[key(w("🔁 Rematch"), Verb.REMATCH, style="success")]]
    else:
        waiting = [seat for seat in view.present if seat.badge not in view.order]
        blocks.append([w("➕ {who} plays from the next deal", who=player(w, seat)) for seat in waiting])
        blocks.append([_next_deal(w, view)])
        keyboard = [[key(w("▶️ Deal"), Verb.DEAL, style="success")], seating_keys(w, table, key)]
    return Screen("\n\n".join("\n".join(block) for block in blocks if block), keyboard)


def _how_it_ended(w: Words, view: SeatView) -> str:
    assert view.count is not None
    deal, count = view.dealt, view.count
    out = next((position for position, score in enumerate(count.scores) if not score.cards), None)
    parts = [] if out is None else [w("{who} went out", who=player(w, view.seat_at(out)))]
    if deal.caller is not None and deal.caller != out:
        caller = player(w, view.seat_at(deal.caller))
        if count.call_held:
            parts.append(w("{who} called Cambio and was right", who=caller))
        else:
            parts.append(w("{who} called Cambio but was not lowest", who=caller))
    return " · ".join(parts) or (w("the cards ran out") if count.out_of_cards else w("the players were away"))


def _seat_line(w: Words, seat: Seat, score: Score) -> str:
    cards = " ".join(card_mark(w, card) for card in score.cards) or w("no cards")
    added = f" +{score.added}" if score.added > 0 else ""
    total = w("total {total}", total=signed(seat.total))
    return f"{player(w, seat)}{seat_marks(seat)} · {cards}{added} = <b>{signed(score.total)}</b> · {total}"


def _next_deal(w: Words, view: SeatView) -> str:
    if view.all_asleep:
        return w("⏸ Paused, since everyone is away. Tap any button to play on.")
    return w("The next deal starts when all have tapped ▶️ Deal, or in 30 seconds.")


def _winners(w: Words, view: SeatView) -> str:
    best = winners(view)
    if not best:
        return w("The match is over.")
    who, total = ", ".join(player(w, seat) for seat in best), signed(best[0].total)
    if len(best) == 1:
        return w("🏆 {who} wins the match with {total}!", who=who, total=total)
    return w("🏆 {who} share the win with {total}!", who=who, total=total)


def _honours(w: Words, view: SeatView) -> list[str]:
    lines = []
    for text, measure, least in _HONOURS:
        most = max(measure(seat.tally) for seat in view.seats)
        holders = [seat for seat in standings(view) if measure(seat.tally) == most]
        if most >= least and len(holders) == 1:
            lines.append(w(text, who=player(w, holders[0]), n=most))
    return lines[:_MOST_HONOURS]
