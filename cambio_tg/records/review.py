"""A past deal played again, with every card known: its steps, and who had seen which card at each."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cambio_tg import game
from cambio_tg.game import Action, Deal, Event, Look, Outcome, Place, Rules
from cambio_tg.match.recording import LateSlap, RaceRun, Recording

# The positions that have seen the card in each place.
SeenBy = dict[Place, frozenset[int]]


@dataclass(slots=True)
class Step:
    """What one action did. The first step is the deal as dealt, and has no action."""

    before: Deal
    after: Deal
    seen: SeenBy
    at: int = 0  # milliseconds from the deal's start
    action: Action | None = None
    events: tuple[Event, ...] = ()
    looks: tuple[Look, ...] = ()
    race: RaceRun | None = None  # for a slap that won
    late: list[LateSlap] = field(default_factory=list)

    def points(self, position: int) -> int:
        return points(self.after, position)

    def has_seen(self, position: int, place: Place) -> bool:
        return position in self.seen.get(place, ())

    @property
    def looked(self) -> list[Place]:
        """The places whose card somebody saw, in a look or by a wrong slap."""
        missed = [event.place for event in self.events if isinstance(event, game.Missed)]
        return [*(look.place for look in self.looks if look.place), *missed]

    @property
    def changed(self) -> list[Place]:
        return [place for event in self.events for place, _ in _moves(event)]


def points(deal: Deal, position: int) -> int:
    return sum(map(deal.rules.points, deal.hands[position].cards))


def replay(recording: Recording, rules: Rules) -> list[Step]:
    """The steps, from the deal to the count. An action that shows nothing makes no step."""
    first, entries = recording.first_deal(rules), recording.entries()
    outcomes = game.replay(
        first, (entry for _, entry in entries if not isinstance(entry, RaceRun | LateSlap))
    )
    steps, race, late = [Step(first, first, {})], None, list[LateSlap]()
    deal = first
    for at, entry in entries:
        if isinstance(entry, RaceRun):
            race = entry
        elif isinstance(entry, LateSlap):
            late.append(entry)
        elif not isinstance(entry, game.Shuffled):
            action, outcome = next(outcomes)
            before, deal = deal, outcome.deal
            if not (outcome.events or outcome.looks):
                continue
            if any(isinstance(event, game.Discarded) for event in outcome.events):
                late = []
            seen = _seen_after(steps[-1].seen, before, outcome)
            steps.append(Step(before, deal, seen, at, action, outcome.events, outcome.looks))
            if race:
                # A late slap can come before or after the verdict, so the step shares the growing list.
                steps[-1].race, steps[-1].late, race = race, late, None
            slapped = any(isinstance(event, game.Slapped | game.Gave) for event in outcome.events)
            if slapped and deal.slaps_open:
                late = []  # the slapped card has started a race of its own
    return [*steps, Step(deal, deal, steps[-1].seen, entries[-1][0], game.Count())]


def _seen_after(before: SeenBy, deal: Deal, outcome: Outcome) -> SeenBy:
    """Knowledge follows a card from place to place, since everyone sees which slots are touched."""
    seen, everyone = dict(before), frozenset(range(len(deal.hands)))
    for look in outcome.looks:
        if look.place:
            seen[look.place] = seen.get(look.place, frozenset()) | {look.seat}
    for event in outcome.events:
        seen |= {
            place: seen.get(source, frozenset()) if source else frozenset() for place, source in _moves(event)
        }
        if isinstance(event, game.Missed):
            seen[event.place] = everyone
        elif isinstance(event, game.Swapped):
            seen[Place(event.seat, event.slot)] = everyone if deal.must_swap else frozenset({event.seat})
    return seen


def _moves(event: Event) -> Iterator[tuple[Place, Place | None]]:
    """Each place whose card the event changes, with the place that the new card comes from, if it has one."""
    match event:
        case game.Exchanged():
            yield from ((event.one, event.other), (event.other, event.one))
        case game.Gave():
            yield from ((event.to, Place(event.seat, event.slot)), (Place(event.seat, event.slot), None))
        case game.Swapped() | game.MovedUp():
            yield Place(event.seat, event.slot), None
        case game.Slapped():
            yield event.place, None
        case game.Missed():
            yield from ((Place(event.seat, slot), None) for slot in event.penalty_slots if slot is not None)
