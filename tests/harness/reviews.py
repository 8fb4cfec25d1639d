"""Holding the reviews that the bot has stored against the referee's own replay of each deal."""

from collections.abc import Awaitable, Callable
from itertools import cycle

from cambio_tg.words.marks import BADGES

from . import account
from .account import Json
from .audit import Audit, Finding
from .history import TableHistory
from .promises import Breach, Promise, demand
from .referee import Referee

# Asks a worker what the page would: it is given the launch data, and the review's start parameter.
Ask = Callable[[str, str], Awaitable[Json]]

# A chat keeps twenty matches, and a forum here has two tables.
_MATCHES_KEPT = 10


async def check_reviews(audit: Audit, table: TableHistory, ask: Ask) -> None:
    party = table.party
    # One person may ask only so often.
    launches = cycle([party.tg.launch_data(user) for user in party.members])
    kept = list(dict.fromkeys(match for match, _ in table.deals))[-_MATCHES_KEPT:]
    for (match, number), deal in table.deals.items():
        if match in kept and (referee := audit.referees.get((match, number))):
            audit.seen["reviews"] += 1
            try:
                check_review(referee, await ask(next(launches), deal.account.review))
            except Breach as breach:
                where = f"{party.chat.title}, match {match}, deal {number}"
                audit.findings.append(Finding(breach.promise, where, breach.evidence, deal.timeline()))


def check_review(referee: Referee, review: Json) -> None:
    """Its steps must pass through the referee's positions in order, from the deal to the count."""
    demand("deal" in review, Promise.REVIEWS, f"there is no review: {review.get('refusal')}")
    positions, hands = referee.positions, {}
    for number, step in enumerate(review["deal"]["steps"]):
        hands |= {int(badge): hand for badge, hand in step["hands"].items()}
        cards = {
            account.slot(badge, index): account.face(card)
            for badge, hand in hands.items()
            for index, card in enumerate(hand["cards"])
            if card
        }
        agreeing = (at for at, (_, known) in enumerate(positions) if _agrees(known, cards))
        at = next(agreeing, None)
        demand(at is not None and (number or not at), Promise.REVIEWS, f"step {number} has {cards}")
        positions = positions[at:]
    demand(_agrees(referee.cards, cards), Promise.REVIEWS, f"the review ends with {cards}")
    scores = {BADGES[badge]: hand["points"] for badge, hand in hands.items()}
    demand(scores == referee.account.scores, Promise.REVIEWS, f"the review's scores are {scores}")


def _agrees(known: dict, cards: dict[str, str]) -> bool:
    return known.keys() == cards.keys() and all(known[slot].face in (None, cards[slot]) for slot in cards)
