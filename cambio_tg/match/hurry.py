"""Cutting a wait short, when no person needs it. Computers lose nothing by that: their slaps come first."""

from cambio_tg.game import Count, Phase, Start

from . import absence, computers, lesson, presence, race
from .actions import perform, release_call
from .changes import SlapsEnded
from .context import Context
from .state import Match, Stage
from .waits import slaps_end


def everyone_has_passed(match: Match, now: int) -> bool:
    if not (match.all_live and match.race and match.dealt.slaps_open and not match.race.claims):
        return False
    return (slaps_end(match) or 0) > now and not race.yet_to_slap(match)


def end_slaps(context: Context) -> None:
    match = context.match
    presence.show(context, match.version, context.now)
    while match.stage is Stage.DEAL and match.race and (match.reflexes or match.race.claims):
        if match.reflexes:
            computers.react(context)
        else:
            race.give_verdict(context)
        release_call(context)
    if match.race and match.race.shown_at is not None and (slaps_end(match) or 0) > context.now:
        match.race.lasts = context.now - match.race.shown_at
        context.tell(SlapsEnded())


def skip(context: Context, *, to_own_move: bool) -> None:
    """Play on to the next discard, or all the way until the one person at the table is to move."""
    match = context.match
    if match.dealt.phase is Phase.OPENING:
        perform(context, Start())
    skipped = match.race
    while match.stage is Stage.DEAL and (to_own_move or match.race is skipped):
        end_slaps(context)
        if not _play_for_another(context):
            return


def _play_for_another(context: Context) -> bool:
    """Make the next move unless it is a person's, and say whether one was made."""
    match = context.match
    if match.stage is not Stage.DEAL or not match.in_play or lesson.awaits_pupil(match):
        return False
    seat = None if match.mover is None else match.seat_at(match.mover)
    if seat is None:
        perform(context, Count())
    elif seat.attentive:
        return False
    elif seat.level and not seat.left:
        computers.move(context)
    else:
        absence.harmless_move(context)
    return True
