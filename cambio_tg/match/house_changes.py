"""Changing a table's house rules: when a change takes effect, and how it delays the first deal."""

from msgspec.structs import replace

from . import inputs
from .changes import ClockChanged, HouseChanged
from .context import Context
from .dealing import deal
from .house import CLOCKS
from .state import Match, NewRules
from .waits import FAIR_WAIT

# The first deal deletes the lobby's message, so it waits until new rules have been shown for this long.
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
    unrestricted = given.impartial or len(match.people) < 2
    for clock in (field for field in CLOCKS if field in given.fields):
        old, new = getattr(before, clock), getattr(given.house, clock)
        if unrestricted or _only_adds_time(old, new):
            match.house = replace(match.house, **{clock: new})
    if match.house != before:
        context.tell(ClockChanged())
    if unrestricted and match.house.turn_seconds != before.turn_seconds:
        # A shorter clock could have run out already. A player's change gets no restart, or they could use
        # it to gain time.
        context.wind_clock()


def announce(context: Context) -> None:
    """Note that the lobby has new rules, which its players have not seen yet."""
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
    """When a delayed first deal may begin. None if no deal waits, or the rules have not been shown yet."""
    new = match.new_rules
    return new.shown_at + _TIME_TO_NOTICE if new and new.deal_waits and new.shown_at is not None else None


def _only_adds_time(old: int, new: int) -> bool:
    """Whether a player may make this change mid-match: it adds time, but no more than a fair wait."""
    # With the clock off (0), the others may skip a turn after a fair wait, so it counts as just over that.
    clock_off = FAIR_WAIT // 1_000 + 1
    return (old or clock_off) <= (new or clock_off) <= clock_off
