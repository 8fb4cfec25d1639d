"""Changing a table's house rules: what holds at once, what waits, and how long a Deal waits for a change."""

from msgspec.structs import replace

from . import inputs
from .changes import ClockChanged, HouseChanged
from .context import Context
from .dealing import deal
from .house import CLOCKS
from .state import Match, NewRules
from .waits import FAIR_WAIT

# A lobby is deleted by the deal, so changed rules stay in sight at least this long.
_TIME_TO_NOTICE = 2_000


def set_house(context: Context, given: inputs.SetHouse) -> None:
    """A lobby takes the house rules at once. A running match keeps its own, except for a clock."""
    match, before = context.match, context.match.house
    match.own_house = given.house
    if not match.running:
        match.house = given.house
        if match.house != before:
            announce(context)
        return
    free = given.impartial or len(match.people) < 2
    for clock in (field for field in CLOCKS if field in given.fields):
        old, new = getattr(before, clock), getattr(given.house, clock)
        if free or _only_adds_time(old, new):
            match.house = replace(match.house, **{clock: new})
    if match.house != before:
        context.tell(ClockChanged())
    if free and match.house.turn_seconds != before.turn_seconds:
        # A shorter clock could have run out already. For a player, a new start would buy yet more time.
        context.wind_clock()


def announce(context: Context) -> None:
    """The lobby's rules are not those that its players last saw."""
    match = context.match
    context.tell(HouseChanged())
    match.new_rules = NewRules(match.version, deal_waits=bool(match.new_rules and match.new_rules.deal_waits))


def deal_once_shown(context: Context) -> None:
    """Deal the lobby now, or as soon as its players have had a moment to see its latest rules."""
    match = context.match
    if match.new_rules:
        match.new_rules.deal_waits = len(match.seats) > 1
        at = waiting_deal_at(match)
        if at is None or at > context.now:
            return
    match.new_rules = None
    deal(context)


def waiting_deal_at(match: Match) -> int | None:
    """When a Deal that waits can go ahead. None if there is none, or if the rules have yet to be shown."""
    new = match.new_rules
    return new.shown_at + _TIME_TO_NOTICE if new and new.deal_waits and new.shown_at is not None else None


def _only_adds_time(old: int, new: int) -> bool:
    """Whether one player may change a clock like this: nobody is hurried, or kept waiting unfairly long."""
    fair = FAIR_WAIT // 1_000
    # With no clock the others can skip a turn after a fair wait, but need not, so that is a little longer.
    return (old or fair + 1) <= (new or fair + 1) <= fair + 1
