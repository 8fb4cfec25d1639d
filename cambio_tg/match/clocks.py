"""Everything that a match does by itself. Timers are worked out from the state, so none can be stale."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from cambio_tg.game import Count, Start

from . import absence, computers, house_changes, hurry, presence, race, seating
from .actions import perform, release_call
from .changes import ClockChanged, Reminded, TimeRunningOut
from .clock_state import Break, Lateness
from .context import Context
from .dealing import deal
from .result import result
from .state import Match, Stage
from .waits import (
    BREAK_LASTS,
    FAIR_WAIT,
    Awaited,
    awaited,
    awaits_draw,
    draw_opens,
    ready_within,
    slaps_end,
    turn_began,
    turn_lasts,
)

LOBBY_LASTS = 30 * 60_000
# If no clock limits a person's time, anyone may replace the match after this long.
STANDSTILL_AFTER = 30 * 60_000
# A match that nobody has played or replaced for this long is recorded as it stands.
EXPIRY = 7 * 86_400_000
# A little under a minute, for the reminder to arrive within one.
_LATEST_REMINDER = 58_000
# A timer that is found later than this means that the bot was down.
_LATE = 5_000
# Moves still arrive late for a while after an outage. So a timer rings often in the last part of a turn,
# to notice even an outage that ends just before the turn's deadline.
_CHECK_EVERY, _CHECK_LAST = 10_000, 120_000


class Alarm(Enum):
    CLOSE_LOBBY = auto()
    OPEN_LOBBY = auto()
    FIRST_DEAL = auto()
    DEAL = auto()
    START = auto()
    COUNT = auto()
    VERDICT = auto()
    REFLEX = auto()
    COMPUTER_MOVE = auto()
    HARMLESS_MOVE = auto()
    REMIND = auto()
    CHECK = auto()
    TIME_OUT = auto()
    OVERDUE = auto()
    STANDSTILL = auto()
    DOZE = auto()
    BEGIN_BREAK = auto()
    END_BREAK = auto()
    EXPIRE = auto()


# These end waits of many minutes, which an outage does not start again.
_NOT_RESTARTED = (Alarm.OVERDUE, Alarm.STANDSTILL, Alarm.DOZE, Alarm.EXPIRE)


class Timer(NamedTuple):
    at: int
    alarm: Alarm


def tick(context: Context) -> None:
    """Ring every alarm that is due, and set `match.due` to the time of the next one."""
    match = context.match
    presence.expire(context)
    while True:
        release_call(context)
        if match.all_live:
            presence.show(context, match.version, context.now)
        if hurry.everyone_has_passed(match, context.now):
            hurry.end_slaps(context)
            continue
        timer = _next_timer(match)
        if timer is None or timer.at > context.now:
            ends = [each.until for each in match.presence.values()]
            match.due = min([*ends, timer.at] if timer else ends, default=None)
            return
        _RING[timer.alarm](context)


def forgive_outage(context: Context) -> None:
    """A timer found long overdue means that the bot was down, so the players get their time again."""
    match, now = context.match, context.now
    if match.due is None or now <= match.due + _LATE:
        return
    match.due, clock = None, match.clock
    if clock.since is None or clock.restarted or not match.running or not (timer := _next_timer(match)):
        return
    if not 0 < timer.at < now - _LATE or timer.alarm in _NOT_RESTARTED:
        return
    clock.since, clock.restarted = now, timer.alarm is not Alarm.REMIND
    waited_for_a_person = timer.alarm in (Alarm.REMIND, Alarm.CHECK, Alarm.TIME_OUT)
    if match.race and match.race.shown_at is not None and not waited_for_a_person:
        match.race.shown_at = now


def restart(context: Context) -> None:
    """Give whoever is awaited their whole time again."""
    context.tell(ClockChanged())
    context.wind_clock()


def end_break(context: Context) -> None:
    """People have looked away during a break, so whoever is to move is reminded at once."""
    match, began = context.match, context.match.on_break is not None
    match.on_break = match.break_asked = None
    if began:
        context.tell(Reminded())
    restart(context)
    if began and match.mover is not None and match.seat_at(match.mover).attentive:
        match.clock.lateness = Lateness.REMINDED


def _next_timer(match: Match) -> Timer | None:
    what = awaited(match)
    if match.race is not None and match.race.verdict_at is not None:
        main: Timer | None = Timer(match.race.verdict_at, Alarm.VERDICT)
    elif match.break_asked is not None and what is not Awaited.LAST_SLAPS:
        main = _at(slaps_end(match), Alarm.BEGIN_BREAK)
    else:
        main = _timer_for(match, what) or _expiry_timer(match)
    if match.reflexes and match.in_play and (main is None or match.reflexes[0].at < main.at):
        return Timer(match.reflexes[0].at, Alarm.REFLEX)
    return main


def _timer_for(match: Match, what: Awaited) -> Timer | None:
    since = match.clock.since
    match what:
        case Awaited.NOTHING if match.next_lobby is not None:
            return _at(since, Alarm.OPEN_LOBBY)
        case Awaited.LOBBY if (deal_at := house_changes.waiting_deal_at(match)) is not None:
            return Timer(deal_at, Alarm.FIRST_DEAL)
        case Awaited.LOBBY:
            return _after(since, LOBBY_LASTS, Alarm.CLOSE_LOBBY)
        case Awaited.BREAK if match.on_break:
            return Timer(match.on_break.since + BREAK_LASTS, Alarm.END_BREAK)
        case Awaited.LOOKS:
            return _ready_timer(match, Alarm.START) if match.unready else Timer(0, Alarm.START)
        case Awaited.READERS:
            # The count must be shown before the next deal, however eager everyone is.
            return _ready_timer(match, Alarm.DEAL) if match.unready else _at(since, Alarm.DEAL)
        case Awaited.LAST_SLAPS:
            return _at(slaps_end(match), Alarm.COUNT)
        case Awaited.PERSON:
            return _idle_timer(match) if match.alone else _turn_timer(match)
        case Awaited.COMPUTER:
            return _at(computers.moves_at(match), Alarm.COMPUTER_MOVE)
        case Awaited.ABSENTEE:
            return _at(draw_opens(match) if awaits_draw(match) else 0, Alarm.HARMLESS_MOVE)
    return None


def _expiry_timer(match: Match) -> Timer | None:
    """Only a match that would go on the records needs this. The store drops any other when it expires."""
    if not (match.running and match.gives_way and result(match).recorded):
        return None
    return Timer(max(match.moved_at, match.clock.since or 0) + EXPIRY, Alarm.EXPIRE)


def _ready_timer(match: Match, alarm: Alarm) -> Timer | None:
    if lasts := ready_within(match):
        return _after(match.clock.since, lasts, alarm)
    return _idle_timer(match) if match.alone else _standstill_timer(match)


def _idle_timer(match: Match) -> Timer | None:
    """Someone who plays alone has no turn clock, but in a group they fall asleep, to free the table."""
    if match.private:
        return _standstill_timer(match)
    # The turn clock still holds if a rival has left. Otherwise that rival could cut a long clock short, by
    # leaving until this player is asleep.
    rival_may_return = any(seat.user and seat.left and not seat.removed for seat in match.seats)
    lasts = max(FAIR_WAIT, match.house.turn_seconds * 1_000 if rival_may_return else 0)
    return _after(match.clock.since, lasts, Alarm.DOZE)


def _standstill_timer(match: Match) -> Timer | None:
    """Where the rules give hours for a turn, players get as long for an opening look or a count."""
    lasts = max(STANDSTILL_AFTER, turn_lasts(match) or 0)
    return None if match.clock.at_standstill else _after(match.clock.since, lasts, Alarm.STANDSTILL)


def _turn_timer(match: Match) -> Timer | None:
    clock, began, lasts = match.clock, turn_began(match), turn_lasts(match)
    if began is None or clock.since is None:
        return None
    if not clock.reminded:
        latest = max(began, clock.since + _LATEST_REMINDER)
        return Timer(min(latest, began + lasts // 3) if lasts else latest, Alarm.REMIND)
    if lasts:
        check_at = max(clock.checked_at, began + lasts - min(lasts, _CHECK_LAST)) + _CHECK_EVERY
        in_time = check_at < began + lasts - _LATE
        return Timer(check_at, Alarm.CHECK) if in_time else Timer(began + lasts, Alarm.TIME_OUT)
    if not clock.overdue:
        return Timer(began + FAIR_WAIT, Alarm.OVERDUE)
    return None if clock.at_standstill else Timer(began + STANDSTILL_AFTER, Alarm.STANDSTILL)


def _at(time: int | None, alarm: Alarm) -> Timer | None:
    return None if time is None else Timer(time, alarm)


def _after(since: int | None, wait: int, alarm: Alarm) -> Timer | None:
    return None if since is None else Timer(since + wait, alarm)


def _open_next_lobby(context: Context) -> None:
    assert context.match.next_lobby is not None
    seating.open_lobby(context, context.match.next_lobby)


def _begin_break(context: Context) -> None:
    match = context.match
    assert match.break_asked is not None
    match.on_break, match.break_asked, match.reflexes = Break(match.break_asked, context.now), None, []
    restart(context)


def _check(context: Context) -> None:
    context.match.clock.checked_at = context.now
    timer = _turn_timer(context.match)
    if timer and timer.alarm is Alarm.TIME_OUT:
        context.tell(TimeRunningOut())


def _remind(context: Context) -> None:
    context.match.clock.lateness = Lateness.REMINDED
    context.tell(Reminded())
    _check(context)


def _overdue(context: Context) -> None:
    context.match.clock.lateness = Lateness.OVERDUE
    context.tell(Reminded())


def _stand_still(context: Context) -> None:
    context.match.clock.lateness = Lateness.STANDSTILL
    context.tell(ClockChanged())


def _doze(context: Context) -> None:
    absence.fall_asleep(context, next(seat for seat in context.match.seats if seat.attentive))


_RING: dict[Alarm, Callable[[Context], object]] = {
    Alarm.CLOSE_LOBBY: lambda context: seating.close(context, Stage.IDLE),
    Alarm.OPEN_LOBBY: _open_next_lobby,
    Alarm.FIRST_DEAL: house_changes.deal_once_shown,
    Alarm.DEAL: deal,
    Alarm.START: lambda context: perform(context, Start()),
    Alarm.COUNT: lambda context: perform(context, Count()),
    Alarm.VERDICT: race.give_verdict,
    Alarm.REFLEX: computers.react,
    Alarm.COMPUTER_MOVE: computers.move,
    Alarm.HARMLESS_MOVE: absence.harmless_move,
    Alarm.REMIND: _remind,
    Alarm.CHECK: _check,
    Alarm.TIME_OUT: absence.time_out,
    Alarm.OVERDUE: _overdue,
    Alarm.STANDSTILL: _stand_still,
    Alarm.DOZE: _doze,
    Alarm.BEGIN_BREAK: _begin_break,
    Alarm.END_BREAK: end_break,
    Alarm.EXPIRE: lambda context: seating.close(context, Stage.ABANDONED),
}
