"""Random matches, with every frame to every seat and watcher checked in two independent ways."""

import asyncio
import json
import random
import re

import msgspec
import pytest
from msgspec.structs import replace

from cambio_tg.game import DECK, Phase
from cambio_tg.live.outgoing import Outgoing
from cambio_tg.match.actions import LOOK_LASTS
from cambio_tg.match.state import Person
from cambio_tg.table import Table
from tests.harness.live_club import live_club
from tests.harness.live_players import LivePlayer
from tests.harness.players import Style
from tests.harness.virtual_time import simulated

CARD = re.compile(r"\b(10|[2-9AJQK])([shdc]\b|[♠♥♦♣])|Joker")
RESTLESS = Style(pace=1, spread=0.9, laps=2, guesses=0.25, misses=0.2)


async def play(here, preset, seed):
    """Three people, a computer and a watcher. One keeps hiding their page or losing their socket."""
    here.tg.faults.latency, rng = 0.3, random.Random(seed)
    group = await here.group(3)
    await group.choose(f"preset-{preset}", "deals-2")
    await group.lobby()
    phones = await here.phones(group, [*group.users, group.onlooker])
    sent = {phone: [] for phone in phones}
    for phone in phones:
        phone.sent.subscribe(lambda frame, phone=phone: sent[phone].append((phone.now, frame)))
    await phones[0].move("add_computer")
    players = [LivePlayer(phone, RESTLESS, seed=seed + n) for n, phone in enumerate(phones[:3])]
    playing = asyncio.gather(*(player.play(matches=1) for player in players))
    async with asyncio.timeout(1_200):
        while not playing.done():
            await asyncio.sleep(rng.uniform(2, 12))
            await rng.choice([phones[2].drop, lambda: phones[2].show(not phones[2].shown), phones[3].drop])()
    await playing
    return group, phones, sent


def cards_in(value, path=""):
    if isinstance(value, dict):
        for name, each in value.items():
            yield from cards_in(each, f"{path}.{name}")
    elif isinstance(value, list):
        for each in value:
            yield from cards_in(each, path)
    elif isinstance(value, str) and CARD.search(value):
        yield path


@pytest.mark.parametrize(("preset", "seed"), [("italian", 1), ("international", 2)])
@simulated
async def test_a_frame_names_a_card_only_where_and_while_the_rules_show_it(preset, seed):
    async with live_club(seed=seed) as here:
        _, phones, sent = await play(here, preset, seed)
    seen = set()
    for phone in phones:
        looked = [
            (at, move) for at, move in sent[phone] if move.get("act") in ("look", "pick", "draw", "take")
        ]
        for frame in (frame for frame in phone.frames if frame["type"] != "texts"):
            view = frame.get("view", {})
            deal = view.get("deal") or {}
            allowed = {
                ".view.deal.top": not deal.get("covered"),
                ".view.deal.drawn": view.get("me") is not None and deal.get("turn") == view["me"],
                ".view.count.hands.cards": view.get("stage") in ("count", "over"),
                ".view.looks.card": True,
                ".events.card": True,
            }
            for path in cards_in(frame):
                assert allowed.get(path), (path, frame)
                seen.add(path)
            for event in frame.get("events", ()):
                public = ("took", "slapped", "missed", *([] if deal.get("covered") else ["discarded"]))
                assert event["kind"] in public or not event.get("card"), frame
            for look in view.get("looks", ()):
                opening = look["place"] in ([view["me"], 0], [view["me"], 1])
                assert any(
                    -5 <= frame["now"] - at <= LOOK_LASTS + 5
                    and (list(move["place"]) == look["place"] if move["act"] == "pick" else opening)
                    for at, move in looked
                ), frame
    assert seen == allowed.keys()


def redrawn(table, user, rng):
    """The same table with other cards, and another race's token, wherever this person cannot know them."""
    table = msgspec.json.decode(msgspec.json.encode(table), type=Table)
    match, deal, me = table.match, table.match.deal, table.match.present_seat_of(user)

    def other(cards):
        return tuple(card and rng.choice(DECK) for card in cards)

    for badge, looks in match.looks.items():
        if me is None or badge != me.badge:
            looks[:] = [replace(look, card=rng.choice(DECK)) for look in looks]
    table.receipts = {user: table.receipts.get(user, [])}
    if deal is None or deal.phase is Phase.COUNTED:
        return table
    covered, holds = match.race and match.race.shown_at is None, me and match.position_of(me) == deal.turn
    match.deal = replace(
        deal,
        hands=tuple(replace(hand, slots=other(hand.slots), behind=other(hand.behind)) for hand in deal.hands),
        stock=other(deal.stock),
        pile=other(deal.pile) if covered else other(deal.pile[:-1]) + deal.pile[-1:],
        drawn=deal.drawn if holds else other([deal.drawn])[0],
    )
    if covered:
        match.race.token = "redrawn"
        match.log = [
            (
                version,
                replace(what, card=rng.choice(DECK))
                if version == match.race.version and hasattr(what, "card")
                else what,
            )
            for version, what in match.log
        ]
    return table


@simulated
async def test_no_byte_of_a_frame_depends_on_a_card_that_its_reader_cannot_know():
    commits, rng = [], random.Random(3)
    async with live_club(1, seed=3) as here:
        worker = here.workers[0]
        worker.service.listeners.append(
            lambda saved, _: commits.extend((each.table, worker.store.now()) for each in saved[-1:])
        )
        group, _, _ = await play(here, "italian", 3)
    commits = [(table, now) for table, now in commits if table.id.chat == group.chat.id]
    assert any(table.match.race and table.match.race.shown_at is None for table, _ in commits)
    for user in (*group.users, group.onlooker):
        true, twin = (Outgoing(Person(user.id, user.name), here.links, None) for _ in range(2))
        for table, now in commits:
            frames = true.frames(table, now), twin.frames(redrawn(table, user.id, rng), now)
            assert json.loads(msgspec.json.encode(frames[0])) == json.loads(msgspec.json.encode(frames[1]))
