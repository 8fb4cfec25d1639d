"""A match with no front end: everything is shown at once, and time passes when it is told to."""

from random import Random

from msgspec.structs import replace

from cambio_tg.game import Phase, cards
from cambio_tg.game.deal import Hand
from cambio_tg.match import inputs
from cambio_tg.match.apply import apply
from cambio_tg.match.changes import Ended
from cambio_tg.match.house import PRESETS, Preset
from cambio_tg.match.inputs import Unless
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Lobby, Match, Stage

PEOPLE = ANNA, BEN, CILI, DANI = [
    Person(n, name) for n, name in enumerate(("Anna", "Ben", "Cili", "Dani"), 1)
]


class KitchenTable:
    def __init__(self, *people, seed=1, preset=Preset.ITALIAN, **house):
        self.match, self.now, self.rng, self.changes = Match(), 10**12, Random(seed), []
        self.give(inputs.Open(Lobby(replace(PRESETS[preset], **house), people[0])))
        for person in people[1:]:
            self.ask(person, inputs.Join)

    def give(self, given):
        answer = self._apply(given)
        self._apply(inputs.Tick())
        while self.match.shown < self.match.version:
            self._apply(inputs.Shown(self.match.version, self.now))
            self._apply(inputs.Tick())
        return answer

    def view(self, person):
        return seat_view(self.match, person.user, self.now)

    def ask(self, person, kind, *arguments, **options):
        view = self.view(person)
        seen = inputs.Seen(view.id, view.deal_number, view.race)
        return self.give(kind(person, seen, *arguments, **options))

    def wait(self, seconds):
        end = self.now + round(seconds * 1_000)
        while self.match.due is not None and self.match.due <= end:
            self.now = self.match.due
            self.give(inputs.Tick())
        self.now = end

    def _apply(self, given):
        answer, changes = apply(self.match, given, self.now, self.rng)
        self.changes += changes
        return answer


class Evening(KitchenTable):
    """A kitchen table whose people play plain turns. Those in `idle` do nothing, and so time out."""

    idle = ()

    def deal(self, looking=None):
        for person in self.awake:
            if self.match.stage is not Stage.DEAL and person in (looking or self.awake):
                self.ask(person, inputs.Ready)
        if self.match.stage is Stage.COUNT:
            self.wait(30)
        for person in looking or self.awake:
            self.ask(person, inputs.Look)
        if self.match.dealt.phase is Phase.OPENING:
            self.wait(30)
        self.idle = [each for each in self.awake if looking and each not in looking]
        return self

    @property
    def awake(self):
        return [Person(seat.user, seat.name) for seat in self.match.seats if seat.attentive]

    def turn(self):
        match, before = self.match, self.match.turn_number
        while match.stage is Stage.DEAL and match.turn_number == before:
            assert match.due is not None or match.mover_is_awaited
            seat = match.mover is not None and match.seat_at(match.mover)
            person = seat and Person(seat.user, seat.name)
            if person in self.awake and person not in self.idle:
                self.ask(person, inputs.Draw)
                self.ask(person, inputs.Discard)
            if match.turn_number == before:
                self.wait(1)

    def lap(self):
        for _ in self.match.order:
            self.turn()
        return self

    def finish(self, hands="", caller=None):
        """The hands are by position, and a call that holds adds 5 to the others."""
        match = self.match
        if hands:
            match.deal = replace(match.deal, hands=tuple(Hand(cards(each)) for each in hands.split("|")))
        caller = caller or next(each for each in self.awake if each not in self.idle)
        self.ask(caller, inputs.Call, sure=True)
        while match.stage is Stage.DEAL:
            self.turn()
        return self

    def stop(self, person, unless=Unless.LEAVE, admin=False):
        return self.ask(person, inputs.Stop, admin, unless).code

    def remove(self, person, target, admin=False):
        seat = self.match.seat_of(target.user)
        return self.ask(person, inputs.Remove, admin, seat.badge, seat.user).code

    @property
    def result(self):
        (result,) = [each.result for each in self.changes if isinstance(each, Ended) and each.result]
        return result

    @property
    def places(self):
        """As the records get them, with a star for a win."""
        assert self.result.recorded
        return " ".join(f"{each.place}.{each.seat.name}{'*' * each.won}" for each in self.result.placings)


def under_way(*people, **house):
    return Evening(*people, **house).deal().lap()
