"""What the table waits for, and until when."""

from enum import StrEnum

from msgspec import Struct

from cambio_tg.game import Phase

from .ids import Badge
from .state import Match, Stage

GET_READY = 30_000
BREAK_LASTS = 15 * 60_000


class Why(StrEnum):
    LOOKS = "looks"
    SLAPS = "slaps"
    PACE = "pace"  # a front end holds the draw back
    BOARD = "board"  # the discard is not shown yet
    TURN = "turn"
    COUNT = "count"
    BREAK = "break"


class Wait(Struct, frozen=True):
    """`until` is None if no clock runs."""

    why: Why
    since: int
    until: int | None = None
    by: Badge | None = None


def slaps_end(match: Match, shown_at: int | None = None) -> int | None:
    """When the time for slaps is up. For an unshown discard that is unknown, or runs from `shown_at`."""
    race = match.race
    if race is None or not match.dealt.slaps_open:
        return match.moved_at
    shown_at = race.shown_at or shown_at
    return None if shown_at is None else shown_at + race.lasts


def held_until(match: Match) -> int:
    return 0 if match.all_live else match.draws_held_until


def draw_opens(match: Match, shown_at: int | None = None) -> int | None:
    """Someone who plays alone need not wait for their own slap, and a computer's is settled first."""
    if match.alone and match.mover_is_awaited:
        return max(match.moved_at, held_until(match))
    end = slaps_end(match, shown_at)
    return None if end is None else max(end, held_until(match))


def awaits_draw(match: Match) -> bool:
    return match.dealt.phase is Phase.DRAW and match.dealt.giver is None


def turn_began(match: Match) -> int | None:
    """A turn's clock starts once the move is both shown and possible."""
    since = match.clock.since
    if since is None or not awaits_draw(match):
        return since
    opens = draw_opens(match)
    return None if opens is None else max(since, opens)


def current_wait(match: Match, now: int, *, showing: bool = False) -> Wait | None:
    """With `showing`, this is for a screen that is about to show what is not shown yet."""
    if not match.in_play:
        return None
    assumed = now if showing else None
    since = match.clock.since or assumed
    last_slaps = match.stage is Stage.DEAL and match.mover is None and match.race is not None
    if match.on_break and not last_slaps:
        return Wait(Why.BREAK, match.on_break.since, match.on_break.since + BREAK_LASTS, match.on_break.by)
    if match.stage is Stage.COUNT or match.dealt.phase is Phase.OPENING:
        why = Why.COUNT if match.stage is Stage.COUNT else Why.LOOKS
        untimed = match.alone or match.awaits_first_ready
        return Wait(why, since or now, None if untimed or since is None else since + GET_READY)
    if last_slaps or awaits_draw(match):
        end = slaps_end(match, assumed)
        opens = end if last_slaps else draw_opens(match, assumed)
        if opens is None:
            return Wait(Why.BOARD, match.moved_at)
        if opens > now or last_slaps:
            return Wait(Why.SLAPS if opens == end else Why.PACE, since or now, opens)
    began, lasts = turn_began(match) or now, match.house.turn_seconds * 1_000
    timed = lasts and not match.alone and match.mover_is_awaited
    return Wait(Why.TURN, began, began + lasts if timed else None)
