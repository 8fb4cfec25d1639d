"""Drawing every screen of a table, and showing that none holds a card that its reader may not know."""

import re
from collections import defaultdict
from itertools import cycle
from random import Random

import msgspec
from msgspec.structs import replace

from cambio_tg.chat.buttons import Verb
from cambio_tg.game import DECK, Phase
from cambio_tg.live.outgoing import Outgoing
from cambio_tg.match.changes import Dealt, Played
from cambio_tg.match.seats import Person
from cambio_tg.sandbox import formatting
from cambio_tg.table import Table
from cambio_tg.words import LANGUAGES, units
from tests.screens.tables import help_of, screen_of

_CARD = re.compile(r"(10|[2-9AJQK])([♠♥♦♣])")
_SUITS = dict(zip("♠♥♦♣", "shdc", strict=True))
_MOVES = (Verb.CARD, Verb.DRAW, Verb.LOOK, Verb.USE, Verb.DISCARD)
_NOBODY_THERE = 1


class Lookout:
    def __init__(self, world):
        self._world, self._rng, self._languages = world, Random(0), cycle(LANGUAGES)
        self._changed = {}
        self._known = defaultdict(set)  # by table, and by user or None for everyone
        world.committed.subscribe(lambda commit: self._follow(*commit))
        world.acted.subscribe(lambda _: self._draw_what_changed())
        world.answered.subscribe(self._check_answer)

    def _follow(self, table, changes):
        match, place = table.match, table.id.within or (table.id.private and table.id.chat)
        if changes:
            self._changed[table.id] = table
        if any(isinstance(change, Dealt) for change in changes):
            self._known = defaultdict(set, {key: v for key, v in self._known.items() if key[0] != place})
        events = (event for change in changes if isinstance(change, Played) for event in change.events)
        self._known[place, None] |= {event.card for event in events if hasattr(event, "card")}
        if deal := match.deal:
            self._known[place, None] |= set(DECK if match.lesson_step is not None else deal.pile)
            self._known[place, match.seat_at(deal.turn).user].add(deal.drawn)
            for badge, looks in match.looks.items():
                self._known[place, match.seat_with(badge).user] |= {look.card for look in looks}

    def _check_answer(self, tap):
        """The answer to a move names only cards that are public, or that this person drew or looked at."""
        message = tap.message
        place = message.inline_id or message.topic or (message.chat.kind == "private" and message.chat.id)
        if tap.data[1] in _MOVES:
            named = {rank + _SUITS[suit] for rank, suit in _CARD.findall(tap.answer.text)}
            assert named <= self._known[place, None] | self._known[place, tap.user.id], tap

    def _draw_what_changed(self):
        """In the next language. The chat and one reader get it again, with the hidden cards changed."""
        while self._changed:
            table, language = _copy(self._changed.popitem()[1]), next(self._languages)
            table.chat.language, now = language, self._world.now
            shared = screen_of(table, now=now)
            assert shared == screen_of(_redrawn(table, None, self._rng), now=now)
            formatting.parse(shared.text, "HTML", {})
            assert sum(map(len, shared.keyboard or [])) <= 100
            readers = [_NOBODY_THERE, *(seat.user for seat in table.match.seats if seat.user)]
            seen = {user: self._seen_by(table, user, now) for user in readers}
            user = self._rng.choice(readers)
            assert seen[user] == self._seen_by(_redrawn(table, user, self._rng), user, now)

    def _seen_by(self, table, user, now):
        frames = Outgoing(Person(user, "", table.chat.language), self._world.club.links, 0).frames(table, now)
        help = help_of(table, user).text if table.match.active else ""
        assert units(help) <= 200
        return help, msgspec.json.encode([frame for frame in frames if frame["type"] != "texts"])


def _copy(table):
    return msgspec.json.decode(msgspec.json.encode(table), type=Table)


def _redrawn(table, user, rng):
    table = replace(table, match=replace(table.match))
    match, deal = table.match, table.match.deal
    if deal is None or deal.phase is Phase.COUNTED or match.lesson_step is not None:
        return table

    def other(cards):
        return tuple(card and rng.choice(DECK) for card in cards)

    me = match.present_seat_of(user) if user else None
    match.looks = {
        badge: looks if me and badge == me.badge else [replace(each, card=rng.choice(DECK)) for each in looks]
        for badge, looks in match.looks.items()
    }
    match.recording = match.recording and replace(match.recording, cards="", lines="")
    holds = deal.must_swap or (me and match.position_of(me) == deal.turn)
    match.deal = replace(
        deal,
        hands=tuple(replace(hand, slots=other(hand.slots), behind=other(hand.behind)) for hand in deal.hands),
        stock=other(deal.stock),
        drawn=deal.drawn if holds else other([deal.drawn])[0],
    )
    return table
