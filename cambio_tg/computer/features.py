"""A position as the numbers that the network reads. After any change here, learn the weights again."""

from math import exp, sqrt, tanh
from typing import NamedTuple

from cambio_tg.game import LastLap, Rules, Slaps, Step

from .hands import NO_GROUP, Hands
from .kinds import kinds_of
from .outlook import Outlook

# Later laps are too rare to learn from, so they all look like this one.
_LATE_LAP = 8


class Risks(NamedTuple):
    """What the top discard offers the rivals.

    `slap` is the chance that one of them slaps it while the computer does not, and `slap_value` that chance
    times the card's value. `race` is the chance that one of them races the computer for it, and `race_value`
    that chance times the computer's gain. `take` says how good the card is for a player who may take it.
    `robbed` is the chance that the card which they slap is the computer's, so that it gets their gift.
    """

    slap: float = 0.0
    slap_value: float = 0.0
    race: float = 0.0
    race_value: float = 0.0
    take: float = 0.0
    robbed: float = 0.0


NO_RISKS = Risks()


def rule_features(rules: Rules, seats: int) -> list[float]:
    unit, powers = kinds_of(rules).unit, [rules.power(card) for card in rules.deck]

    def per_dozen(*steps: Step) -> float:
        return 12 * sum(any(step in power for step in steps) for power in powers) / len(powers)

    return [
        1 / (seats - 1),
        tanh(rules.added_when_call_fails / unit / 3),
        tanh(rules.added_when_call_holds / unit / 3),
        tanh(rules.going_out_score / unit / 3),
        rules.going_out_ends_deal,
        rules.call_at_any_moment,
        rules.caller_scores_zero,
        rules.caller_is_safe,
        rules.caller_may_slap,
        rules.last_lap is LastLap.TO_DEALER,
        rules.may_take_discard,
        rules.slaps is Slaps.NONE,
        rules.slaps is Slaps.ANY,
        rules.slap_starts_race,
        per_dozen(Step.LOOK_OWN, Step.LOOK_ANY) / 2,
        per_dozen(Step.SWAP_TWO, Step.SWAP_OWN, Step.SWAP_SEEN) / 2,
    ]


def features(outlook: Outlook, hands: Hands, risks: Risks) -> list[float]:
    """The first is the lead: the mean of the rivals' hands, less the computer's own.

    The factors only bring the numbers to a similar size, which makes them easier to learn from. The `leader`
    is the rival to beat: the caller, or else whoever seems to have the fewest points.
    """
    view, rules, unit = outlook.view, outlook.rules, outlook.kinds.unit
    own, rivals = hands[outlook.seat], [hands[seat] for seat in outlook.rivals]
    total = count = blind = worst = sheds = sheds_value = seen = 0.0
    ahead = stays_ahead = 1.0
    leader = rivals[0]
    for hand in rivals:
        total += hand.total
        count += hand.count
        blind += hand.blind
        worst += hand.worst
        sheds += hand.sheds
        sheds_value += hand.sheds_value
        seen += hand.seen
        if hand.total < leader.total:
            leader = hand
        gap, spread = hand.total - own.total, own.variance + hand.variance
        ahead *= _chance_above_zero(gap, spread + 0.05)
        # A rival's last turn takes away a part of their worst card, and makes the outcome less sure.
        stays_ahead *= _chance_above_zero(gap - 0.4 * max(0.0, hand.worst), spread + 0.6)
    share = 1 / len(rivals)
    if view.caller is not None and view.caller != outlook.seat:
        leader = hands[view.caller]
    beats_leader = _chance_above_zero(leader.total - own.total, own.variance + leader.variance + 0.05)
    steal = max(
        [own.worst - hands[seat].best for seat in outlook.within_reach if hands[seat].cards], default=0
    )
    chance, sure_chance, combination = _slaps_on_rivals(outlook, hands)
    fails, holds = rules.added_when_call_fails / unit, rules.added_when_call_holds / unit
    prize = -rules.going_out_score / unit
    turns_since = 0
    if view.turn is not None and view.turn != outlook.seat:
        turns_since = (view.turn - outlook.seat - 1) % len(hands)
    return [
        total * share - own.total,
        own.total / 2,
        exp(-max(0.0, own.total) / 1.5),
        own.count / 2,
        own.count == 1,
        own.blind,
        own.blind > 0,
        own.worst,
        own.best,
        4 * own.sheds,
        2 * own.sheds_value,
        own.pair / 2 if outlook.may_slap else 0.0,
        own.exposed,
        own.exposed_value / 2,
        steal,
        4 * chance,
        4 * sure_chance,
        2 * chance * own.worst,
        combination / 2,
        seen * share,
        count * share / 2,
        blind * share,
        worst * share,
        4 * sheds * share,
        2 * sheds_value * share,
        leader.total / 2,
        exp(-max(0.0, leader.total) / 1.5),
        leader.count / 2,
        leader.count == 1,
        leader.blind > 0,
        sqrt(leader.variance),
        ahead,
        stays_ahead,
        beats_leader,
        holds * stays_ahead,
        fails * (1 - stays_ahead),
        own.total * stays_ahead if rules.caller_scores_zero else 0.0,
        holds * (1 - beats_leader),
        fails * beats_leader * share,
        prize * 0.3**own.count,
        prize * 0.3**leader.count * share,
        min(outlook.laps, _LATE_LAP) / 4,
        max(0, rules.call_from_lap - 1 - outlook.laps) / 2,
        2 * risks.slap * share,
        risks.slap_value * share,
        risks.race,
        risks.race_value / 2,
        risks.take * share,
        risks.robbed,
        turns_since / len(hands),
    ]


def _slaps_on_rivals(outlook: Outlook, hands: Hands) -> tuple[float, float, float]:
    """Three figures about the rivals' cards that the computer has seen and may slap.

    1. The chance that the next card from the stock matches one of them.
    2. The same chance, counting only the cards that no rival knows.
    3. The worth of the computer's worst card that matches one of them.
    """
    own = hands[outlook.seat]
    matches: dict[int, float] = {}
    sure: dict[int, float] = {}
    combination = 0.0
    for seat in outlook.slap_targets:
        hand = hands[seat]
        for group, slot in hand.groups.items():
            card = hand.cards[slot]
            matches[group] = card.slap_chance
            if card.seen_by == 1 << outlook.seat:
                sure[group] = card.slap_chance
            if group in own.groups:
                combination = max(combination, 1 + card.value)
        # While the computer weighs up a look, that card counts as seen but has no group.
        if hand.seen > len(hand.groups):
            for slot, card in hand.cards.items():
                if card.group == NO_GROUP and card.seen_by >> outlook.seat & 1:
                    matches[-1 - slot] = card.slap_chance
                    if card.seen_by == 1 << outlook.seat:
                        sure[-1 - slot] = card.slap_chance
    return sum(matches.values()), sum(sure.values()), combination


def _chance_above_zero(mean: float, variance: float) -> float:
    """This curve stays within about 0.01 of the normal distribution's, and is quicker."""
    return 0.5 + 0.5 * tanh(0.85 * mean / sqrt(variance))
