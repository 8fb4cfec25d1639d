"""The frames that a page sends. `page/protocol.js` describes both directions."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from cambio_tg.computer import Level
from cambio_tg.match.ids import MOST_BADGES
from cambio_tg.match.offers import ON_A_CARD, Act

# A slap without a reaction counts from its arrival.
_UNMEASURED = 2**40

_Id = Annotated[str, Meta(min_length=1, max_length=32)]
_Token = Annotated[str, Meta(max_length=32)]
_Badge = Annotated[int, Meta(ge=0, lt=MOST_BADGES)]
_Small = Annotated[int, Meta(ge=0, lt=1_000)]

NewGame = Literal["computers", "lesson"]


class _Frame(Struct, frozen=True, tag_field="type", tag=str.lower):
    pass


class Hello(_Frame, frozen=True):
    launch: str = ""
    start: str = ""
    since: int | None = None
    # A game to start in the private chat first, and that request's id.
    opens: tuple[NewGame, _Id] | None = None


class Pong(_Frame, frozen=True):
    n: int


class Here(_Frame, frozen=True):
    shown: bool


class React(_Frame, frozen=True):
    sign: str


class AskForWays(_Frame, frozen=True, tag="ways"):
    pass


class Move(_Frame, frozen=True):
    id: _Id
    act: Act
    match: _Token
    deal: _Small
    turn: Annotated[int, Meta(ge=0)] | None = None
    race: _Token = ""
    place: tuple[_Badge, _Small] | None = None
    reaction: Annotated[int, Meta(ge=0, le=_UNMEASURED)] = _UNMEASURED
    badge: _Badge | None = None
    level: Level | None = None
    choices: dict[_Token, _Token] = {}
    fingerprint: _Token = ""

    def __post_init__(self) -> None:
        if (
            (self.place is None and self.act in ON_A_CARD)
            or (self.badge is None and self.act in (Act.SET_LEVEL, Act.REMOVE_COMPUTER))
            or (self.level is None and self.act is Act.SET_LEVEL)
        ):
            raise ValueError("the move lacks a field")


class MalformedMove(Struct, frozen=True):
    """It still gets an answer, or the page would send it again for ever."""

    type: Literal["move"]
    id: _Id


Frame = Hello | Pong | Here | React | AskForWays | Move | MalformedMove

_DECODERS: tuple[msgspec.json.Decoder[Frame], ...] = (
    msgspec.json.Decoder(Hello | Pong | Here | React | AskForWays | Move),
    msgspec.json.Decoder(MalformedMove),
)


def read_frame(text: str) -> Frame | None:
    for decoder in _DECODERS:
        try:
            return decoder.decode(text)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            continue
    return None
