"""House rules that version 2 stored mean what they meant."""

import msgspec
import pytest
from msgspec.structs import replace

from cambio_tg.game import INTERNATIONAL, ITALIAN, LastLap, Rules, SlapMatch
from cambio_tg.match.house import House
from cambio_tg.store.upgrades.version2_rules import upgrade


@pytest.mark.parametrize(
    ("old", "rules"),
    [
        ({}, ITALIAN),
        ({"slap_match": "rank", "deals": 5}, replace(ITALIAN, slap_match=SlapMatch.RANK)),
        ({"preset": "international", "slap_match": "rank"}, INTERNATIONAL),
        (
            {"preset": "international", "last_lap": "dealer"},
            replace(INTERNATIONAL, slap_match=SlapMatch.POINTS, last_lap=LastLap.TO_DEALER),
        ),
    ],
)
def test_a_preset_and_its_switches_become_whole_rules_wherever_they_were_stored(old, rules):
    chat = upgrade("chat", {"house": dict(old)})
    match = upgrade("table", {"match": {"house": dict(old), "next_lobby": {"house": dict(old)}}})["match"]
    for holder in chat, match, match["next_lobby"]:
        house = msgspec.convert(holder["house"], House)
        assert (house.rules, house.preset, house.deals) == (
            rules,
            old.get("preset", "italian"),
            old.get("deals", 3),
        )


def test_a_deal_keeps_its_rules_and_an_open_menu_turns_to_its_first_page():
    rules = {"court_points": 10, "powers": [["7", ["own"]]], "slap_match": "rank", "may_take_discard": True}
    table = upgrade("table", {"match": {"deal": {"rules": rules}}, "chat": {"menu": [{"deals": 5}, 99]}})
    assert msgspec.convert(table["match"]["deal"]["rules"], Rules) == INTERNATIONAL
    assert table["chat"]["menu"] == ["", 99]
