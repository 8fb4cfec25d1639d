"""What a move costs on the embedded store, when the store is small and when it is large."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from cambio_tg.sandbox import TOKEN, Limits
from cambio_tg.store.disk import Disk, Row
from cambio_tg.store.format import CHAT, PLAYER, TABLE, encode_body, with_header
from cambio_tg.store.store import Store
from cambio_tg.table_id import TableId
from tests.harness import virtual_time
from tests.harness.club import club
from tests.harness.players import Party
from tests.harness.rig import Rig

from .beside import measure_together
from .figures import Embedded
from .gauges import Gauges, family, tell
from .play import SEATS, Host

SIZES = (200, 20_000)
# With their chats and players, these add 60 records to each store.
TABLES = 10


def one_group() -> dict[str, object]:
    """The records of a group that has played a match, by their kind."""

    async def play() -> dict[str, object]:
        async with club(workers=1) as here:
            party = Party(here.tg, SEATS)
            store: Store = here.workers[0].store
            await party.play(matches=1)
            await asyncio.sleep(60)
            chat, user = party.chat.id, party.players[0].user.id
            found = await store.transact(
                chat, lambda change: (change.table(TableId(chat)), change.chat(chat), change.player(user))
            )
            return dict(zip((TABLE.name, CHAT.name, PLAYER.name), found.result, strict=True))

    return virtual_time.run(play())


def _fill(folder: Path, group: dict[str, object], records: int) -> None:
    """Copies of the group: a table, a chat and two players each."""
    now, rows = int(time.time() * 1_000), []
    for number in range(1, records // 4 + 1):
        table = replace(group[TABLE.name], id=TableId(-number))
        for kind, member, record in (
            (TABLE, table.id, table),
            (CHAT, -number, group[CHAT.name]),
            (PLAYER, 2 * number, group[PLAYER.name]),
            (PLAYER, 2 * number + 1, group[PLAYER.name]),
        ):
            due = now + kind.lasts if kind is CHAT else None
            rows.append(Row(f"{kind.name}:{member}", with_header(encode_body(record)), now + kind.lasts, due))
    (folder / "cambio-tg").mkdir()
    with closing(Disk(folder / "cambio-tg" / f"{TOKEN.partition(':')[0]}.sqlite")) as disk:
        disk.write(rows, [], now)


async def measure_embedded(
    group: dict[str, object], pace: float, warm_up: float, seconds: float
) -> list[Embedded]:
    tell(f"{TABLES} tables each, on embedded stores of {SIZES[0]:,} and {SIZES[1]:,} records")
    hosts, starts = [], []
    async with AsyncExitStack() as stack:
        for records in SIZES:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cambio-embedded-")))
            _fill(folder, group, records)
            rig = Rig(1, limits=Limits(bot_per_second=None), REDIS_URL=None, XDG_DATA_HOME=folder)
            began = time.monotonic()
            await stack.enter_async_context(rig)
            starts.append(time.monotonic() - began)
            gauges = Gauges(rig.tg, {"bot": family(rig.workers[0].process.pid)})
            rig.delivered.subscribe(gauges.stopwatch.delivered)
            hosts.append(Host(rig, None, gauges))
        loads = await measure_together(hosts, TABLES, pace, warm_up, seconds)
    return [Embedded(*each) for each in zip(SIZES, starts, loads, strict=True)]
