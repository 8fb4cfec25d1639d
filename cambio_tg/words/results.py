"""What a count says beside its figures, in any front end."""

from collections.abc import Callable

from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.standings import may_win, standings, winners
from cambio_tg.match.state import Seat, Tally

from . import Words, later, signed

# An honour needs one clear holder, and at least the number given.
_HONOURS: tuple[tuple[str, Callable[[Tally], int], int], ...] = (
    (later("⚡ Most races won: {who} ({n})"), lambda tally: tally.races_won, 1),
    (later("👋 Most slaps: {who} ({n})"), lambda tally: tally.slaps_won, 2),
    (later("🎯 Most calls that held: {who} ({n})"), lambda tally: tally.calls_held, 1),
    (later("🧹 Went out most often: {who} ({n})"), lambda tally: tally.went_out, 1),
    (later("🙈 Most daring misses: {who} ({n})"), lambda tally: tally.slaps_missed, 2),
)
_MOST_HONOURS = 3


def additions(w: Words, view: SeatView) -> list[str]:
    """Why a score is more, or less, than its cards."""
    assert view.count is not None
    scores, lines = view.count.scores, []
    if added := max(score.added for score in scores if score.cards):
        held = w("+{n} for everyone else, since nobody beat the caller.", n=added)
        lines.append(held if view.count.call_held else w("+{n}: the price of a call that failed.", n=added))
    if any(not score.cards and score.total for score in scores):
        lines.append(w("{n}: the score for going out.", n=signed(view.house.rules.going_out_score)))
    if any(seat.badge not in view.order for seat in standings(view)):
        lines.append(w("A missed deal costs its highest score."))
    return lines


def small_print(w: Words, view: SeatView) -> list[str]:
    best, lines = winners(view), []
    if best and any(seat.total <= best[0].total and not may_win(view, seat) for seat in standings(view)):
        lines.append(w("Only those who played the last deal to its end can win."))
    if view.removed_awake:
        lines.append(w("A player was removed, so this match leaves no record."))
    return lines


def honours(w: Words, view: SeatView, name: Callable[[Seat], str]) -> list[str]:
    lines = []
    for text, measure, least in _HONOURS:
        most = max(measure(seat.tally) for seat in view.seats)
        holders = [seat for seat in standings(view) if measure(seat.tally) == most]
        if most >= least and len(holders) == 1:
            lines.append(w(text, who=name(holders[0]), n=most))
    return lines[:_MOST_HONOURS]
