"""The upgrade of a match from version 2, in which a seat's standing and the clock's lateness were flags."""

from typing import Any

_Json = dict[str, Any]

_ANSWERS = {"end?": "leave?", "verdict": "wait"}


def upgrade(kind: str, old: _Json) -> _Json:
    if kind != "table":
        return old
    _match(old.get("match", {}))
    answers = [answer for own in old.get("receipts", {}).values() for _, answer in own]
    for answer in answers + [tap[-1] for tap in old.get("chat", {}).get("recent_taps", [])]:
        answer["code"] = _ANSWERS.get(answer["code"], answer["code"])
    return old


def _match(match: _Json) -> None:
    stage, seats, order = match.get("stage"), match.get("seats", []), match.get("order", [])
    number = match.get("deal_number", 0)
    counted = number if stage in ("count", "over") else max(0, number - 1)
    all_had_a_turn = all(seat.get("turns") for seat in seats if seat["badge"] in order)
    # The result of a match that has ended was entered already, or was never to be.
    match["counts"] = stage in ("count", "over") or (stage == "deal" and (counted > 0 or all_had_a_turn))
    match["counted_deals"] = counted
    match["took_break"] = [seat["badge"] for seat in seats if seat.pop("took_break", False)]
    match.pop("removed_awake", None)
    for seat in seats:
        if seat.pop("stopped_the_table", False):
            match["stopped_by"] = {"user": seat.get("user", 0), "name": seat["name"]}
        _seat(seat, last_played=number if seat["badge"] in order else max(0, number - 1))
    clock = match.get("clock", {})
    flags = [clock.pop(flag, False) for flag in ("reminded", "overdue", "stalled")]
    clock["lateness"] = max(step * flag for step, flag in enumerate(flags, 1))


def _seat(seat: _Json, last_played: int) -> None:
    """Version 2 did not note since when a player had been 💤, so they get the benefit of the doubt."""
    flags = [flag for flag in ("removed", "left", "asleep") if seat.pop(flag, False)]
    seat["standing"] = flags[0] if flags else "awake"
    seat["removed_by"] = [by] if (by := seat.get("removed_by")) else []
    seat["last_played"] = last_played
