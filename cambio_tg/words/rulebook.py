"""The rules in force, in words."""

from itertools import groupby

from cambio_tg.computer import Level
from cambio_tg.game import LastLap, Rules, SlapMatch, Step
from cambio_tg.match.house import PRESETS, House, Preset
from cambio_tg.words import Words, later, signed
from cambio_tg.words.marks import rank_mark

LEVELS = {Level.EASY: later("easy"), Level.MEDIUM: later("medium"), Level.HARD: later("hard")}
_STEPS = {
    Step.LOOK_OWN: later("look at one of yours"),
    Step.LOOK_OTHER: later("look at another player's"),
    Step.SWAP_TWO: later("swap any two"),
}
_WORDS = {
    Preset.ITALIAN: later("Italian"),
    Preset.INTERNATIONAL: later("International"),
    SlapMatch.POINTS: later("By points"),
    SlapMatch.RANK: later("By rank"),
    LastLap.EVERYONE: later("Everyone"),
    LastLap.TO_DEALER: later("Up to the dealer"),
}
SETTINGS = {
    "preset": ("📜", later("Rules: {value}")),
    "slap_match": ("👋", later("Slaps match: {value}")),
    "last_lap": ("🔁", later("Last lap: {value}")),
    "deals": ("🔢", later("Deals: {value}")),
    "turn_seconds": ("⏱", later("Turn clock: {value}")),
    "slap_seconds": ("⚡", later("Time to slap: {value}")),
}


def power(w: Words, steps: tuple[Step, ...]) -> str:
    return " → ".join(w(_STEPS[step]) for step in steps)


def points(w: Words, rules: Rules) -> str:
    return w(
        "Red king −1 · joker 0 · ace 1 · 2 to 10 as printed · jack, queen and black king {points}",
        points=rules.court_points,
    )


def short_powers(w: Words, rules: Rules) -> list[str]:
    """A line for each power. One of several steps is told by the lines above it, to fit into a popup."""

    def short(steps: tuple[Step, ...]) -> str:
        if len(steps) == 1:
            return power(w, steps)
        return w("all three powers") if len(steps) == len(Step) else w("look, then swap")

    return [f"✨ {ranks}: {short(steps)}" for ranks, steps in _powers(w, rules)]


def choice(w: Words, field: str, value: str | int) -> str:
    if isinstance(value, str):
        return w(next(text for word, text in _WORDS.items() if word == value))
    if field == "deals":
        return str(value)
    if value == 0:
        return w("Off")
    if value < 60:
        return w("{n} s", n=value)
    return w("{n} min", n=value // 60) if value < 3_600 else w("{n} h", n=value // 3_600)


def setting(w: Words, house: House, field: str) -> str:
    return w(SETTINGS[field][1], value=choice(w, field, getattr(house, field)))


def differences(w: Words, house: House) -> list[str]:
    """The settings that are not the default, or for a switch not the preset's own."""
    usual = House(slap_match=PRESETS[house.preset].slap_match)
    return [setting(w, house, field) for field in SETTINGS if getattr(house, field) != getattr(usual, field)]


def rulebook(w: Words, house: House) -> str:
    rules = house.rules
    sections = {
        w("The aim"): [
            w("Everyone has four face-down cards, and sees the first two once. Keep your points low."),
            w.plural(
                "A match is {n} deal, and the lowest total wins.",
                "A match is {n} deals, and the lowest total wins.",
                house.deals,
            ),
            w("A deal that you miss costs its highest score, and you must play the last one to win."),
        ],
        w("Points"): [points(w, rules)],
        w("Your turn"): _turn(w, house),
        w("Powers of a card that you have just drawn"): [
            f"{ranks}: {power(w, steps)}" for ranks, steps in _powers(w, rules)
        ],
        w("Slaps"): _slaps(w, house),
        w("The end of a deal"): _ending(w, rules),
    }
    title = w("📖 How to play Cambio ({preset} rules)", preset=choice(w, "preset", house.preset))
    parts = (f"<b>{heading}</b>\n" + "\n".join(lines) for heading, lines in sections.items())
    return "\n\n".join([f"<b>{title}</b>", *parts])


def _powers(w: Words, rules: Rules) -> list[tuple[str, tuple[Step, ...]]]:
    def name(rank: str) -> str:
        return w("black {king}", king=rank_mark(w, rank)) if rank == "K" else rank_mark(w, rank)

    return [
        ("/".join(name(rank) for rank, _ in group), steps)
        for steps, group in groupby(rules.powers, key=lambda entry: entry[1])
    ]


def _turn(w: Words, house: House) -> list[str]:
    lines = [w("Tap 🃏 Draw. Then tap a card of yours to swap it in, ✨ Use its power, or 🗑 Discard it.")]
    if house.rules.may_take_discard:
        lines.append(w("Or tap the pile to take its top card, unless it was slapped. You must swap it in."))
    if house.turn_seconds:
        lines.append(w("You have {time}.", time=choice(w, "turn_seconds", house.turn_seconds)))
    return lines


def _slaps(w: Words, house: House) -> list[str]:
    if house.slap_match is SlapMatch.POINTS:
        match = w("After any discard, anyone may tap a face-down card worth the same points.")
    else:
        match = w("After any discard, anyone may tap a face-down card of the same rank.")
    return [
        match,
        w(
            "You have one try, and at least {time}. The quickest right slap wins.",
            time=choice(w, "slap_seconds", house.slap_seconds),
        ),
        w("Slap your own card, and it is gone. Slap another player's, and you give them one of yours."),
        w("A wrong slap shows the card to all, and costs you a penalty card."),
    ]


def _ending(w: Words, rules: Rules) -> list[str]:
    if rules.call_at_any_moment:
        lines = [w("Think that you are lowest? Call 📣 Cambio! at any moment. Your cards are then locked.")]
    else:
        lines = [
            w("Think that you are lowest? Call 📣 Cambio! instead of your turn. Your cards are then locked.")
        ]
    if rules.last_lap is LastLap.EVERYONE:
        lines.append(w("Everyone else has one more turn, and then all cards are counted."))
    else:
        lines.append(w("Play goes on up to the dealer's turn, and then all cards are counted."))
    if not rules.caller_may_slap:
        lines.append(w("The caller may not slap."))
    if rules.added_when_call_fails:
        lines.append(
            w(
                "If anyone is lower than the caller, the caller adds {fails}. "
                "If not, everyone else adds {holds}.",
                fails=rules.added_when_call_fails,
                holds=rules.added_when_call_holds,
            )
        )
    score = signed(rules.going_out_score)
    if rules.going_out_ends_deal:
        return [
            *lines,
            w("Get rid of all your cards, and the deal ends at once: you score {score}.", score=score),
        ]
    return [*lines, w("Getting rid of all your cards counts as a call, and you score {score}.", score=score)]
