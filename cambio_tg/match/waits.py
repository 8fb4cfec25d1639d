"""What the table waits for, and until when."""

from enum import Enum, StrEnum, auto

from msgspec import Struct

from cambio_tg.game import Phase

from . import lesson
from .ids import Badge
from .state import Match, Stage

GET_READY = 30_000
# If no clock limits a person's time, the others may go on without them after this long.
FAIR_WAIT = 10 * 60_000
BREAK_LASTS = 15 * 60_000


class Awaited(Enum):
    """The one thing that a match waits for. Its timer and its words both follow from this."""

    NOTHING = auto()  # it has ended
    LOBBY = auto()  # for someone to deal
    CHAT = auto()  # the bot may not write there
    SLEEPERS = auto()  # every player is away
    BREAK = auto()
    LOOKS = auto()  # the opening looks
    READERS = auto()  # for the players to read a count
    LAST_SLAPS = auto()
    PERSON = auto()
    COMPUTER = auto()
    ABSENTEE = auto()  # someone whose turn plays itself


class Why(StrEnum):
    """A wait as the players see it."""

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


def awaited(match: Match) -> Awaited:
    if not match.running:
        return Awaited.LOBBY if match.stage is Stage.LOBBY else Awaited.NOTHING
    if match.unreachable:
        return Awaited.CHAT
    if match.on_break:
        return Awaited.BREAK
    if match.all_asleep:
        return Awaited.SLEEPERS
    if match.stage is Stage.COUNT:
        return Awaited.READERS
    if match.dealt.phase is Phase.OPENING:
        return Awaited.LOOKS
    if (mover := match.mover) is None:
        return Awaited.LAST_SLAPS
    seat = match.seat_at(mover)
    if seat.attentive or lesson.awaits_pupil(match):
        return Awaited.PERSON
    return Awaited.COMPUTER if seat.level is not None and not seat.left else Awaited.ABSENTEE


def ready_within(match: Match) -> int | None:
    """The time for the opening looks, or for reading a count. None while no clock runs."""
    return None if match.alone or match.awaits_first_ready else GET_READY


def turn_lasts(match: Match) -> int | None:
    """The time of a person who is to move. None while no clock runs."""
    return None if match.alone else match.house.turn_seconds * 1_000 or None


def slaps_end(match: Match, shown_at: int | None = None) -> int | None:
    """When the time for slaps is up. If the discard is not shown yet, assume `shown_at`, or return None."""
    race = match.race
    if race is None or not match.dealt.slaps_open:
        return match.moved_at
    shown_at = race.shown_at or shown_at
    return None if shown_at is None else shown_at + race.lasts


def held_until(match: Match) -> int:
    return 0 if match.all_live else match.draws_held_until


def draw_opens(match: Match, shown_at: int | None = None) -> int | None:
    """When the next draw is allowed. A lone player does not wait for slaps: their draw settles them first."""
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
    """With `showing`, assume that the players are shown the match now, as when the board is being sent."""
    what, assumed = awaited(match), now if showing else None
    since = match.clock.since or assumed
    if what in (Awaited.NOTHING, Awaited.LOBBY, Awaited.CHAT, Awaited.SLEEPERS):
        return None
    if match.on_break:
        return Wait(Why.BREAK, match.on_break.since, match.on_break.since + BREAK_LASTS, match.on_break.by)
    if what in (Awaited.LOOKS, Awaited.READERS):
        why, lasts = Why.LOOKS if what is Awaited.LOOKS else Why.COUNT, ready_within(match)
        return Wait(why, since or now, since + lasts if since and lasts else None)
    if what is Awaited.LAST_SLAPS or awaits_draw(match):
        end = slaps_end(match, assumed)
        opens = end if what is Awaited.LAST_SLAPS else draw_opens(match, assumed)
        if opens is None:
            return Wait(Why.BOARD, match.moved_at)
        if opens > now or what is Awaited.LAST_SLAPS:
            return Wait(Why.SLAPS if opens == end else Why.PACE, since or now, opens)
    began, lasts = turn_began(match) or now, turn_lasts(match) if match.mover_is_awaited else None
    return Wait(Why.TURN, began, lasts and began + lasts)
