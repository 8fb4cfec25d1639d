"""What a chat is told when an error has paused its match."""

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.stored import PauseNotice
from cambio_tg.match.inputs import Seen
from cambio_tg.match.offers import Act
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, later

from .keyboard import Keys, Screen

PAUSED = later(
    "⚠️ An error of mine has paused this game. Nothing is lost and no clock runs. "
    "It goes on once the error is fixed, and meanwhile you can start a new game."
)
FAILED = later("⚠️ That did not work, because of an error of mine.")


def pause_notice(w: Words, notice: PauseNotice, table: TableId) -> Screen:
    text = w("The game that an error paused can go on now.") if notice.may_play_on else w(PAUSED)
    play_on = Keys(table.topic, Seen(notice.match))(w("▶️ Play on"), Verb.END_BREAK)
    return Screen(text, [[play_on, Keys(table.topic).act(w, Act.NEW_TABLE)]])
