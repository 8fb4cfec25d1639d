"""Playing one action of the game at the table: every change to the deal goes through `perform`."""

from contextlib import suppress

from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.computer import Memory, remember
from cambio_tg.game import Action, Call, Discarded, Event, Look, Outcome, Phase, Refused

from . import lesson
from .changes import CallWaits, LessonAdvanced, Played, PowerCut
from .context import Context
from .counting import count
from .ids import Badge, Position
from .race_state import Race
from .state import IN_HAND, FaceUp, Match, Stage
from .waits import turn_began

LOOK_LASTS = 15_000
# With the clock off a card can be held for days, but no screen should show it for that long.
_HELD_CARD_LASTS = 600_000
_EXTRA_AFTER_POWER = 2_000


def perform(context: Context, action: Action, rivals: tuple[Badge, ...] = ()) -> Outcome:
    """Play the action, or raise `Refused` and change nothing."""
    match = context.match
    before, mover, began = match.dealt, match.mover, turn_began(match)
    outcome = game.play(before, action, context.rng)
    after = outcome.deal
    match.deal, match.moved_at = after, context.now
    match.add_to_recording(outcome.log, context.now)
    if lesson.follow(match, action):
        context.tell(LessonAdvanced())
    context.tell(Played(outcome.events, after.turn != before.turn or isinstance(action, game.Start), rivals))
    if isinstance(action, Call) and (before.steps, before.picked) != (after.steps, after.picked):
        context.tell(PowerCut(match.seat_at(before.turn).user))
    _turn_down_moved_cards(match, outcome.events)
    for look in outcome.looks:
        _turn_up(context, look)
    _update_memories(context, outcome)

    for event in outcome.events:
        if isinstance(event, Discarded):
            match.seat_at(event.seat).turns += 1
            _open_race(context, event.seat, _EXTRA_AFTER_POWER * event.after_power)
        elif isinstance(event, game.Slapped | game.Gave) and after.slaps_open:
            _open_race(context, event.seat)
            if match.verdict and match.race:
                # The live table shows only the current race's verdict, so the new race inherits this one.
                match.verdict = replace(match.verdict, race=match.race.token)
        elif isinstance(event, game.Drew | game.Took):
            match.clock.since = began
    match.counts = match.counts or all(
        match.seat_at(position).turns or position == after.caller for position in range(len(match.order))
    )
    if after.phase is Phase.COUNTED:
        count(context)
    elif match.mover != mover or after.giver != before.giver:
        # The next player has known of their turn since the discard, so their clock does not wait for a gift.
        context.wind_clock(match.race.version if match.race and before.giver is not None else None)
    return outcome


def held_up(match: Match) -> bool:
    """Whether the deal waits for a verdict or a gift."""
    return match.dealt.giver is not None or bool(match.race and match.race.claims)


def call(context: Context, position: Position) -> None:
    """Call now, or as soon as nothing holds up the deal."""
    if context.match.waiting_call is None:
        context.match.waiting_call = position
        if held_up(context.match):
            context.tell(CallWaits())
    release_call(context)


def release_call(context: Context) -> None:
    match = context.match
    if match.stage is Stage.DEAL and match.waiting_call is not None and not held_up(match):
        position, match.waiting_call = match.waiting_call, None
        # Someone who went out meanwhile may have become the caller.
        with suppress(Refused):
            perform(context, Call(position))


def slot_of(match: Match, look: Look) -> tuple[Badge, int]:
    """The badge and the slot of the card that was looked at."""
    if look.place is None:
        return match.order[look.seat], IN_HAND
    return match.order[look.place.seat], look.place.slot


def _turn_up(context: Context, look: Look) -> None:
    match, now = context.match, context.now
    seat = match.seat_at(look.seat)
    if seat.attentive:
        until = now + (_HELD_CARD_LASTS if look.place is None else LOOK_LASTS)
        kept = [each for each in match.looks.get(seat.badge, ()) if each.until > now]
        match.looks[seat.badge] = [*kept, FaceUp(*slot_of(match, look), look.card, until)]


def _turn_down_moved_cards(match: Match, events: tuple[Event, ...]) -> None:
    """A look never shows a card in a slot that it has left."""
    if vacated := {(match.order[seat], slot) for event in events for seat, slot in _vacated(event)}:
        match.looks = {
            badge: kept
            for badge, looks in match.looks.items()
            if (kept := [each for each in looks if (each.badge, each.slot) not in vacated])
        }


def _vacated(event: Event) -> list[tuple[int, int]]:
    match event:
        case Discarded():
            return [(event.seat, IN_HAND)]
        case game.Swapped() | game.Gave():
            return [(event.seat, event.slot)]
        case game.Slapped():
            return [(event.place.seat, event.place.slot)]
        case game.Exchanged():
            return [(place.seat, place.slot) for place in (event.one, event.other)]
    return []


def _update_memories(context: Context, outcome: Outcome) -> None:
    match = context.match
    for seat in match.seats:
        if seat.level is not None and (position := match.position_of(seat)) is not None:
            looks = tuple(look for look in outcome.looks if look.seat == position)
            memory, seen = match.memories.get(seat.badge) or Memory(), game.view(outcome.deal, position)
            match.memories[seat.badge] = remember(
                memory, seat.level, seen, outcome.events, looks, context.rng
            )


def _open_race(context: Context, discarder: int, extra_time: int = 0) -> None:
    """Rules without slaps get a race too, since its token and `shown_at` stand for the discard."""
    match = context.match
    lasts = match.house.slap_seconds * 1_000 + extra_time
    match.race = Race(context.token(), match.version, Position(discarder), lasts)
    match.reflexes = []
