"""The rules in force, in words."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from cambio_tg.computer import Level
from cambio_tg.game import JOKER, POINTS_FIELDS, POWER_FIELDS, LastLap, Power, Rules, SlapMatch, Slaps, Step
from cambio_tg.match.house import PRESETS, House, value_of

from . import Words, later, signed
from .settings import (
    GROUPS,
    MATCH_FIELDS,
    POWERS,
    duration,
    kind_name,
    matters,
    setting,
    value_name,
)

T = TypeVar("T")

# Translators: How well a computer plays.
LEVELS = {Level.EASY: later("easy"), Level.MEDIUM: later("medium"), Level.HARD: later("hard")}
_STEPS = {
    Step.LOOK_OWN: POWERS[Power.LOOK_OWN],
    Step.LOOK_OTHER: POWERS[Power.LOOK_OTHER],
    Step.LOOK_ANY: POWERS[Power.LOOK_ANY],
    Step.SWAP_TWO: later("swap any two"),
    Step.SWAP_OWN: later("swap yours with another player's"),
    Step.SWAP_SEEN: later("swap them if you like"),
}


def power(w: Words, steps: tuple[Step, ...]) -> str:
    if steps[:2] == (Step.LOOK_ANY, Step.LOOK_ANY):
        return " → ".join([w("look at any two"), *(w(_STEPS[step]) for step in steps[2:])])
    return " → ".join(w(_STEPS[step]) for step in steps)


def points(w: Words, rules: Rules) -> str:
    """What every card is worth, from the lowest to the highest."""
    kinds = [kind for kind in POINTS_FIELDS if kind != JOKER or rules.jokers]
    worth: dict[int, str] = _kinds_by(w, kinds, lambda kind: getattr(rules, POINTS_FIELDS[kind]))
    parts = [(value, f"{names} = {signed(value)}") for value, names in worth.items()]
    # Translators: These cards are worth their number.
    return " · ".join(text for _, text in sorted([*parts, (2, w("2 to 10 as printed"))]))


def power_lines(w: Words, rules: Rules) -> list[str]:
    return [f"{names}: {power(w, rules.steps(each))}" for each, names in _powers(w, rules).items()]


def short_powers(w: Words, rules: Rules) -> list[str]:
    """A line for each power, short enough for several to fit into a popup."""
    powers = _powers(w, rules)

    def short(each: Power) -> str:
        if each is Power.THREE_STEPS and list(powers) == [Power.LOOK_OWN, Power.LOOK_OTHER, Power.SWAP, each]:
            return w("all three powers")
        if each in (Power.LOOK_OTHER_SWAP, Power.LOOK_ANY_SWAP):
            return w("look, then swap")
        return power(w, rules.steps(each)) if each is Power.SWAP else w(POWERS[each])

    return [f"✨ {names}: {short(each)}" for each, names in powers.items()]


def changes(w: Words, house: House) -> list[str]:
    """The rules of a deal that differ from the preset."""
    return _differing(w, house, (field for group in GROUPS.values() for field in group.fields))


def differences(w: Words, house: House) -> list[str]:
    """The preset, and every setting that differs from it."""
    return [setting(w, house, "preset"), *changes(w, house), *_differing(w, house, MATCH_FIELDS)]


def sections(w: Words, house: House) -> dict[str, list[str]]:
    """The whole rulebook as plain text: each heading with its lines."""
    rules = house.rules
    powers = power_lines(w, rules)
    found = {
        w("The aim"): _aim(w, house),
        w("Points"): [points(w, rules)],
        w("Your turn"): _turn(w, house, any_power=bool(powers)),
        w("Powers of a card that you have just drawn"): powers,
        w("Slaps"): _slaps(w, house),
        w("The end of a deal"): [*_call(w, rules), *_count(w, rules), *_going_out(w, rules)],
    }
    return {heading: lines for heading, lines in found.items() if lines}


def summary(w: Words, house: House) -> list[str]:
    """What someone who has played one deal has still to learn. Each line begins with a sign."""
    rules = house.rules
    first_on_slaps, *more_on_slaps = _slaps(w, house)
    return [
        "🏁 " + _aim(w, house)[1],
        "🔢 " + points(w, rules),
        *short_powers(w, rules),
        "👋 " + " ".join([first_on_slaps, *more_on_slaps[-1:]]),
        "📣 " + " ".join([_call(w, rules)[0], *_count(w, rules)]),
        *(f"🧹 {line}" for line in _going_out(w, rules)),
    ]


def rulebook(w: Words, house: House) -> str:
    preset = value_name(w, "preset", house.preset)
    if changes(w, house):
        title = w("📖 How to play Cambio ({preset} rules, with changes)", preset=preset)
    else:
        # Translators: {preset} is "Italian", "International", "Cabo" or "Dutch".
        title = w("📖 How to play Cambio ({preset} rules)", preset=preset)
    parts = (f"<b>{heading}</b>\n" + "\n".join(lines) for heading, lines in sections(w, house).items())
    return "\n\n".join([f"<b>{title}</b>", *parts])


def _differing(w: Words, house: House, fields: Iterable[str]) -> list[str]:
    usual = PRESETS[house.preset]
    return [
        setting(w, house, field)
        for field in fields
        if value_of(house, field) != value_of(usual, field) and matters(house, field)
    ]


def _kinds_by(w: Words, kinds: Iterable[str], key: Callable[[str], T]) -> dict[T, str]:
    """The names of the kinds of card that share each key, such as `J/Q`."""
    groups: dict[T, list[str]] = {}
    for kind in kinds:
        groups.setdefault(key(kind), []).append(kind_name(w, kind))
    return {each: "/".join(names) for each, names in groups.items()}


def _powers(w: Words, rules: Rules) -> dict[Power, str]:
    found: dict[Power, str] = _kinds_by(w, POWER_FIELDS, lambda kind: getattr(rules, POWER_FIELDS[kind]))
    return {each: names for each, names in found.items() if each is not Power.NONE}


def _aim(w: Words, house: House) -> list[str]:
    lines = [w("Everyone has four face-down cards, and sees the first two once. Keep your points low.")]
    if house.target:
        length = w.plural(
            "A match ends when someone reaches {target}, or after {n} deal. The lowest total wins.",
            "A match ends when someone reaches {target}, or after {n} deals. The lowest total wins.",
            house.deals,
            target=house.target,
        )
    else:
        length = w.plural(
            "A match is {n} deal, and the lowest total wins.",
            "A match is {n} deals, and the lowest total wins.",
            house.deals,
        )
    lines.append(length)
    if house.halves:
        lines.append(
            w("A total of exactly {target} falls to {half}.", target=house.target, half=house.target // 2)
        )
    return [*lines, w("A deal that you miss costs its highest score, and you must play the last one to win.")]


def _turn(w: Words, house: House, *, any_power: bool) -> list[str]:
    if any_power:
        lines = [w("Tap 🃏 Draw. Then tap a card of yours to swap it in, ✨ Use its power, or 🗑 Discard it.")]
    else:
        lines = [w("Tap 🃏 Draw. Then tap a card of yours to swap it in, or 🗑 Discard it.")]
    if house.rules.may_take_discard and house.rules.slaps is Slaps.NONE:
        lines.append(w("Or tap the pile to take its top card. You must swap it in."))
    elif house.rules.may_take_discard:
        lines.append(w("Or tap the pile to take its top card, unless it was slapped. You must swap it in."))
    if house.turn_seconds:
        # Translators: {time} is like "30 s".
        lines.append(w("You have {time}.", time=duration(w, house.turn_seconds)))
    return lines


def _slaps(w: Words, house: House) -> list[str]:
    rules = house.rules
    if rules.slaps is Slaps.NONE:
        return [w("Nobody slaps under these rules.")]
    if rules.slap_match is SlapMatch.POINTS:
        lines = [w("After any discard, anyone may tap a face-down card worth the same points.")]
    else:
        lines = [w("After any discard, anyone may tap a face-down card of the same rank.")]
    time = duration(w, house.slap_seconds)
    lines.append(w("You have one try, and at least {time}. The quickest right slap wins.", time=time))
    if rules.slaps is Slaps.OWN:
        lines.append(w("You may slap only your own cards. A card that you slap is gone."))
    else:
        lines.append(
            w("Slap your own card, and it is gone. Slap another player's, and you give them one of yours.")
        )
    if rules.slap_starts_race:
        lines.append(w("A slapped card starts a new race, with a new try for everyone."))
    if rules.penalty_cards == 1:
        return [*lines, w("A wrong slap shows the card to all, and costs you a penalty card.")]
    return [*lines, w("A wrong slap shows the card to all, and costs you two penalty cards.")]


def _call(w: Words, rules: Rules) -> list[str]:
    if rules.call_at_any_moment:
        lines = [w("Think that you are lowest? Call 📣 Cambio! at any moment.")]
    else:
        lines = [w("Think that you are lowest? Call 📣 Cambio! instead of your turn.")]
    if rules.call_from_lap > 1:
        lines.append(
            w.plural(
                "Nobody may call until everyone has had {n} turn.",
                "Nobody may call until everyone has had {n} turns.",
                rules.call_from_lap - 1,
            )
        )
    if rules.caller_is_safe:
        lines.append(w("Your cards are then locked."))
    else:
        lines.append(w("A call does not protect your cards."))
    if rules.last_lap is LastLap.EVERYONE:
        lines.append(w("Everyone else has one more turn, and then all cards are counted."))
    else:
        lines.append(w("Play goes on up to the dealer's turn, and then all cards are counted."))
    if not rules.caller_may_slap and rules.slaps is not Slaps.NONE:
        lines.append(w("The caller may not slap."))
    return lines


def _count(w: Words, rules: Rules) -> list[str]:
    """What a call does to the scores. If it does nothing, it does not matter whether it holds."""
    lines = []
    if rules.added_when_call_fails:
        lines.append(w("If it fails, the caller adds {points}.", points=rules.added_when_call_fails))
    if rules.caller_scores_zero:
        lines.append(w("If it holds, the caller scores 0."))
    if rules.added_when_call_holds:
        lines.append(w("If it holds, everyone else adds {points}.", points=rules.added_when_call_holds))
    if not lines:
        return []
    if rules.caller_wins_tie:
        return [w("The call holds unless someone is lower than the caller."), *lines]
    return [w("The call holds only if the caller is lower than everyone else."), *lines]


def _going_out(w: Words, rules: Rules) -> list[str]:
    score = signed(rules.going_out_score)
    if rules.slaps is Slaps.NONE:
        return []
    if rules.going_out_ends_deal:
        return [w("Get rid of all your cards, and the deal ends at once: you score {score}.", score=score)]
    return [w("Getting rid of all your cards counts as a call, and you score {score}.", score=score)]
