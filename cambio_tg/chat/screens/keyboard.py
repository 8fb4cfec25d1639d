"""A message with its keyboard, in the Bot API's own shape."""

from typing import NamedTuple

from cambio_tg.chat.buttons import BUTTONS, NAME_THE_RACE, Button, Verb
from cambio_tg.chat.links import Links
from cambio_tg.match.inputs import Seen
from cambio_tg.match.offers import Act
from cambio_tg.match.seat_view import SeatView
from cambio_tg.table_id import TableId
from cambio_tg.words import Words
from cambio_tg.words.labels import LABELS

Key = dict[str, str | dict[str, str | bool]]

# An app shows three lines of a folded quote, so folding anything shorter than this saves little.
_MOST_LINES, _MOST_CHARACTERS = 6, 240


class Screen(NamedTuple):
    """HTML text, and the rows of its inline keyboard."""

    text: str
    keyboard: list[list[Key]] | None = None


def folded(screen: Screen) -> Screen:
    """Fold all but the first paragraph, so that a long reply does not push the board off the screen."""
    first, _, rest = screen.text.partition("\n\n")
    if len(rest) <= _MOST_CHARACTERS and len(rest.splitlines()) <= _MOST_LINES:
        return screen
    return Screen(f"{first}\n{expandable(rest)}", screen.keyboard)


def expandable(text: str) -> str:
    """A quote of which an app shows only the first lines, until it is tapped."""
    return f"<blockquote expandable>{text}</blockquote>"


def in_rows(keys: list[Key], width: int) -> list[list[Key]]:
    return [keys[start : start + width] for start in range(0, len(keys), width)]


def paragraphs(blocks: list[list[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


class Where(NamedTuple):
    table: TableId
    links: Links


class Keys(NamedTuple):
    """Makes the buttons of one message. `race` goes only into those that need it."""

    topic: int = 0
    seen: Seen = Seen("")
    race: str = ""

    @classmethod
    def of(cls, where: Where, view: SeatView, race: str = "") -> "Keys":
        return cls(where.table.topic, Seen(view.id, view.deal_number), race)

    def __call__(self, label: str, verb: Verb, arg: str = "", style: str | None = None) -> Key:
        seen = Seen(self.seen.match, self.seen.deal, self.race) if verb in NAME_THE_RACE else self.seen
        key: Key = {"text": label, "callback_data": Button(verb, self.topic, seen, arg).data}
        if style:
            key["style"] = style
        return key

    def act(self, w: Words, act: Act, style: str | None = None) -> Key:
        return self(w(LABELS[act]), BUTTONS[act], style=style)


def next_game_keys(w: Words, where: Where) -> list[list[Key]]:
    if where.table.private or not where.table.can_post:
        return []
    return [[Keys(where.table.topic)(w("🔔 Tell me of the next game"), Verb.TELL_ME)]]


def link(label: str, url: str) -> Key:
    return {"text": label, "url": url}


def page_key(label: str, url: str) -> Key:
    return {"text": label, "web_app": {"url": url}}


def page_keys(label: str, url: str | None) -> list[Key]:
    """Empty unless the page is on HTTPS, since Telegram would refuse the whole message."""
    return [page_key(label, url)] if url and url.startswith("https:") else []


def live_keys(label: str, where: Where) -> list[Key]:
    """In a private chat the button can open the page directly, without going through `/start`."""
    table, links = where.table, where.links
    page = links.page(table) if table.private and not links.has_main_web_app else None
    if keys := page_keys(label, page):
        return keys
    return [link(label, url)] if (url := links.live(table)) else []


def add_to_group_key(w: Words, links: Links) -> Key:
    return link(w("👥 Add me to a group"), f"https://t.me/{links.username}?startgroup=play")
