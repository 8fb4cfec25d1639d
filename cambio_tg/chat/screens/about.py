"""What the bot says about itself."""

from html import escape

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.links import FRIEND, Links
from cambio_tg.match.offers import Act
from cambio_tg.records.past import DAYS_KEPT, MOST_MATCHES
from cambio_tg.words import Words, later
from cambio_tg.words.direction import isolated, runs_from_the_right

from .inline import friend_keys, pick_a_friend
from .keyboard import Keys, Screen, Where, add_to_group_key, link, next_game_keys, page_key

COMMANDS = {
    "cambio": later("Start a game, or bring the board down"),
    "rules": later("The rules in force here"),
    "settings": later("House rules and language"),
    "stats": later("Ratings and records"),
    "history": later("The latest matches, with their reviews"),
    "break": later("Take a break, of up to 15 minutes"),
    "remove": later("Take a player off the table"),
    "stop": later("Stop the game"),
    "season": later("Close the season (admins)"),
    "strike": later("Take a name off the records (admins)"),
    "help": later("How this bot works"),
    "privacy": later("What is stored, and for how long"),
    "forget": later("Erase your name and records"),
}
SHORT_DESCRIPTION = later("Cambio, the memory card game, for your group chat. Remember, swap and slap!")
DESCRIPTION = later(
    "Cambio is a memory game for 2 to 10 players: four hidden cards each, and a race to slap a match on "
    "every discard. Add me to a group, or start here with a guided deal of two minutes."
)


def command(name: str, bot: str, *, private: bool) -> str:
    """In a group, only a command that names the bot is sure to reach it."""
    return f"/{name}" if private else f"/{name}@{bot}"


def welcome(w: Words, topic: int) -> Screen:
    text = w(
        "🃏 I deal Cambio, a quick memory game for 2 to 10 players.\n"
        "Keep your hidden cards low, and be the first to slap a matching card."
    )
    return Screen(text, [[Keys(topic).act(w, Act.NEW_TABLE, "primary")]])


def no_game(w: Words, where: Where) -> Screen:
    new_game = Keys(where.table.topic).act(w, Act.NEW_TABLE)
    return Screen(w("No game is on here."), [[new_game], *next_game_keys(w, where)])


def was_away(w: Words, topic: int) -> Screen:
    text = w("Sorry, I was away. If you still need a command that you sent meanwhile, send it again.")
    return Screen(text, [[Keys(topic).act(w, Act.NEW_TABLE)]])


def start(w: Words, links: Links, payload: str = "") -> Screen:
    if payload == FRIEND and links.supports_inline_queries:
        return pick_a_friend(w, links)
    text = w(
        "🃏 Cambio is a memory game: four hidden cards each, and the lowest total wins.\n\n"
        "New to it? I can teach you in two minutes."
    )
    key = Keys()
    return Screen(
        text,
        [
            [key(w("🎓 Teach me"), Verb.LESSON, style="primary")],
            [key.act(w, Act.PLAY_COMPUTERS)],
            *friend_keys(w, links),
            [add_to_group_key(w, links)],
        ],
    )


def cards_by_dm(w: Words) -> Screen:
    """It has no buttons, since they would open a game in the private chat's language, not the group's."""
    return Screen(w("💬 Done! Cards that you look at will show here too. Go back to your game to play."))


def help_page(w: Words, bot: str, topic: int, *, private: bool) -> Screen:
    intro = w(
        "One command opens a table, and all play is by buttons. On the board, ❓ Help says what you can do."
    )
    lines = [f"{command(name, bot, private=private)} · {w(text)}" for name, text in COMMANDS.items()]
    if not private:
        stats = command("stats", bot, private=False)
        lines += ["", w("To hear when a game next opens here, tap 🔔 under {stats}.", stats=stats)]
    key = Keys(topic)
    teach = (
        key(w("🎓 Teach me"), Verb.LESSON)
        if private
        else link(w("🎓 Teach me"), f"https://t.me/{bot}?start=learn")
    )
    return Screen(intro + "\n\n" + "\n".join(lines), [[key.act(w, Act.NEW_TABLE)], [teach]])


def privacy(w: Words, bot: str, contact: str = "", *, private: bool) -> Screen:
    paragraphs = [
        "<b>" + w("🔐 What I store") + "</b>",
        w(
            "A table: the chat's title and language, the players' Telegram ids and first names, and the "
            "game. It is deleted a week after its last use, or two if a match was left unfinished."
        ),
        w(
            "A chat: its title and settings, until a year without play. Each player's name, results, rating "
            "and titles, for at most a year after their last match there. The ids of those who asked to be "
            "told of the next game, until they turn that off, leave the group, or go untold for a year."
        ),
        w(
            "A chat where someone sends a game by typing my name: the same, under a number that does not "
            "tell me which chat it is. I see nothing else of it, and keep nothing of what is typed."
        ),
        w(
            "A chat's latest {matches} matches, with the players' ids and first names and every move, for "
            "{days} days. Whoever played in one, or may watch its table, can review it.",
            matches=MOST_MATCHES,
            days=DAYS_KEPT,
        ),
        w(
            "You: your id, whether my DMs reach you, and where you have played, until a year without play. "
            "From that list, /stats in our private chat gathers your results, also by level of computer."
        ),
        w(
            "I store no chat messages. {forget} erases all that I hold about you, everywhere. It cannot "
            "reach messages that I have already posted, or backups made by whoever runs me.",
            forget=command("forget", bot, private=private),
        ),
    ]
    if contact:
        contact = isolated(contact) if w.from_the_right or runs_from_the_right(contact) else contact
        paragraphs.append(w("Whoever runs me can be reached at {contact}", contact=escape(contact)))
    return Screen("\n\n".join(paragraphs))


def way_in(w: Words, page_url: str) -> Screen:
    """The DM that opens the live table, for a bot whose links cannot open it directly."""
    text = w("Here is your table, with real cards. The chat's buttons keep working too.")
    return Screen(text, [[page_key(w("🎴 Open the table"), page_url)]])
