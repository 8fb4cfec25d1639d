"""Everything that a match does by itself. Timers are worked out from the state, so none can be stale."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from cambio_tg.game import Count, Discard, Draw, Give, Phase, Start, Swap

from . import computers, lesson, race, seating
from .actions import perform, release_call
from .changes import Context, News, Reminded, SeatChanged
from .dealing import deal
from .standings import count
from .state import Match, Stage

LOBBY_LASTS = 30 * 60_000
GET_READY = 30_000
_REMINDER_WITHOUT_CLOCK = 60_000
_OVERDUE = 5_000
# Moves are held back for a while after an outage, so one that ends just before a deadline counts too.
_CHECK_EVERY, _CHECK_LAST = 10_000, 120_000


class Alarm(Enum):
    CLOSE_LOBBY = auto()
    OPEN_LOBBY = auto()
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


class Timer(NamedTuple):
    at: int
    alarm: Alarm


def tick(context: Context) -> None:
    match = context.match
    while True:
        release_call(context)
        timer = _next_timer(match)
        if timer is None or timer.at > context.now:
            match.due = timer.at if timer else None
            return
        _RING[timer.alarm](context)


def forgive_outage(context: Context) -> None:
    """A timer found long overdue means that the bot was down, so the players get their time again."""
    match, now = context.match, context.now
    if match.due is None or now <= match.due + _OVERDUE:
        return
    match.due, clock = None, match.clock
    if clock.since is None or clock.restarted or not match.running or not (timer := _next_timer(match)):
        return
    clock.since, clock.restarted = now, timer.alarm is not Alarm.REMIND
    waited_for_a_person = timer.alarm in (Alarm.REMIND, Alarm.CHECK, Alarm.TIME_OUT)
    if match.race and match.race.shown_at is not None and not waited_for_a_person:
        match.race.shown_at = now


def _next_timer(match: Match) -> Timer | None:
    if match.stage is Stage.LOBBY:
        return _after(match, LOBBY_LASTS, Alarm.CLOSE_LOBBY)
    if match.next_lobby is not None:
        return _after(match, 0, Alarm.OPEN_LOBBY)
    paused = not match.in_play
    reflex = Timer(match.reflexes[0].at, Alarm.REFLEX) if match.reflexes and not paused else None
    if match.race is not None and match.race.verdict_at is not None:
        main: Timer | None = Timer(match.race.verdict_at, Alarm.VERDICT)
    else:
        main = None if paused else _play_timer(match)
    return reflex if reflex and (main is None or reflex.at < main.at) else main


def _play_timer(match: Match) -> Timer | None:
    if match.stage is Stage.COUNT:
        # The count must be shown before the next deal, however eager everyone is.
        return _after(match, 0 if _all_ready(match) else GET_READY, Alarm.DEAL)
    if match.dealt.phase is Phase.OPENING:
        if _all_ready(match):
            return Timer(0, Alarm.START)
        return None if match.lesson_step is not None else _after(match, GET_READY, Alarm.START)
    if match.mover is None:
        return _at(race.slaps_end(match), Alarm.COUNT)
    seat = match.seat_at(match.mover)
    if match.lesson_step is not None:
        step = lesson.next_move(match)
        coaching = step is not None and step.seat == lesson.COACH
        return _at(computers.moves_at(match), Alarm.COMPUTER_MOVE) if coaching else None
    if seat.attentive:
        return _turn_timer(match)
    if seat.level is not None and not seat.left:
        return _at(computers.moves_at(match), Alarm.COMPUTER_MOVE)
    drawing = match.dealt.giver is None and match.dealt.phase is Phase.DRAW
    return _at(race.draw_opens(match) if drawing else 0, Alarm.HARMLESS_MOVE)


def _turn_timer(match: Match) -> Timer | None:
    lasts = match.house.turn_seconds * 1_000
    if not match.clock.reminded:
        return _after(match, lasts // 3 or _REMINDER_WITHOUT_CLOCK, Alarm.REMIND)
    deadline = _after(match, lasts, Alarm.TIME_OUT) if lasts else None
    if deadline is None:
        return None
    check_at = max(match.clock.checked_at, deadline.at - min(lasts, _CHECK_LAST)) + _CHECK_EVERY
    return Timer(check_at, Alarm.CHECK) if check_at < deadline.at - _OVERDUE else deadline


def _at(at: int | None, alarm: Alarm) -> Timer | None:
    return None if at is None else Timer(at, alarm)


def _after(match: Match, wait: int, alarm: Alarm) -> Timer | None:
    since = match.clock.since
    return None if since is None else Timer(since + wait, alarm)


def _all_ready(match: Match) -> bool:
    asked = (seat for seat in match.seats if match.stage is Stage.COUNT or seat.badge in match.order)
    return all(seat.ready for seat in asked if seat.attentive)


def _open_next_lobby(context: Context) -> None:
    assert context.match.next_lobby is not None
    seating.open_lobby(context, context.match.next_lobby)


def _check(context: Context) -> None:
    context.match.clock.checked_at = context.now


def _remind(context: Context) -> None:
    context.match.clock.reminded = True
    _check(context)
    context.tell(Reminded())


def _time_out(context: Context) -> None:
    assert context.match.mover is not None
    seat = context.match.seat_at(context.match.mover)
    seat.asleep = True
    context.tell(SeatChanged(News.ASLEEP, seat.badge))
    _harmless_move(context)


def _harmless_move(context: Context) -> None:
    match = context.match
    position, before = match.mover, match.dealt
    assert position is not None
    if before.giver is not None or before.must_swap:
        last = max(slot for slot, card in enumerate(before.hands[position].slots) if card)
        perform(context, (Swap if before.giver is None else Give)(position, last))
        return
    if before.phase is Phase.DRAW and before.caller is None and _only_newcomers_awake(match):
        match.deal = replace(before, phase=Phase.COUNTED, slaps_open=False)
        count(context)
        return
    if before.phase is Phase.DRAW:
        perform(context, Draw(position))
    if match.stage is Stage.DEAL:
        perform(context, Discard(position))


def _only_newcomers_awake(match: Match) -> bool:
    """Sleepers never end a deal, so someone who waits for the next one would wait for ever."""
    return not match.all_asleep and not any(
        seat.attentive and seat.badge in match.order for seat in match.seats
    )


_RING: dict[Alarm, Callable[[Context], object]] = {
    Alarm.CLOSE_LOBBY: lambda context: seating.close(context, Stage.IDLE),
    Alarm.OPEN_LOBBY: _open_next_lobby,
    Alarm.DEAL: deal,
    Alarm.START: lambda context: perform(context, Start()),
    Alarm.COUNT: lambda context: perform(context, Count()),
    Alarm.VERDICT: race.give_verdict,
    Alarm.REFLEX: computers.react,
    Alarm.COMPUTER_MOVE: computers.move,
    Alarm.HARMLESS_MOVE: _harmless_move,
    Alarm.REMIND: _remind,
    Alarm.CHECK: _check,
    Alarm.TIME_OUT: _time_out,
}
