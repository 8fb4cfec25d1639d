"""The upgrade of house rules from version 2, in which they were a preset and two switches."""

from typing import Any

_Json = dict[str, Any]

_SWITCHES = ("slap_match", "last_lap")
# What the international preset sets, apart from the switches. The defaults are the Italian preset.
_INTERNATIONAL = {
    "jack_points": 10,
    "queen_points": 10,
    "black_king_points": 10,
    "seven_power": "own",
    "ten_power": "other",
    "jack_power": "swap",
    "queen_power": "swap",
    "black_king_power": "other_swap",
    "may_take_discard": True,
    "call_at_any_moment": False,
    "caller_may_slap": False,
    "going_out_ends_deal": False,
    "going_out_score": 0,
    "added_when_call_holds": 0,
    "added_when_call_fails": 0,
    "extra_deck_from": [7],
}


def upgrade(kind: str, old: _Json) -> _Json:
    if kind in ("table", "chat"):
        _upgrade_houses(old)
    if kind == "table" and (deal := old.get("match", {}).get("deal")):
        deal["rules"] = _rules(deal["rules"], international=deal["rules"].get("court_points") == 10)
    if kind == "table" and (menu := old.get("chat", {}).get("menu")):
        menu[0] = ""  # It held the house rules, and now names its page.
    return old


def _upgrade_houses(holder: _Json) -> None:
    """A chat has house rules, and so do a match and its next lobby."""
    for name, value in holder.items():
        if name == "house":
            _upgrade_house(value)
        elif isinstance(value, dict):
            _upgrade_houses(value)


def _upgrade_house(house: _Json) -> None:
    house["rules"] = _rules(house, international=house.get("preset") == "international")
    for switch in _SWITCHES:
        house.pop(switch, None)


def _rules(old: _Json, *, international: bool) -> _Json:
    switches = {name: old[name] for name in _SWITCHES if name in old}
    return (_INTERNATIONAL if international else {}) | switches
