"""What a count says beside its figures, and what stopping or leaving would cost, in any front end."""

from collections.abc import Callable

from cambio_tg.match.consent import Stopping, removers
from cambio_tg.match.result import finished, result, standings, winners
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Seat, Tally
from cambio_tg.match.state import Stage

from . import Words, later, signed
from .marks import BADGES

# An honour needs one clear holder, and at least the number given.
_HONOURS: tuple[tuple[str, Callable[[Tally], int], int], ...] = (
    (later("⚡ Most races won: {who} ({n})"), lambda tally: tally.races_won, 1),
    (later("👋 Most slaps: {who} ({n})"), lambda tally: tally.slaps_won, 2),
    (later("🎯 Most calls that held: {who} ({n})"), lambda tally: tally.calls_held, 1),
    (later("🧹 Went out most often: {who} ({n})"), lambda tally: tally.went_out, 1),
    (later("🙈 Most daring misses: {who} ({n})"), lambda tally: tally.slaps_missed, 2),
)
_MOST_HONOURS = 3
_MOST_PROPOSALS = 3


def additions(w: Words, view: SeatView) -> list[str]:
    """Why a score is more, or less, than its cards."""
    assert view.count is not None
    scores, held, rules, lines = view.count.scores, view.count.call_held, view.house.rules, []
    caller = view.dealt.caller
    added = [position for position, score in enumerate(scores) if score.cards and score.added]
    if held and set(added) - {caller}:
        lines.append(
            w("+{n} for everyone else, since nobody beat the caller.", n=rules.added_when_call_holds)
        )
    if caller in added and held:
        lines.append(w("A call that holds scores 0."))
    elif caller in added:
        lines.append(w("+{n}: the price of a call that failed.", n=rules.added_when_call_fails))
    if any(not score.cards and score.total for score in scores):
        lines.append(w("{n}: the score for going out.", n=signed(rules.going_out_score)))
    if any(seat.tally.deals < view.counted_deals for seat in standings(view)):
        lines.append(w("A missed deal costs its highest score."))
    if who := "".join(BADGES[badge] for badge in view.halved):
        target = view.house.target
        lines.append(
            w("{who}: a total of exactly {target} falls to {half}.", who=who, target=target, half=target // 2)
        )
    return lines


def small_print(w: Words, view: SeatView) -> list[str]:
    """Why the places of a match that has ended are not simply those of the totals."""
    if not view.counts or view.stage is Stage.STOPPED:
        return []
    best, lines = min((seat.total for seat in winners(view)), default=0), []
    behind = [seat for seat in standings(view) if not (finished(view, seat) or seat.removed)]
    if any(seat.left for seat in behind):
        lines.append(w("Whoever left is placed below those who stayed longer."))
    if any(not seat.left and seat.total <= best for seat in behind):
        lines.append(w("Whoever was away for the whole last deal cannot win."))
    if any(seat.removed for seat in view.seats):
        lines.append(w("Whoever was removed has no place, and keeps their rating."))
    if not result(view).recorded:
        lines.append(w("This match leaves no record."))
    return lines


def leave_question(w: Words, view: SeatView) -> str:
    """For a player who is dealt in to a running match."""
    if len(view.people) > 1 and not view.last_deal:
        if len(view.players) > 2:
            return w(
                "Leave? You can come back, but each deal that you miss costs its highest score. "
                "If you stay away, you are placed below the others."
            )
        if view.stage is Stage.COUNT:
            if all(seat.attentive or finished(view, seat) for seat in view.people):
                return w("Leave? The match ends at once, and you lose it.")
            return w("Leave? The match ends at once.")
    if len(view.people) > 1:
        return w("Leave? You give up the win, unless you come back before this deal is counted.")
    if not result(view).recorded:
        return w("Leave? The match ends at once, and leaves no record.")
    return w("Leave? The match ends at once, and you are placed below any player who is still in it.")


def stop_question(w: Words, outcome: Stopping) -> str:
    if outcome is Stopping.LEAVES:
        return w(
            "Stop? The match is only called off if all its players agree. Stopping without them is leaving, "
            "and places you below them."
        )
    if outcome is Stopping.ABANDONS:
        return w("Stop this table? The match ends, and is recorded as it stands.")
    return w("Stop this table? The match ends with no winner, and leaves no record.")


def stop_offered(w: Words) -> str:
    """For a table with no room for a question, where the first tap on Stop is already the offer."""
    return w(
        "You have offered to call the match off. Stopping without the others is leaving, "
        "and places you below them."
    )


def stop_proposal(w: Words, view: SeatView, how: str) -> list[str]:
    who = "".join(BADGES[seat.badge] for seat in view.people if seat.would_stop)
    return [w("🤝 {who} would call the match off. To agree: {how}", who=who, how=how)] if who else []


def proposals(w: Words, view: SeatView, to_stop: str, to_remove: str) -> list[str]:
    """What some players have proposed, and what the others send or tap to agree."""
    lines = stop_proposal(w, view, to_stop)
    proposed = {badge for seat in view.seats for badge in seat.would_remove}
    for target in (seat for seat in view.present if seat.badge in proposed):
        voters = removers(view, target)
        if who := "".join(BADGES[seat.badge] for seat in voters if target.badge in seat.would_remove):
            other, how = BADGES[target.badge], to_remove
            lines.append(w("🤝 {who} would remove {other}. To agree: {how}", who=who, other=other, how=how))
    return lines[:_MOST_PROPOSALS]


def honours(w: Words, view: SeatView, name: Callable[[Seat], str]) -> list[str]:
    lines = []
    for text, measure, least in _HONOURS:
        most = max(measure(seat.tally) for seat in view.seats)
        holders = [seat for seat in standings(view) if measure(seat.tally) == most]
        if most >= least and len(holders) == 1:
            lines.append(w(text, who=name(holders[0]), n=most))
    return lines[:_MOST_HONOURS]
