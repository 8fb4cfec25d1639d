"""The slap race: when a slap counts as made, how long the others are waited for, and the verdict."""

from cambio_tg.game import Missed, Place, Reason, Refused, Slap, slap_is_right, view

from .actions import perform
from .answers import Answer, Code
from .changes import Judged
from .context import Context
from .ids import Badge, Position, User
from .race_state import Claim, Race, Reflex, Verdict
from .recording import LateSlap, RaceRun
from .state import Match

# Slaps in the chat can arrive out of order by this much.
GRACE = 300
# A slap in the chat counts as made this long before it arrived.
CHAT_CREDIT = 350
# The verdict comes at most this long after the first right slap.
LONGEST_WAIT = 700
# A computer that has won a race takes this long before it thinks of calling.
SECOND_THOUGHT = 1_500
_SLACK, _MOST_ALLOWANCE = 100, 600


def allowance(round_trip: float) -> int:
    """How much earlier than its arrival a live slap may count, over a link with this median round trip."""
    return min(_MOST_ALLOWANCE, round(round_trip) + _SLACK)


def slap(context: Context, move: Slap, sequence: int | None = None, reaction: int | None = None) -> Answer:
    """Judge a wrong slap at once, and hold a right one for the verdict.

    A slap from the chat has a `sequence`, a live one a `reaction`, and a computer's neither.
    """
    match, now = context.match, context.now
    race = match.race
    assert race is not None
    if move.seat in race.spent or any(claim.position == move.seat for claim in race.claims):
        raise Refused(Reason.ALREADY_TRIED)
    if slap_is_right(match.dealt, move):
        user = match.seat_at(move.seat).user
        made_at = now - _credit(match, race, user, live=reaction is not None) if user else now
        if reaction is not None:
            sequence, made_at = None, min(now, max(made_at, (race.shown_at or now) + reaction))
        race.claims.append(Claim(Position(move.seat), move.place, sequence, made_at, now))
        race.verdict_at = _verdict_at(match, race)
        return Answer(Code.PENDING)
    if race.claims:
        # Someone has already slapped right, so this wrong slap costs no card. It still uses up the attempt.
        return too_slow(context, move)
    missed = next(event for event in perform(context, move).events if isinstance(event, Missed))
    match.seat_at(move.seat).tally.slaps_missed += 1
    code = Code.WRONG if missed.penalised else Code.WRONG_NO_PENALTY
    return Answer(code, match.order[move.place.seat], move.place.slot, public_card=missed.card)


def too_slow(context: Context, move: Slap) -> Answer:
    """A slap on a discard whose race is over. If somebody won it, this slap is noted for the review."""
    match, position = context.match, Position(move.seat)
    race, won = match.race, match.verdict
    assert race is not None
    ran = [badge for badge, _ in won.times] if won and won.race == race.token else []
    if (ran or race.claims) and position not in race.spent and match.order[position] not in ran:
        spend_attempt(race, position)
        match.add_to_recording([LateSlap(position)], context.now)
    return Answer(Code.TOO_SLOW)


def spend_attempt(race: Race, position: Position) -> None:
    race.spent = sorted({*race.spent, position})


def would_miss(match: Match, badge: Badge, slot: int) -> bool:
    """Whether a player's slap on this card of their own would be wrong. Ask only if they know the card."""
    position = match.order.index(badge)
    try:
        return not slap_is_right(match.dealt, Slap(position, Place(position, slot)))
    except Refused:
        return False


def yet_to_slap(match: Match) -> list[User]:
    """The people who may still slap this discard, and have not passed."""
    race = match.race
    assert race is not None
    done = {*race.passed, *race.spent, *(claim.position for claim in race.claims)}
    return [
        seat.user
        for position, seat in enumerate(map(match.seat_with, match.order))
        if seat.attentive and position not in done and view(match.dealt, position).may_slap
    ]


def give_verdict(context: Context) -> None:
    match = context.match
    race = match.race
    assert race is not None
    first, *slower = ranked = _ranked(race.claims)
    race.claims, race.verdict_at = [], None
    winner = match.seat_at(first.position)
    winner.tally.slaps_won += 1
    winner.tally.races_won += bool(slower)
    shown_at = race.shown_at or context.now

    def reaction(claim: Claim) -> int:
        return max(0, claim.made_at - shown_at)

    times = tuple((match.order[each.position], reaction(each)) for each in ranked)
    match.verdict = Verdict(race.token, winner.badge, times, not any(each.from_chat for each in ranked))
    timed = tuple((each.position, None if each.from_chat else reaction(each)) for each in ranked)
    match.add_to_recording([RaceRun(timed)], context.now)
    own = first.place.seat == first.position
    _judge(context, first, Answer(Code.WON if own else Code.WON_GIVE, match.order[first.place.seat]))
    for claim in slower:
        _judge(context, claim, Answer(Code.BEATEN, winner.badge))
    match.reflexes = []
    if winner.level is not None and own:
        match.reflexes.append(Reflex(context.now + SECOND_THOUGHT, first.position, may_call=True))
    perform(context, Slap(first.position, first.place), tuple(badge for badge, _ in times[1:]))


def drop_claims(context: Context) -> None:
    """The table closes before a verdict. Those who slapped still get an answer."""
    for claim in context.match.race.claims if context.match.race else ():
        _judge(context, claim, Answer(Code.TOO_SLOW))


def _credit(match: Match, race: Race, user: User, *, live: bool) -> int:
    """How much earlier than its arrival a person's slap may count."""
    if live:
        return match.presence[user].allowance if user in match.presence else 0
    # Someone who saw the discard at the live table saw it sooner, so they get no credit in the chat.
    return 0 if user in race.seen_live else CHAT_CREDIT


def _verdict_at(match: Match, race: Race) -> int:
    """As soon as nobody could still beat the best claim."""
    first = race.claims[0].arrived_at
    if not race.seen_live:
        return first + GRACE
    best = min(claim.made_at for claim in race.claims)
    waits = [best + _credit(match, race, user, live=user in match.presence) for user in yet_to_slap(match)]
    waits += [claim.arrived_at + GRACE for claim in race.claims if claim.from_chat][:1]
    return min(max(waits, default=first), first + LONGEST_WAIT)


def _ranked(claims: list[Claim]) -> list[Claim]:
    """The quickest first. Among the chat's slaps Telegram's order decides, not the order of arrival."""
    in_chat = [claim for claim in claims if claim.from_chat]
    times = sorted(claim.made_at for claim in in_chat)
    in_chat.sort(key=lambda claim: claim.sequence or 0)
    for claim, made_at in zip(in_chat, times, strict=True):
        claim.made_at = made_at
    others = [claim for claim in claims if not claim.from_chat]
    return sorted(in_chat + others, key=lambda claim: claim.made_at)


def _judge(context: Context, claim: Claim, answer: Answer) -> None:
    context.tell(Judged(context.match.seat_at(claim.position).user, answer))
