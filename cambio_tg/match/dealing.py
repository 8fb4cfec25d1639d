"""Starting a deal."""

from cambio_tg.game import OpeningLook, new_deal

from . import lesson
from .actions import perform
from .changes import Dealt
from .context import Context
from .ids import Badge
from .recording import Recording
from .seats import Seat
from .state import Stage

# The slots of all hands together. No front end has room for more.
MOST_SLOTS = 91


def deal(context: Context) -> None:
    match = context.match
    players = [seat for seat in match.present if match.below_target(seat)]
    dealer = _next_dealer(context, players)

    context.tell(Dealt(after=match.stage))
    match.stage, match.deal_number = Stage.DEAL, match.deal_number + 1
    match.verdict, match.log, match.missing, match.took_break, match.halved = None, [], [], [], []
    for seat in match.seats:
        seat.ready, seat.turns = False, 0
        # A person who has done nothing but join does not count as playing until they tap.
        if seat in players and (seat.level is not None or (seat.attentive and seat.last_played)):
            seat.last_played = match.deal_number
    match.order = [seat.badge for seat in players]
    if match.lesson_step is None:
        position = match.order.index(dealer)
        match.deal = new_deal(match.house.rules, len(players), context.rng, dealer=position, room=MOST_SLOTS)
    else:
        match.deal = lesson.DEAL
    # The id begins with the minute, so that sorting the ids sorts the matches.
    match.review = match.review or f"{context.now // 60_000:07x}{context.token()}"
    match.recording = Recording.of(match.deal, context.now)
    context.wind_clock()
    for position, seat in enumerate(players):
        if seat.level is not None:
            perform(context, OpeningLook(position))


def _next_dealer(context: Context, players: list[Seat]) -> Badge:
    match = context.match
    if match.deal is None and match.last_dealer is None:
        return context.rng.choice(players).badge
    badges = [seat.badge for seat in match.seats]
    last = match.order[match.deal.dealer] if match.deal else match.last_dealer
    after = badges.index(last) + 1 if last in badges else 0
    return next(seat.badge for seat in match.seats[after:] + match.seats[:after] if seat in players)
