"""A review in words: a line for each move, with its cards named, and the moments that decided the deal."""

from datetime import UTC, datetime

from cambio_tg import game
from cambio_tg.game import Deal, Event, Place
from cambio_tg.match.ids import Badge
from cambio_tg.match.recording import CountedDeal
from cambio_tg.match.seats import Seat
from cambio_tg.records import moments
from cambio_tg.records.past import DAYS_KEPT, MOST_MATCHES, PastMatch
from cambio_tg.records.review import Step

from . import Words, later, signed
from .marks import Naming, card_mark, slot_mark

REVIEW = later("🔍 Review")
SCORE_SHEET = later("🧾 Score sheet")
HISTORY = later("🕰 Latest matches")
KINDS: dict[type, str] = {
    moments.CloseRace: later("⚡ Race"),
    moments.MissedSlap: later("👋 Chance"),
    moments.BigSwap: later("🔀 Swap"),
    moments.CallMade: later("📣 Call"),
}
_WINNERS_NAMED = 3


def not_available(w: Words) -> str:
    """The same for every cause, so that an outsider cannot learn whether the review exists."""
    return w("That review is not available: it has expired, or its table is not yours to watch.")


def too_long(w: Words) -> str:
    return w("This deal was too long to keep, but it counts.")


def how_long_kept(w: Words) -> str:
    return w(
        "A chat's latest {matches} matches are kept, for {days} days.", matches=MOST_MATCHES, days=DAYS_KEPT
    )


def deal_name(w: Words, deal: CountedDeal) -> str:
    return w("Deal {number}", number=deal.number)


def match_line(w: Words, past: PastMatch, name: Naming) -> list[str]:
    """Its day in UTC, its length, and how it ended."""
    day = datetime.fromtimestamp(past.counted_at / 1_000, UTC).date()
    winners = [name(seat) for seat in past.seats if seat.badge in past.winners]
    outcome = "🏆 " + ", ".join(winners[:_WINNERS_NAMED]) if winners else w("no winner")
    deals = w.plural("{n} deal", "{n} deals", past.deals[-1].number)
    return [day.isoformat(), deals, outcome if past.ended else w("not finished")]


class Narrator:
    """Tells one deal. `order` has its players by position."""

    def __init__(self, w: Words, past: PastMatch, order: list[Badge], name: Naming) -> None:
        seats = {seat.badge: seat for seat in past.seats}
        self._w, self._order, self._name = w, order, name
        self.seats: list[Seat] = [seats[badge] for badge in order]

    def line(self, number: int, step: Step) -> str:
        w, action = self._w, step.action
        if not isinstance(action, game.Move):
            return w("The cards as they were dealt") if action is None else w("The count")
        who = self._who(action.seat)
        if isinstance(action, game.OpeningLook):
            seen = " ".join(self._card_in(step.after, look.place) for look in step.looks if look.place)
            return w("{who} looked at {slot}", who=who, slot=seen)
        if isinstance(action, game.SkipTurn):
            return w("{who} was away, so {card} was drawn and discarded", who=who, card=self._top(step.after))
        told = [self._event(step, event) for event in step.events]
        if race := moments.race_of(number, step):
            told.append(self._race(race))
        return " · ".join(filter(None, told))

    def moment(self, moment: moments.Moment, steps: list[Step]) -> str:
        w = self._w
        match moment:
            case moments.CloseRace():
                return f"⚡ {self._top(steps[moment.step].after)} · {self._race(moment)}"
            case moments.MissedSlap(step, seat, place, _, discard):
                return w(
                    "👋 {who} had seen {slot}, and could have slapped it on {card}",
                    who=self._who(seat),
                    slot=self._card_in(steps[step].after, place),
                    card=card_mark(w, discard),
                )
            case moments.BigSwap(step, _, gainer, points):
                swap = self._event(steps[step], steps[step].events[0])
                # Translators: What a player gained by a swap.
                return f"🔀 {swap} · " + w("{who}: +{points}", who=self._who(gainer), points=points)
            case moments.CallMade():
                return w(
                    "📣 {who} called. Cards seen: {seen} of {cards}, worth {known}. Points held: {held}.",
                    who=self._who(moment.seat),
                    seen=moment.cards_seen,
                    cards=moment.cards,
                    known=signed(moment.points_seen),
                    held=signed(moment.points_held),
                )

    def _race(self, race: moments.CloseRace) -> str:
        w, who, rival = self._w, self._who(race.winner), self._who(race.rival)
        if race.late:
            return w("{rival} slapped too, but {who} had already won the race", who=who, rival=rival)
        if race.margin is not None:
            # Translators: In a race to slap.
            return w("{who} beat {rival} by {time} ms", who=who, rival=rival, time=race.margin)
        if race.in_chat:
            return w("{who} beat {rival}: the tap reached Telegram first", who=who, rival=rival)
        return w(
            "{who} beat {rival}. A tap in the chat cannot be timed, so there is no margin",
            who=who,
            rival=rival,
        )

    def _event(self, step: Step, event: Event) -> str:
        w, who, before = self._w, self._who(event.seat), step.before
        match event:
            case game.Drew():
                return w("{who} drew {card}", who=who, card=self._drawn(step.after))
            case game.Took():
                return w("{who} took the top discard", who=who) + f" ({card_mark(w, event.card)})"
            case game.Swapped():
                slot = self._card_in(before, Place(event.seat, event.slot))
                return w("{who} replaced {slot} with {card}", who=who, slot=slot, card=self._drawn(before))
            case game.Looked():
                return w("{who} looked at {slot}", who=who, slot=self._card_in(before, event.place))
            case game.Exchanged():
                one, other = self._card_in(before, event.one), self._card_in(before, event.other)
                return w("{who} swapped {one} with {other}", who=who, one=one, other=other)
            case game.Discarded() if not isinstance(step.action, game.Swap):
                return w("{who} discarded {card}", who=who, card=card_mark(w, event.card))
            case game.Slapped():
                return w("{who} slapped {slot}", who=who, slot=self._card_in(before, event.place))
            case game.Missed():
                return w("{who} missed with {slot}", who=who, slot=self._card_in(before, event.place))
            case game.Gave():
                slot = self._card_in(before, Place(event.seat, event.slot))
                return w("{who} gave {slot} into {gap}", who=who, slot=slot, gap=self._slot(event.to))
            case game.Called():
                return w("{who} called Cambio!", who=who)
            case game.WentOut():
                return w("{who} went out", who=who)
            case game.Reshuffled():
                return w("The pile was shuffled into a new stock")
        return ""

    def _who(self, position: int) -> str:
        return self._name(self.seats[position])

    def _slot(self, place: Place) -> str:
        return slot_mark(self._order[place.seat], place.slot)

    def _card_in(self, deal: Deal, place: Place) -> str:
        card = deal.card_at(place)
        assert card is not None
        return f"{self._slot(place)} {card_mark(self._w, card)}"

    def _top(self, deal: Deal) -> str:
        return card_mark(self._w, deal.pile[-1])

    def _drawn(self, deal: Deal) -> str:
        assert deal.drawn is not None
        return card_mark(self._w, deal.drawn)
