"""Whatever people tap, and whatever becomes of its calls, a table stays whole and never hangs."""

from hypothesis import given, settings
from hypothesis import strategies as st

from cambio_tg.match.house import House
from cambio_tg.match.state import Stage
from tests.game.random_play import HOUSE_RULES
from tests.table.evening import Evening

HOUSES = st.builds(
    House,
    rules=st.sampled_from(HOUSE_RULES),
    deals=st.sampled_from((1, 3)),
    turn_seconds=st.just(30),
)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32), HOUSES, st.integers(1, 18))
def test_left_alone_any_table_ends_or_pauses_with_its_board_current_and_no_card_in_a_dm(seed, house, people):
    evening = Evening(seed, house, people)
    for _ in range(700):
        evening.something_happens()
    evening.everyone_goes_home()
    match, chat = evening.table.match, evening.table.chat
    assert match.stage is not Stage.LOBBY and (match.all_asleep or not match.active)
    assert not (chat.board.behind or chat.verdicts or chat.cleanups or chat.leases)
    assert not any(evening.dms.values())
