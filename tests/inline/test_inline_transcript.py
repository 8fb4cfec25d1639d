"""A whole match between two friends. After a deliberate change, rewrite it with UPDATE_TRANSCRIPT=1."""

import asyncio
import os
from pathlib import Path

from tests.chat.test_transcript import Scribe
from tests.harness.club import club
from tests.harness.inline import between_two
from tests.harness.virtual_time import simulated

TRANSCRIPT = Path(__file__).with_name("a_whole_match.txt")


@simulated
async def test_a_whole_match_in_a_private_chat_between_two_people_reads_as_the_transcript():
    async with club() as here:
        table = await between_two(here, "5c Qs Ad 10c | 4s 6d 7h 3c | 6s | 2h 4d 5d 8c")
        anna, ben = table.users
        scribe = Scribe(table, "their chat")
        scribe.lines.append(f"Anna types @{here.tg.bot.username} in her chat with Ben, and sends its result")
        scribe.show("their chat", table.last, "posted")

        async def taps(user, *labels):
            for label in labels:
                await scribe.taps((user, label))

        async def wait(seconds):
            scribe.lines.append(f"\n{seconds} s pass")
            await asyncio.sleep(seconds)

        await taps(anna, "➕ Join")
        await taps(ben, "➕ Join", "⚙️ Settings")
        await taps(anna, "⚙️ Settings")
        await taps(anna, "🔢 Deals: 3", "2", "Done", "▶️ Deal")
        await scribe.taps((anna, "👀 Look"), (ben, "👀 Look"))
        await wait(25)
        await taps(anna, "🃏 Draw", "🦊2")
        await wait(5)
        await taps(ben, "🃏 Draw", "🗑 Discard", "🐼1")
        await taps(anna, "📣 Cambio!", "📣 Cambio!")
        await wait(5)
        await taps(ben, "🃏 Draw", "🐼3")
        here.stack("9c 2s Kh 8d | As 3d Jh 6c | 7s | 2c 5h")
        await wait(600)
        await taps(ben, "▶️ Deal")
        await wait(30)
        await scribe.taps((anna, "👀 Look"), (ben, "👀 Look"))
        await taps(ben, "🃏 Draw", "🐼3", "📣 Cambio!", "📣 Cambio!")
        await wait(3)
        await taps(anna, "🃏 Draw", "🦊1")
        await wait(20)
        await taps(ben, "🔁 Rematch")

    assert [message.inline_id for message in table.chat.messages] == [table.inline_id]
    written = "\n".join(scribe.lines) + "\n"
    if os.environ.get("UPDATE_TRANSCRIPT"):
        TRANSCRIPT.write_text(written, encoding="utf-8")
    assert written == TRANSCRIPT.read_text(encoding="utf-8")
