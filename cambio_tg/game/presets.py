"""The rule sets that a table can start from."""

from msgspec.structs import replace

from .rules import Power, Rules, SlapMatch, Slaps

ITALIAN = Rules()
INTERNATIONAL = Rules(
    jack_points=10,
    queen_points=10,
    black_king_points=10,
    seven_power=Power.LOOK_OWN,
    ten_power=Power.LOOK_OTHER,
    jack_power=Power.SWAP,
    queen_power=Power.SWAP,
    black_king_power=Power.LOOK_OTHER_SWAP,
    slap_match=SlapMatch.RANK,
    may_take_discard=True,
    call_at_any_moment=False,
    caller_may_slap=False,
    going_out_ends_deal=False,
    going_out_score=0,
    added_when_call_holds=0,
    added_when_call_fails=0,
    extra_deck_from=(7,),
)
CABO = replace(
    INTERNATIONAL,
    jack_points=11,
    queen_points=12,
    black_king_points=13,
    red_king_points=0,
    jokers=False,
    swap_takes_own=True,
    added_when_call_fails=5,
    caller_scores_zero=True,
)
DUTCH = Rules(
    queen_points=12,
    black_king_points=13,
    red_king_points=0,
    jokers=False,
    eight_power=Power.NONE,
    nine_power=Power.NONE,
    ten_power=Power.NONE,
    jack_power=Power.SWAP,
    queen_power=Power.LOOK_ANY,
    may_take_discard=True,
    slaps=Slaps.OWN,
    slap_match=SlapMatch.RANK,
    slap_starts_race=True,
    added_when_call_holds=0,
    going_out_ends_deal=False,
    going_out_score=0,
    extra_deck_from=(7,),
)
