"""A message with its keyboard, in the Bot API's own shape."""

from typing import NamedTuple

from cambio_tg.chat.buttons import Button, Verb
from cambio_tg.match.inputs import Seen
from cambio_tg.match.seat_view import SeatView

Key = dict[str, str | dict[str, str]]


class Screen(NamedTuple):
    """HTML text, and the rows of its inline keyboard."""

    text: str
    keyboard: list[list[Key]] | None = None


class Keys(NamedTuple):
    """Makes the buttons of one message."""

    topic: int = 0
    seen: Seen = Seen("")

    @classmethod
    def of(cls, topic: int, view: SeatView) -> "Keys":
        return cls(topic, Seen(view.id, view.deal_number, view.race))

    def __call__(self, label: str, verb: Verb, arg: str = "", style: str | None = None) -> Key:
        key: Key = {"text": label, "callback_data": Button(verb, self.topic, self.seen, arg).data}
        if style:
            key["style"] = style
        return key


def link(label: str, url: str) -> Key:
    return {"text": label, "url": url}


def add_to_group_url(bot: str) -> str:
    return f"https://t.me/{bot}?startgroup=play"
