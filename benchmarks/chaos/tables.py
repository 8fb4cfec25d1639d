"""The kinds of table in a chaos run, and what cannot be checked at each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import cycle, islice
from random import Random
from typing import Any

from cambio_tg.sandbox import Chat, Telegram
from tests.harness.house_rules import HouseRules, random_house
from tests.harness.mixed import Company, MixedParty
from tests.harness.players import Style


class Kind(StrEnum):
    CHAT = "chat players"
    TOPIC = "two topics of a forum"
    HOUSE = "random house rules"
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
    "The 10 s for a tap that lies in a frozen worker, which waits for the thaw.",
)


class _InTopic(MixedParty):
    def __init__(self, tg: Telegram, *arguments: Any, seed: int, forum: Chat | None) -> None:
        self._forum = forum
        super().__init__(tg, *arguments, seed=seed)
        self.topic = tg.add_topic(self.chat)

    def make_chat(self, title: str) -> Chat:
        for user in self.members if self._forum else ():
            self.tg.join(user, self._forum)
        return self._forum or self.tg.add_group(title, self.members, admins=self.members[:1], forum=True)


def seat(
    tg: Telegram, kinds: Sequence[Kind], tables: int, laps: float, seed: int, connect: Callable[..., Any]
) -> list[tuple[Kind, MixedParty]]:
    rng, seated, forum = Random(seed), list[tuple[Kind, MixedParty]](), None
    for number, kind in enumerate(islice(cycle(kinds), tables)):
        style = Style(pace=1, laps=laps, guesses=0.1, gossip=number % 3 > 0)
        size, own_seed = rng.choice((2, 2, 3, 3, 4, 6)), seed * 1_000 + number
        company = _company(kind, size, rng)
        if kind is Kind.TOPIC:
            party = _InTopic(tg, company, style, connect, seed=own_seed, forum=forum)
            forum = None if forum else party.chat
        else:
            party = MixedParty(tg, company, style, connect, seed=own_seed)
        seated.append((kind, party))
    return seated


def _company(kind: Kind, size: int, rng: Random) -> Company:
    if kind in (Kind.CHAT, Kind.TOPIC):
        return Company(size if kind is Kind.CHAT else min(size, 3))
    company = Company(size := min(size, 4))
    if kind is Kind.HOUSE or rng.random() < 1 / 2:
        company = replace(company, house=HouseRules(random_house(rng, slap_seconds=rng.choice((3, 5)))))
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
