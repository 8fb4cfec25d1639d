"""Button data: `<version><verb>:<topic>:<match>:<deal>:<token>:<argument>`."""

import re
from enum import StrEnum

from msgspec import Struct

from cambio_tg.match.inputs import Seen
from cambio_tg.match.offers import Act

_DATA = re.compile(r"1([a-zA-Z]):(\d{0,10}):(\w{0,8}):(\d{0,3}):(\w{0,8}):([\w-]{0,28})", re.ASCII)


class Verb(StrEnum):
    """Old messages keep their buttons for ever, so a letter must never be given a new meaning."""

    JOIN = "j"
    LEAVE = "l"
    DEAL = "d"
    ADD_COMPUTER = "a"
    SET_LEVEL = "v"
    REMOVE = "o"
    STOP = "t"
    REMATCH = "m"
    DRAW = "r"
    USE = "u"
    DISCARD = "x"
    LOOK = "k"
    CALL = "c"
    HELP = "h"
    PILE = "p"
    CARD = "s"
    SKIP = "i"
    BREAK = "b"
    END_BREAK = "z"
    # These need no table.
    NEW_TABLE = "n"
    LESSON = "g"
    RULES = "y"
    SETTINGS = "w"
    CHOOSE = "e"
    FORGET = "f"
    DISMISS = "q"
    DONE = "D"
    TELL_ME = "T"
    ACCEPT = "A"
    BELL_OFF = "B"
    CLOSE_SEASON = "S"
    LIST_NAMES = "L"
    PICK_NAME = "P"
    STRIKE = "X"
    REVIEW = "R"


# The button of each act that the chat has one for. A card's button serves every act on a card.
BUTTONS = {
    Act.JOIN: Verb.JOIN,
    Act.LEAVE: Verb.LEAVE,
    Act.DEAL: Verb.DEAL,
    Act.ADD_COMPUTER: Verb.ADD_COMPUTER,
    Act.REMATCH: Verb.REMATCH,
    Act.NEW_TABLE: Verb.NEW_TABLE,
    Act.PLAY_COMPUTERS: Verb.NEW_TABLE,
    Act.LOOK: Verb.LOOK,
    Act.DRAW: Verb.DRAW,
    Act.TAKE: Verb.PILE,
    Act.USE: Verb.USE,
    Act.DISCARD: Verb.DISCARD,
    Act.CALL: Verb.CALL,
    Act.SKIP: Verb.SKIP,
    Act.BREAK: Verb.BREAK,
    Act.RESUME: Verb.END_BREAK,
}
# Only these carry the race's token, since Telegram drops a tap on a button whose data has changed.
NAME_THE_RACE = (Verb.CARD, Verb.PILE)
_VERBS = {verb.value: verb for verb in Verb}


class Button(Struct, frozen=True):
    """The data holds the topic, because Telegram does not say which topic an old message is in."""

    verb: Verb
    topic: int = 0
    seen: Seen = Seen("")
    arg: str = ""

    @property
    def data(self) -> str:
        seen = self.seen
        return f"1{self.verb}:{self.topic or ''}:{seen.match}:{seen.deal or ''}:{seen.race}:{self.arg}"


def first_match(language: str) -> str:
    """The id of the first match on an inline message, whose Join is posted before there is any table.

    The id is known in advance, so the button's data does not change when the first person joins. If it did,
    Telegram could drop the second person's tap.
    """
    # The data has room for an id of eight characters, none of them a hyphen.
    return "_" + language.replace("-", "_")[:7]


def read_button(data: str) -> Button | None:
    found = _DATA.fullmatch(data)
    if found is None or found[1] not in _VERBS:
        return None
    verb, topic, match, deal, race, arg = found.groups()
    return Button(_VERBS[verb], int(topic or 0), Seen(match, int(deal or 0), race), arg)
