"""Random matches, and every frame of theirs to every seat and watcher: what it tells, and what it offers."""

import asyncio
import random
import re
from itertools import product
from types import SimpleNamespace

import msgspec
import pytest
from msgspec.structs import replace

from cambio_tg.chat.links import Links
from cambio_tg.game import DECK, Phase
from cambio_tg.live.answers import answer_frame
from cambio_tg.live.outgoing import Outgoing
from cambio_tg.match import inputs
from cambio_tg.match.actions import LOOK_LASTS
from cambio_tg.match.apply import apply
from cambio_tg.match.offers import offers
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Stage
from cambio_tg.table import Table
from cambio_tg.words import words
from tests.harness.live_club import live_club
from tests.harness.live_players import LivePlayer
from tests.harness.players import Style
from tests.harness.virtual_time import run

CARD = re.compile(r"\b(10|[2-9AJQK])([shdc]\b|[♠♥♦♣])|Joker")


RESTLESS = Style(pace=1, spread=0.9, laps=3, guesses=0.25, misses=0.2)


@pytest.fixture(scope="module", params=[("italian", 1), ("international", 2)])
def played(request):
    async def in_a_club(preset, seed):
        async with live_club(seed=seed) as here:
            return await restless_match(here, preset, seed)

    return run(in_a_club(*request.param))


async def restless_match(here, preset, seed):
    """Three people, a computer and a watcher. One keeps hiding their page or losing their socket."""
    here.tg.faults.latency, rng = 0.3, random.Random(seed)
    group = await here.group(3)
    await group.choose(f"preset-{preset}", "deals-1")
    await group.lobby()
    phones = await here.phones(group, [*group.users, group.onlooker])
    sent = {phone: [] for phone in phones}
    for phone in phones:
        phone.sent.subscribe(lambda frame, phone=phone: sent[phone].append((phone.now, frame)))
    commits = []
    for worker in here.workers:
        worker.service.listeners.append(
            lambda saved, _, now=worker.store.now: commits.extend((each.table, now()) for each in saved[-1:])
        )
    await phones[0].move("add_computer")
    players = [LivePlayer(phone, RESTLESS, seed=seed + n) for n, phone in enumerate(phones[:3])]
    playing = asyncio.gather(*(player.play(matches=1) for player in players))
    async with asyncio.timeout(1_200):
        while not playing.done():
            await asyncio.sleep(rng.uniform(2, 12))
            await rng.choice([phones[2].drop, lambda: phones[2].show(not phones[2].shown), phones[3].drop])()
    await playing
    people = [Person(user.id, user.name) for user in (*group.users, group.onlooker)]
    return SimpleNamespace(people=people, sent=sent, commits=commits)


def cards_in(value, path=""):
    if isinstance(value, dict):
        for name, each in value.items():
            yield from cards_in(each, f"{path}.{name}")
    elif isinstance(value, list):
        for each in value:
            yield from cards_in(each, path)
    elif isinstance(value, str) and CARD.search(value):
        yield path


def test_a_frame_names_a_card_only_where_and_while_the_rules_show_it(played):
    seen, sent = set(), played.sent
    for phone in sent:
        looked = [
            (at, move) for at, move in sent[phone] if move.get("act") in ("look", "pick", "draw", "take")
        ]
        for frame in (frame for frame in phone.frames if frame["type"] != "texts"):
            view = frame.get("view", {})
            deal = view.get("deal") or {}
            allowed = {
                ".view.deal.top": not deal.get("covered"),
                ".view.deal.about_top": not deal.get("covered"),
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


def copy_of(table):
    return msgspec.json.decode(msgspec.json.encode(table), type=Table)


def redrawn(table, user, rng):
    """The same table with other cards, and another race's token, wherever this person cannot know them."""
    table = copy_of(table)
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


def test_no_byte_of_a_frame_depends_on_a_card_that_its_reader_cannot_know(played):
    rng = random.Random(3)
    assert any(table.match.race and table.match.race.shown_at is None for table, _ in played.commits)
    for person in played.people:
        true, twin = (Outgoing(person, Links("bot"), None) for _ in range(2))
        for table, now in played.commits:
            frames = true.frames(table, now), twin.frames(redrawn(table, person.user, rng), now)
            assert msgspec.json.encode(frames[0]) == msgspec.json.encode(frames[1])


def test_a_move_is_offered_exactly_when_the_match_would_take_it(played):
    checked = set()
    for (table, now), person in product(played.commits, played.people):
        view = seat_view(table.match, person.user, now)
        waiting = view.covered or (view.draw_at or 0) > now or (table.match.race and table.match.race.claims)
        if view.stage is not Stage.DEAL or waiting or (view.me and view.me.asleep):
            continue
        may, seen = offers(view, person.user), inputs.Seen(view.id, view.deal_number, view.race)
        moves = {
            "draw": inputs.Draw(person, seen),
            "take": inputs.Take(person, seen),
            "discard": inputs.Discard(person, seen),
            "call": inputs.Call(person, seen, sure=True),
            "break": inputs.Break(person, seen),
        }
        for act, move in moves.items():
            answer, _ = apply(copy_of(table).match, move, now, random.Random(0))
            assert answer_frame(words("en"), "", answer, view)["ok"] == (act in may), (act, answer, view.deal)
            checked.add((act, act in may))
    assert len(checked) >= 2 * len(moves) - 1  # one preset never lets a discard be taken
