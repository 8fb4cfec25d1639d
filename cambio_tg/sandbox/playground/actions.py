"""What a tab can ask for."""

from typing import Literal

import msgspec

Pane = Literal["group", "dm", "pair"]


class _Action(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True):
    pass


class Add(_Action):
    pass


class Become(_Action):
    person: int


class Rename(_Action):
    name: str


class Speak(_Action):
    language: str


class Say(_Action):
    pane: Pane
    text: str


class Press(_Action):
    pane: Pane
    message: int
    data: str
    ticket: int  # Comes back with the answer.


class Follow(_Action):
    url: str
    pane: Pane = "group"
    dark: bool = False


class Launch(_Action):
    """A tap on a `web_app` button."""

    pane: Pane
    message: int
    label: str
    dark: bool = False


class Ask(_Action):
    """The person has typed the bot's name, and this after it."""

    pane: Pane
    query: str


class Choose(_Action):
    pane: Pane
    result: str


Action = Add | Become | Rename | Speak | Say | Press | Follow | Launch | Ask | Choose
decoder: msgspec.json.Decoder[Action] = msgspec.json.Decoder(Action)
