"""The kinds of table in a chaos run, and what cannot be checked at each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import cycle, islice
from random import Random
from typing import Any

from cambio_tg.sandbox import Chat, Telegram
from tests.harness.house_rules import HouseRules
from tests.harness.mixed import Company, MixedParty
from tests.harness.players import Party, Style


class Kind(StrEnum):
    CHAT = "chat players"
    TOPIC = "two topics of a forum"
    HOUSE = "house rules"
    COMPUTERS = "computers"
    WANDERER = "one who comes and goes"
    MIXED = "live and chat players"
    LIVE = "live players"


EVERY_KIND = (
    *(Kind.CHAT, Kind.MIXED, Kind.LIVE, Kind.COMPUTERS, Kind.WANDERER, Kind.HOUSE, Kind.TOPIC, Kind.TOPIC),
    *(Kind.CHAT, Kind.MIXED, Kind.LIVE, Kind.CHAT, Kind.MIXED, Kind.CHAT),
)
UNCHECKED = (
    "Between a live slap and any other, or a computer's and any other, who was quicker. There the referee "
    "requires one winner with a matching card, and the lowest update_id among the chat's slaps.",
    "That a move of a computer, or one played for someone who has left, is not lost, and how soon it comes. "
    "Nobody is told of it, so it is held only against the order of turns, the cards and the count.",
    "The chat's boards in mid-deal, at tables with a witness. The live views stand in, and the last board is "
    "checked.",
    "The 10 s for a tap that lies in a frozen worker, which waits for the thaw.",
)
_HOUSES = (
    ("preset-international", "slap_seconds-3"),
    ("slap_match-rank", "last_lap-dealer", "slap_seconds-3"),
    ("preset-international", "slap_match-points", "last_lap-dealer", "deals-2"),
    ("deals-5", "slap_seconds-3"),
)


class _InTopic(Party):
    def __init__(self, tg: Telegram, size: int, style: Style, seed: int, forum: Chat | None) -> None:
        self._forum = forum
        super().__init__(tg, size, style, seed=seed)
        self.topic = tg.add_topic(self.chat)

    def make_chat(self, title: str) -> Chat:
        users = [player.user for player in self.players]
        for user in users if self._forum else ():
            self.tg.join(user, self._forum)
        return self._forum or self.tg.add_group(title, users, admins=users[:1], forum=True)


def seat(
    tg: Telegram, kinds: Sequence[Kind], tables: int, laps: float, seed: int, connect: Callable[..., Any]
) -> list[tuple[Kind, Party]]:
    rng, seated, forum = Random(seed), list[tuple[Kind, Party]](), None
    for number, kind in enumerate(islice(cycle(kinds), tables)):
        style = Style(pace=1, laps=laps, guesses=0.1, gossip=number % 3 > 0)
        size, own_seed = rng.choice((2, 2, 3, 3, 4, 6)), seed * 1_000 + number
        if kind is Kind.CHAT:
            party = Party(tg, size, style, seed=own_seed)
        elif kind is Kind.TOPIC:
            party = _InTopic(tg, min(size, 3), style, own_seed, forum)
            forum = None if forum else party.chat
        else:
            party = MixedParty(tg, _company(kind, min(size, 4), rng), style, connect, seed=own_seed)
        seated.append((kind, party))
    return seated


def _company(kind: Kind, size: int, rng: Random) -> Company:
    house = HouseRules(rng.choice(_HOUSES) if kind is Kind.HOUSE or rng.random() < 1 / 3 else ())
    company = Company(size, house=house)
    match kind:
        case Kind.COMPUTERS:
            people = rng.choice((1, 2))
            return replace(company, people=people, computers=3 - people, live=rng.choice((0, 0, 1)))
        case Kind.WANDERER:
            return replace(company, people=max(size, 3), wanders=True)
        case Kind.MIXED:
            return replace(company, live=rng.randrange(1, size))
        case Kind.LIVE:
            return replace(company, live=size)
    return company
