"""A match with no front end: everything is shown at once, and time passes when it is told to."""

from random import Random

from msgspec.structs import replace

from cambio_tg.match import inputs
from cambio_tg.match.apply import apply
from cambio_tg.match.house import PRESETS, Preset
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.state import Lobby, Match, Person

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
