"""What one person may see of a match. It is built up from what they may know, never by hiding the rest."""

from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.game import Card, Event, Phase, Score

from .answers import Answer
from .ids import Position, User
from .seats import Seat, SeatNews
from .state import IN_HAND, FaceUp, Match, Public, Stage
from .waits import Wait, Why, awaits_draw, current_wait, draw_opens

_public = attrgetter(*Public.__struct_fields__)


class CountView(Struct, frozen=True):
    """A deal with every hand turned up. `scores` are by position."""

    scores: tuple[Score, ...]
    call_held: bool


class SeatView(Public, kw_only=True):
    """`me` is None for someone who is not at the table, and `deal.seat` for one who is not dealt in."""

    now: int
    me: Seat | None
    deal: game.View | None
    stock: int
    pile: int
    covered: bool  # the latest discard is not shown yet, so the view has neither its card nor its race
    race: str  # the race's token, which a slap must carry
    looks: tuple[FaceUp, ...]
    count: CountView | None
    mover: Position | None
    wait: Wait | None
    draw_at: int | None
    all_live: bool
    live: frozenset[User]
    passed: bool
    log: list[tuple[int, Event | SeatNews]]

    def whereabouts(self, seat: Seat) -> Literal["table", "chat", "gone"] | None:
        """Where a seat's person is, as far as we can tell. A computer is nowhere."""
        if seat.level:
            return None
        if seat.user in self.live:
            return "table"
        return "chat" if seat.attentive and not seat.closed_page else "gone"

    @property
    def dealt(self) -> game.View:
        assert self.deal is not None
        return self.deal

    @property
    def paused(self) -> bool:
        return self.running and not self.in_play

    @property
    def may_pass(self) -> bool:
        in_time = self.wait is not None and self.wait.why is Why.SLAPS
        return self.all_live and in_time and self.dealt.may_slap and not self.passed and not self.alone

    @property
    def may_skip(self) -> bool:
        if self.me is None or self.wait is None or self.wait.why in (Why.LOOKS, Why.COUNT, Why.BREAK):
            return False
        return self.dealt_in(self.me) and self.mover != self.dealt.seat and (self.alone or self.clock.overdue)

    @property
    def may_break(self) -> bool:
        return self.me is not None and self.may_call_break(self.me) and not (self.break_called or self.alone)


def seat_view(match: Match, user: User | None, now: int) -> SeatView:
    """The view of one user, or with None that of the chat's board.

    A user's view covers a discard until all players have been shown it, so that nobody starts the race early.
    The board's view never does, since sending the board is what shows it.
    """
    me, deal, race = match.present_seat_of(user) if user else None, match.deal, match.race
    position = match.position_of(me) if me else None
    seen = game.view(deal, position) if deal else None
    log, covered = match.log, False
    if seen and race and race.shown_at is None and user is not None:
        seen, covered = replace(seen, top=None, may_slap=False), True
        log = [(version, _face_down(what)) for version, what in log if version <= race.version]
    return SeatView(
        **dict(zip(Public.__struct_fields__, _public(match), strict=True)),
        now=now,
        me=me,
        deal=seen,
        stock=len(deal.stock) if deal else 0,
        pile=len(deal.pile) if deal else 0,
        covered=covered,
        race=race.token if race and not covered else "",
        looks=face_up(match, me, now) if me else (),
        count=_count(deal) if deal and deal.phase is Phase.COUNTED else None,
        mover=match.mover,
        wait=current_wait(match, now, showing=user is None),
        draw_at=draw_opens(match) if match.stage is Stage.DEAL and awaits_draw(match) else None,
        all_live=match.all_live,
        live=frozenset(match.presence),
        passed=race is not None and position in race.passed,
        log=log,
    )


def _face_down(what: Event | SeatNews) -> Event | SeatNews:
    return replace(what, card=Card("")) if isinstance(what, game.Discarded) else what


def face_up(match: Match, seat: Seat, now: int) -> tuple[FaceUp, ...]:
    """The cards that this seat may see now. It is a view's `looks`, without the cost of a whole view."""
    return tuple(each for each in match.looks.get(seat.badge, ()) if each.until > now)


def with_cards(answer: Answer, match: Match, user: User, now: int) -> Answer:
    """Replace the answer's `looked_at` with the cards in those slots, as far as this person may see them."""
    seat, deal = match.present_seat_of(user), match.deal
    cards = {(each.badge, each.slot): each for each in face_up(match, seat, now)} if seat else {}
    if seat and deal and deal.drawn and deal.turn == match.position_of(seat):
        cards[seat.badge, IN_HAND] = FaceUp(seat.badge, IN_HAND, deal.drawn, 0)
    return replace(
        answer, looked_at=(), cards=tuple(cards[slot] for slot in answer.looked_at if slot in cards)
    )


def _count(deal: game.Deal) -> CountView:
    return CountView(game.scores(deal), game.call_held(deal))
