"""The slap race: claims, the grace, and the verdict."""

from cambio_tg.game import Missed, Reason, Refused, Slap, slap_is_right

from .actions import perform
from .answers import Answer, Code
from .changes import Context, Judged
from .ids import Position
from .state import Claim, Match, Reflex

GRACE = 300
SECOND_THOUGHT = 1_500


def slaps_end(match: Match) -> int | None:
    """When the time for slaps is up: long ago if they are closed, and unknown until the discard is shown."""
    race = match.race
    if race is None or not match.dealt.slaps_open:
        return match.moved_at
    return None if race.shown_at is None else race.shown_at + race.lasts


def draw_opens(match: Match) -> int | None:
    end = slaps_end(match)
    return None if end is None else max(end, match.draws_held_until)


def slap(context: Context, move: Slap, sequence: int | None) -> Answer:
    """Judge a wrong slap at once, and hold a right one for the verdict."""
    match = context.match
    race = match.race
    assert race is not None
    if any(claim.position == move.seat for claim in race.claims):
        raise Refused(Reason.ALREADY_TRIED)
    if slap_is_right(match.dealt, move):
        race.claims.append(Claim(Position(move.seat), move.place, sequence))
        race.verdict_at = race.verdict_at or context.now + GRACE
        return Answer(Code.PENDING)
    missed = next(event for event in perform(context, move).events if isinstance(event, Missed))
    match.seat_at(move.seat).tally.slaps_missed += 1
    code = Code.WRONG if missed.penalised else Code.WRONG_NO_PENALTY
    return Answer(code, match.order[move.place.seat], move.place.slot, public_card=missed.card)


def give_verdict(context: Context) -> None:
    match = context.match
    race = match.race
    assert race is not None
    first, *slower = sorted(race.claims, key=lambda claim: (claim.sequence is None, claim.sequence or 0))
    race.claims, race.verdict_at = [], None
    winner = match.seat_at(first.position)
    winner.tally.slaps_won += 1
    winner.tally.races_won += bool(slower)
    own = first.place.seat == first.position
    _judge(context, first, Answer(Code.WON if own else Code.WON_GIVE, match.order[first.place.seat]))
    for claim in slower:
        _judge(context, claim, Answer(Code.BEATEN, winner.badge))
    match.reflexes = []
    if winner.level is not None and own:
        match.reflexes.append(Reflex(context.now + SECOND_THOUGHT, first.position, may_call=True))
    perform(context, Slap(first.position, first.place), tuple(match.order[each.position] for each in slower))


def drop_claims(context: Context) -> None:
    """The table closes during a grace. Those who slapped still get an answer."""
    for claim in context.match.race.claims if context.match.race else ():
        _judge(context, claim, Answer(Code.TOO_SLOW))


def _judge(context: Context, claim: Claim, answer: Answer) -> None:
    context.tell(Judged(context.match.seat_at(claim.position).user, answer))
