"""Playing a deal again from its first state and its log."""

from collections.abc import Iterable, Iterator

from .actions import Action, Logged, Shuffled
from .deal import Deal
from .deck import Card
from .engine import play_with
from .outcome import Outcome


def replay(first: Deal, log: Iterable[Logged]) -> Iterator[tuple[Action, Outcome]]:
    """Each action of the log with its outcome, exactly as they were. The log is every `Outcome.log`, joined.

    A log that does not belong to the deal raises `Refused` or `ValueError`.
    """
    deal = first
    stocks: list[tuple[Card, ...]] = []

    def as_logged(cards: list[Card]) -> None:
        if not stocks or sorted(stocks[-1]) != sorted(cards):
            raise ValueError("the log does not have this reshuffle")
        cards[:] = stocks.pop()

    for entry in log:
        if isinstance(entry, Shuffled):
            stocks.append(entry.stock)
        else:
            outcome = play_with(deal, entry, as_logged)
            deal = outcome.deal
            yield entry, outcome
