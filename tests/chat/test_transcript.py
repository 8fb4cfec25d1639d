"""A whole deal as its players see it. After a deliberate change, rewrite it with UPDATE_TRANSCRIPT=1."""

import asyncio
import os
from pathlib import Path
from textwrap import indent

from tests.harness.club import club
from tests.harness.virtual_time import simulated

TRANSCRIPT = Path(__file__).with_name("a_whole_deal.txt")


class Scribe:
    def __init__(self, group, place="the group"):
        self.group, self.lines = group, []
        group.chat.subscribe(lambda change: self.changed(place, change))
        for user in group.users:
            group.tg.private_chat(user).subscribe(
                lambda change, user=user: self.changed(f"{user.name}'s DM", change)
            )

    def changed(self, where, change):
        message = change.message
        if message.sender is not self.group.tg.bot and not message.inline_id:
            self.lines.append(f"{message.sender.name} writes {message.text}")
        elif change.kind == "deleted":
            self.lines.append(f"  In {where}, message {message.id} is deleted")
        else:
            self.show(where, message, change.kind)

    def show(self, where, message, how):
        rows = ["".join(f"[{button.label}]" for button in row) for row in message.keyboard]
        body = indent("\n".join([message.text, *rows]), "    | ", lambda _: True).replace("| \n", "|\n")
        self.lines.append(f"  In {where}, message {message.id} is {how}:\n{body}")

    async def taps(self, *taps):
        """The taps come at the same moment, in this order."""
        at = len(self.lines)
        made = [self.group.press(user, label) for user, label in taps]
        told = []
        for (user, label), tap in zip(taps, made, strict=True):
            answer = await tap.answered()
            text = " / ".join(filter(None, answer.text.splitlines()))
            told.append(f"\n{user.name} taps {label}\n  {'Popup' if answer.alert else 'Toast'}: {text}")
        self.lines[at:at] = told
        await asyncio.sleep(2)


@simulated
async def test_a_whole_deal_reads_as_the_transcript():
    async with club() as here:
        here.stack("5c Qs Ad 10c | 4s 6d 7h 3c | Kh 9d 2c Joker | 6s | 2h Jd 5d 8c 4h 6h")
        group = await here.group(3)
        await group.choose("deals-1")
        await asyncio.sleep(60)
        anna, ben, cili = group.users
        scribe = Scribe(group)

        async def taps(user, *labels):
            for label in labels:
                await scribe.taps((user, label))

        await group.say(anna, "/cambio")
        await taps(ben, "➕ Join")
        await taps(cili, "➕ Join", "▶️ Deal")
        await scribe.taps((anna, "👀 Look"), (ben, "👀 Look"), (cili, "👀 Look"))
        await asyncio.sleep(15)
        await taps(anna, "🃏 Draw", "🦊2")
        await taps(ben, "🃏 Draw", "❓ Help")
        await taps(ben, "🃏 Draw", "✨ Use", "🐼3", "🦊1", "🦊3", "🐼2")
        await asyncio.sleep(15)
        await taps(cili, "🃏 Draw", "🗑 Discard", "🐸2")
        await scribe.taps((ben, "🦊1"), (anna, "🦊1"))
        await taps(ben, "🐼3", "📣 Cambio!", "📣 Cambio!")
        await taps(anna, "🃏 Draw", "🐼1", "🦊4")
        await asyncio.sleep(5)
        await taps(cili, "🃏 Draw", "🐸2")
        await asyncio.sleep(20)

    written = "\n".join(scribe.lines) + "\n"
    if os.environ.get("UPDATE_TRANSCRIPT"):
        TRANSCRIPT.write_text(written, encoding="utf-8")
    assert written == TRANSCRIPT.read_text(encoding="utf-8")
