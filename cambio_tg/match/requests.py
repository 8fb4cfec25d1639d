"""A person's requests: who may make them, and what they do. Moves in a deal go on to `playing.py`."""

from cambio_tg.game import Reason

from . import absence, clocks, house_changes, hurry, inputs, seating
from .answers import OK, Answer, Code
from .changes import ClockChanged, Proposed, Readied, Resumed, SeatChanged
from .context import Context
from .playing import play
from .seats import News, Seat, Standing
from .state import Match, Stage
from .waits import held_until

# What someone who was away can ask for without first seeing how things stand.
_SAFE_ON_WAKING = inputs.Look | inputs.Draw | inputs.Call
# These are still accepted in a later turn: they are harmless, or they name the discard that they are for.
_NEVER_OVERTAKEN = inputs.Wake | inputs.Join | inputs.Look | inputs.PutDown | inputs.Slap | inputs.Pass
# A move that was sent just before a turn ended still counts, if it arrives within this time.
_CROSSING = 2_000


def take_request(context: Context, request: inputs.Request) -> Answer:
    match = context.match
    seat, slapping = match.present_seat_of(request.person.user), isinstance(request, inputs.Slap)
    if seat is not None:
        seat.closed_page = False
        if match.unreachable and match.active and not isinstance(request, inputs.Leave):
            resume(context)
            return Answer(Code.RESUMING)
        seating.rename(context, request.person)
        was_asleep = _wake(context, seat)
        if was_asleep and isinstance(request, inputs.Move) and not isinstance(request, _SAFE_ON_WAKING):
            return Answer(Code.WELCOME_BACK, seat.badge)
    if not match.active:
        return Answer(Code.TOO_SLOW if slapping and match.stage is Stage.OVER else Code.MATCH_OVER)
    # A tap on the lobby's Join still counts if the first deal began before it arrived.
    if isinstance(request, inputs.Join) and request.seen.deal in (0, match.deal_number):
        return _join(context, request)
    if request.seen.deal != match.deal_number:
        if isinstance(request, inputs.Ready):
            return Answer(Code.ALREADY_DEALT)
        return Answer(Code.SLOW_OLD_RACE if slapping else Code.OLD_DEAL)
    if isinstance(request, inputs.Wake):
        return OK
    if seat is None:
        if request.person.user in match.removed:
            return Answer(Code.WAS_REMOVED)
        return Answer(Code.NOT_SEATED if isinstance(request, inputs.Leave) else Code.JOIN_FIRST)
    if _overtaken(context, request):
        return Answer(Code.OVERTAKEN)
    if not isinstance(request, inputs.Move):
        return _around_the_deal(context, request, seat)
    if match.stage is not Stage.DEAL:
        return Answer(Code.TOO_SLOW if slapping else Reason.DEAL_OVER)
    position = match.position_of(seat)
    if position is None:
        return _not_dealt_in(match, seat)
    answer = play(context, request, seat, position)
    if seat.would_stop and answer.code in (Code.HOLDING, Code.TAKEN, Code.CALLED, Code.CALL_WAITS):
        # Playing on withdraws an offer to stop. Otherwise a rival could accept it later, when losing.
        seat.would_stop = False
        context.tell(Proposed())
    return answer


def _overtaken(context: Context, request: inputs.Request) -> bool:
    """Whether the request was meant for a turn that is over."""
    match, turn = context.match, request.seen.turn
    if turn is None or turn == match.turn_number or isinstance(request, _NEVER_OVERTAKEN):
        return False
    shown_at = match.race and match.race.shown_at
    return turn != match.turn_number - 1 or context.now > (shown_at or context.now) + _CROSSING


def _not_dealt_in(match: Match, seat: Seat) -> Answer:
    return Answer(Code.WAIT_FOR_NEXT_DEAL if match.plays_next_deal(seat) else Code.WAIT_FOR_REMATCH)


def resume(context: Context) -> None:
    context.match.unreachable = False
    context.tell(Resumed())
    context.wind_clock()


def _join(context: Context, request: inputs.Join) -> Answer:
    match = context.match
    no_clock_ran = match.all_asleep or match.alone or match.stage is Stage.LOBBY
    answer = seating.join(context, request.person)
    if answer.code == Code.WELCOME_BACK:
        seating.note_playing(match, match.seat_with(answer.badge))
    back_to_move = answer.code == Code.WELCOME_BACK and match.is_to_move(match.seat_with(answer.badge))
    if context.changes and (no_clock_ran or back_to_move):
        context.wind_clock(0)
    return answer


def _around_the_deal(context: Context, request: inputs.Request, seat: Seat) -> Answer:
    match = context.match
    match request:
        case inputs.Leave(sure=False) if match.running and match.dealt_in(seat):
            return Answer(Code.CONFIRM_LEAVE)
        case inputs.Leave():
            seating.leave(context, seat)
            return Answer(Code.LEFT)
        case inputs.Skip() | inputs.Break() | inputs.EndBreak() if match.running and not match.dealt_in(seat):
            return _not_dealt_in(match, seat)
        case inputs.Skip():
            return _skip(context, seat)
        case inputs.Break():
            return _take_a_break(context, seat)
        case inputs.EndBreak():
            if match.break_called:
                clocks.end_break(context)
            return Answer(Code.BREAK_OVER)
        case inputs.Ready() if match.stage is Stage.COUNT:
            return _ready(context, seat)
    return _in_the_lobby(context, request) if match.stage is Stage.LOBBY else Answer(Code.ALREADY_DEALT)


def _in_the_lobby(context: Context, request: inputs.Request) -> Answer:
    context.wind_clock(0)
    if isinstance(request, inputs.AddComputer):
        return seating.add_computer(context)
    if isinstance(request, inputs.SetLevel):
        return seating.set_level(context, request.badge, request.level)
    if len(context.match.seats) < 2:
        return Answer(Code.NEED_TWO)
    house_changes.deal_once_shown(context)
    return Answer(Code.DEALING)


def _ready(context: Context, seat: Seat) -> Answer:
    match = context.match
    if match.awaits_first_ready:
        context.wind_clock(match.clock.version)
    if not seat.ready:
        seat.ready = True
        context.tell(Readied())
    if match.unready:
        return Answer(Code.READY, awaited=len(match.unready))
    match.on_break = match.break_asked = None
    return Answer(Code.DEALING)


def _skip(context: Context, seat: Seat) -> Answer:
    match = context.match
    if match.stage is not Stage.DEAL or match.break_called:
        return Answer(Code.ON_BREAK if match.break_called else Code.NOTHING_TO_SKIP)
    told = len(context.changes)
    if match.alone and not match.is_to_move(seat) and not (match.race is None and match.unready):
        if (at := held_until(match)) > context.now:
            return Answer(Code.WAIT_FOR_CHAT, seconds=context.seconds_until(at))
        hurry.skip(context, to_own_move=False)
    elif match.clock.overdue and match.mover is not None and not match.is_to_move(seat):
        absence.time_out(context)
    return Answer(Code.SKIPPED if context.changes[told:] else Code.NOTHING_TO_SKIP)


def _take_a_break(context: Context, seat: Seat) -> Answer:
    match = context.match
    if match.break_called or not match.running:
        return Answer(Code.ON_BREAK if match.break_called else Code.NOTHING_TO_PAUSE)
    if not match.may_call_break(seat):
        return Answer(Code.ONE_BREAK) if seat.badge in match.order else _not_dealt_in(match, seat)
    match.took_break.append(seat.badge)
    match.break_asked = seat.badge
    context.tell(ClockChanged())
    return Answer(Code.BREAK_BEGUN)


def _wake(context: Context, seat: Seat) -> bool:
    """Wake the person up, and return whether they were asleep."""
    match, asleep = context.match, seat.asleep
    if not match.running:
        return False
    if match.alone and match.clock.at_standstill:
        context.tell(ClockChanged())
    if match.alone or (asleep and (match.all_asleep or match.is_to_move(seat))):
        context.wind_clock(match.clock.version)
    if asleep:
        seat.standing = Standing.AWAKE
        context.tell(SeatChanged(News.BACK, seat.badge))
    seating.note_playing(match, seat)
    return asleep
