"""What only inline mode needs: the way to it, the lobby that it posts, the reminder by DM."""

from cambio_tg.chat.buttons import first_match
from cambio_tg.chat.links import Links
from cambio_tg.game import ITALIAN
from cambio_tg.match.ids import User
from cambio_tg.match.inputs import Seen
from cambio_tg.match.offers import Act
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words
from cambio_tg.words.marks import player
from cambio_tg.words.prompts import primer

from .keyboard import Key, Keys, Screen, Where, page_keys, paragraphs


def friend_keys(w: Words, links: Links) -> list[list[Key]]:
    picker: Key = {
        "text": w("👥 Play with a friend"),
        "switch_inline_query_chosen_chat": {"allow_user_chats": True, "allow_group_chats": True},
    }
    return [[picker]] if links.supports_inline_queries else []


def pick_a_friend(w: Words, links: Links) -> Screen:
    text = w(
        "Tap below, choose a chat, and send the game that I offer there. You both tap ➕ Join.\n\n"
        "Typing {bot} in any chat does the same.",
        bot=f"@{links.username}",
    )
    return Screen(text, friend_keys(w, links))


def posted_lobby(w: Words, language: str) -> Screen:
    """The lobby before anyone joins. Telegram may post it in many chats, so it shows nothing of a table."""
    blocks = [
        [f"<b>{w('🃏 Cambio · who is in?')}</b>"],
        primer(w, ITALIAN),
        [f"<b>{w('Tap ➕ Join to play.')}</b>"],
    ]
    join = Keys(seen=Seen(first_match(language))).act(w, Act.JOIN, "primary")
    return Screen(paragraphs(blocks), [[join]])


def reminder(w: Words, view: SeatView, where: Where, user: User) -> Screen:
    """No link leads to an inline message, so the other players' names must say which chat is meant."""
    others = ", ".join(player(w, seat) for seat in view.present if seat.user != user)
    text = w("⏰ It is your move, in the chat where you play Cambio with {who}.", who=others)
    keys = page_keys(w("🎴 Open the table"), where.links.page(where.table))
    return Screen(text, [keys] if keys else None)
