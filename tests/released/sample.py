"""Writes a sample of what this version stores: `python -m tests.released.sample`.

Run it for each new version of the format, again until that is released, and never after.
"""

import asyncio
import json
from functools import partial
from pathlib import Path
from random import Random

import msgspec

from cambio_tg.chat.buttons import read_button
from cambio_tg.game import scores
from cambio_tg.match.recording import Recording
from cambio_tg.records.review import replay
from cambio_tg.records.stats import Stats
from cambio_tg.service.pausing import pause
from cambio_tg.store import backup
from cambio_tg.store.format import KINDS, TABLE, VERSION
from cambio_tg.table_id import TableId
from tests.harness.inline import between_two
from tests.harness.live_club import live_club
from tests.harness.virtual_time import run
from tests.live.scene import all_live, discard
from tests.released.fields import stored_fields

HERE = Path(__file__).parent


def facts(name, record):
    """What a record means, in terms that outlast any format."""
    if name.startswith("player"):
        return {"reachable": record.reachable, "tables": record.tables, "chats": record.chats}
    if name.startswith("history"):
        return record.matches
    if name.startswith("paused"):
        return [facts("table", TABLE.decode(each.stored.encode())) for each in record.tables]
    if name.startswith("past"):
        replayed = (replay(Recording.unpacked(deal.recording), record.house.rules) for deal in record.deals)
        return {
            "sheet": [[seat.user, seat.name, scores, total] for seat, scores, total in record.sheet()],
            "winners": record.winners,
            "replayed": [
                [len(steps), [each.total for each in scores(steps[-1].after)]] for steps in replayed
            ],
        }
    if name.startswith("table"):
        record = record.match
    house = record.house
    rules = [
        house.preset,
        house.rules.slap_match,
        house.rules.last_lap,
        house.deals,
        house.turn_seconds,
        house.slap_seconds,
    ]
    if name.startswith("chat"):
        results = [
            [
                user,
                each.name,
                each.matches,
                each.wins,
                each.tally.points,
                each.tally.slaps_won,
                each.tally.calls,
            ]
            for records in (record.stats, record.practice)
            for user, each in records.items()
        ]
        return {"rules": rules, "language": record.language, "results": results, "moved to": record.moved_to}
    deal = record.deal
    return {
        "rules": rules,
        "stage": record.stage,
        "seats": [
            [seat.user, seat.name, seat.level, seat.total, seat.left, seat.asleep] for seat in record.seats
        ],
        "cards": deal and [[hand.slots for hand in deal.hands], deal.stock, deal.pile, deal.drawn],
        "play": deal and [deal.phase, deal.turn, deal.caller, deal.giver, deal.steps],
    }


def verb_name(verb):
    """As the samples have it, whatever the code calls it now."""
    return {"LESSON": "GUIDE"}.get(verb.name, verb.name)


def meaning(data):
    button = read_button(data)
    seen = button.seen
    return [verb_name(button.verb), button.topic, seen.match, seen.deal, seen.race, button.arg]


def plain(value):
    return json.loads(msgspec.json.encode(value))


async def _after_a_match(here, group):
    """Leaves a champion, a rated season, somebody waiting, and the buttons that go with those."""
    (anna, ben), admin = group.users, group.admin
    # The rematch seats Ben, so it is the admin who gets an invitation.
    here.tg.say(admin, here.tg.private_chat(admin), "/start")
    await group.tap(admin, "🔔 Tell me of the next game", wait=60)
    await group.say(admin, "/season")
    await group.tap(admin, "🏆 Close the season", wait=4)
    await group.tap(anna, "🔁 Rematch", wait=4)
    await group.deal()
    await group.look()
    await group.finish_match()
    await group.tap(ben, "🔔 Tell me of the next game", wait=60)

    def fill_a_page(records):
        records.chat(group.chat.id).stats |= {n: Stats(f"Guest {n}", records.now, 1) for n in range(1, 13)}

    await here.workers[0].store.transact(group.chat.id, fill_a_page)
    await group.say(admin, "/strike")
    await group.tap(admin, "Ben", wait=4)


async def _an_evening(here):
    """Leaves a table in every stage and phase."""
    finished = await here.group(2, kind="group")
    await finished.choose("deals-1", "slap_seconds-3")
    await finished.start()
    await finished.finish_match()
    await _after_a_match(here, finished)
    here.tg.upgrade(finished.chat)

    asleep, stopped = await here.playing(count=2), await here.playing(count=2)
    for command in ("/remove", "/forget", "/stop"):
        await stopped.say(stopped.users[0], command)
    await stopped.tap(stopped.users[0], "🛑 Stop it")
    await asyncio.sleep(200)
    assert "💤" in asleep.board.text

    forum = await here.group(2, forum=True)
    lobby = forum.in_topic(here.tg.add_topic(forum.chat, id=42), forum.users)
    await lobby.choose("preset-international", "last_lap-dealer")
    await lobby.lobby()
    await lobby.tap(lobby.users[0], "🤖 Add computer", wait=3)
    await lobby.deal()
    await (await here.group(2, language="hu")).say(next(reversed(here.tg.users.values())), "/cambio")

    resting = await here.playing(count=2)
    await resting.say(resting.users[0], "/break")

    await (await between_two(here)).start()

    cabo = await here.group(2)
    await cabo.choose("preset-cabo", "slaps-own")
    await cabo.lobby()
    for label in "🤖 Add computer", "🐸 → hard":
        await cabo.tap(cabo.users[0], label, wait=3)
    await cabo.deal()
    await cabo.say(cabo.users[1], "/stop")

    failed = await here.playing(count=2)
    failing = partial(pause, id=TableId(failed.chat.id), error=LookupError(), rng=Random(1))
    await here.workers[0].store.transact(failed.chat.id, failing)

    _, phones = await all_live(here)
    pupil = await here.alone()
    await pupil.tap(pupil.users[0], "🎓 Teach me")
    counted, power, gift, race = await asyncio.gather(*(here.playing() for _ in range(4)))
    review = (await counted.finish_deal()).button("🔍 Review").url.rpartition("=")[2]
    here.tg.say(counted.users[0], here.tg.private_chat(counted.users[0]), f"/start {review}")
    await asyncio.gather(*(group.turn(group.users[0]) for group in (power, gift, race)))
    await power.tap(power.users[2], "🐸2")
    await power.twice(power.users[2], "📣 Cambio!")
    await power.draw(power.users[1])
    await power.tap(power.users[1], "✨ Use")
    await gift.tap(gift.users[1], "🦊1")
    await discard(phones[0])
    await phones[1].move("pass")
    await phones[2].move("slap", place=[2, 1])
    here.tg.faults.once("hang", "editMessageText", race.chat)
    await race.tap(race.users[2], "🐸2")
    race.press(race.users[1], "🐼1")
    await asyncio.sleep(0.1)


async def _write():
    async with live_club() as here:
        await _an_evening(here)
        saved = await backup.dump(here.workers[0].store)
        rows = (
            row
            for call in here.tg.calls
            for row in call.params.get("reply_markup", {}).get("inline_keyboard", ())
        )
        sent = [key["callback_data"] for row in rows for key in row if "callback_data" in key]
    distinct = {(data[1], data.split(":")[1], data.split(":")[-1]): data for data in sent}
    records = {
        each.name: KINDS[each.name.split(":")[0]].decode(each.stored.encode()) for each in saved.entries
    }
    folder = HERE / f"v{VERSION}"
    folder.mkdir(exist_ok=True)
    (folder / "backup.json").write_bytes(backup.encode(saved))
    (folder / "fields.txt").write_text("\n".join(stored_fields()) + "\n", encoding="utf-8")
    for file, content in (
        ("records.json", {name: facts(name, record) for name, record in records.items()}),
        ("buttons.json", {data: meaning(data) for data in distinct.values()}),
    ):
        lines = (
            f"{json.dumps(key)}: {json.dumps(plain(value), ensure_ascii=False)}"
            for key, value in content.items()
        )
        (folder / file).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    run(_write())
