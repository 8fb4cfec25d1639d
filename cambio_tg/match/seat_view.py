"""What one person may see of a match. It is built up from what they may know, never by hiding the rest."""

from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.game import Phase, Score

from .answers import Answer
from .ids import Position, User
from .state import IN_HAND, FaceUp, Match, Public, Seat

_public = attrgetter(*Public.__struct_fields__)


class Count(Struct, frozen=True):
    """A deal with every hand turned up. `scores` are by position."""

    scores: tuple[Score, ...]
    call_held: bool
    out_of_cards: bool


class SeatView(Public, kw_only=True):
    """`me` is None for someone who is not at the table, and `deal.seat` for one who is not dealt in."""

    now: int
    me: Seat | None
    deal: game.View | None
    looks: tuple[FaceUp, ...]
    count: Count | None
    race: str  # the token that a slap must bring
    mover: Position | None
    reminded: bool

    @property
    def dealt(self) -> game.View:
        assert self.deal is not None
        return self.deal


def seat_view(match: Match, user: User | None, now: int) -> SeatView:
    """Without a user, this is for a screen that everyone shares."""
    me, deal = match.present_seat_of(user) if user else None, match.deal
    return SeatView(
        **dict(zip(Public.__struct_fields__, _public(match), strict=True)),
        now=now,
        me=me,
        deal=game.view(deal, match.position_of(me) if me else None) if deal else None,
        looks=face_up(match, me, now) if me else (),
        count=_count(deal) if deal and deal.phase is Phase.COUNTED else None,
        race=match.race.token if match.race else "",
        mover=match.mover,
        reminded=match.clock.reminded,
    )


def face_up(match: Match, seat: Seat, now: int) -> tuple[FaceUp, ...]:
    """A view's `looks`, for a caller that needs no more."""
    return tuple(each for each in match.looks.get(seat.badge, ()) if each.until > now)


def with_cards(answer: Answer, view: SeatView) -> Answer:
    cards = {(each.badge, each.slot): each for each in view.looks}
    if view.me and view.deal and view.deal.drawn:
        cards[view.me.badge, IN_HAND] = FaceUp(view.me.badge, IN_HAND, view.deal.drawn, 0)
    return replace(
        answer, looked_at=(), cards=tuple(cards[slot] for slot in answer.looked_at if slot in cards)
    )


def _count(deal: game.Deal) -> Count:
    held = deal.caller is not None and game.call_held(deal)
    return Count(tuple(game.scores(deal)), held, out_of_cards=not deal.stock and len(deal.pile) <= 1)
