"""Redraw every card that a player cannot know, and every byte that they or the group get is the same."""

import asyncio
import json
import random
import re

import pytest

from cambio_tg.game import DECK
from cambio_tg.sandbox import Limits
from cambio_tg.words import words
from cambio_tg.words.marks import card_mark
from tests.harness.club import club
from tests.harness.inline import between_two
from tests.harness.virtual_time import run

LABELS = (
    ["🃏 Draw"] * 4 + ["✨ Use"] * 3 + ["🗑 Discard", "👀 Look", "❓ Help", "card", "card", "card", "card"]
)


async def play(deck, seed, taps, preset, inline):
    """Random taps by two people at a table with one deck. Returns all that Anna and the group were sent."""
    async with club(1, seed=seed, limits=Limits.lifted()) as here:
        group = await (between_two(here) if inline else here.group(2))
        if inline:
            await group.lobby()  # its settings are on the lobby's message
        await group.choose("slap_seconds-3", *preset)
        here.deck.stack = deck
        await group.start()
        anna, choose, asked = group.users[0], random.Random(seed), set()
        for _ in range(taps):
            if group.counts:
                break
            user, label = choose.choice([group.mover, group.mover, *group.users]), choose.choice(LABELS)
            if label == "card":
                label = choose.choice([each for each in group.board.labels if re.fullmatch(r".\d+", each)])
            tap = group.press(user, label)
            asked |= {tap.id} if user is anna else set()
            await asyncio.sleep(2)
            if user is not anna and tap.answer and "No power" in tap.answer.text:
                # With another card this tap would have used a power, so he lets everyone see this one.
                await group.tap(user, "🗑 Discard")
        # What Ben holds is still to be played, and what he may do with it depends on it.
        if not group.counts:
            await group.tap(group.users[1], "🗑 Discard", wait=20)
        mine = (
            call
            for call in here.tg.calls
            if call.params.get("chat_id") in (anna.id, group.chat.id)
            or "inline_message_id" in call.params
            or call.params.get("callback_query_id") in asked
        )
        return [(call.time, call.method, json.dumps(call.params, ensure_ascii=False)) for call in mine]


@pytest.mark.parametrize(
    ("seed", "inline"), [*((seed, False) for seed in range(8)), (2, True), (3, True), (5, True)]
)
def test_nothing_sent_depends_on_a_card_that_the_player_cannot_know(seed, inline):
    shuffle, preset = random.Random(seed), ("preset-international",) * (seed % 2)
    deck = shuffle.sample(DECK, len(DECK))
    first = run(play(deck, seed, 15 + 10 * seed, preset, inline))

    told = "".join(params for _, _, params in first)
    assert "Pile:" in told
    hidden = [index for index, card in enumerate(deck) if card_mark(words("en"), card) not in told]
    assert sum(index < 8 for index in hidden) >= 1, "some cards in the hands must still be hidden"
    redrawn = list(deck)
    for index, source in zip(hidden, hidden[7:] + hidden[:7], strict=True):
        redrawn[index] = deck[source]
    assert run(play(redrawn, seed, 15 + 10 * seed, preset, inline)) == first
