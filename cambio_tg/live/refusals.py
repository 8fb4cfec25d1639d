"""Why someone gets no view: one sentence each, with what to do about it."""

from cambio_tg.words import Words, later

FORGED = later("Telegram has not confirmed who you are, so open the table from its button in the chat.")
TOO_OLD = later("This page was opened over a day ago, so close it and open the table from the chat again.")
OUTDATED = later("The bot has been updated, so close this page and open the table again.")
NO_LINK = later("Where would you like to play?")
NO_TABLE = later("This link leads to no table, so use the button on the latest board, or start a new game.")
OUTSIDER = later("This table is only for the members of its group.")
JOIN_IN_CHAT = later("I cannot see who is in this chat, so tap ➕ Join in the chat and open the table again.")
BLOCKED = later("🚫 Whoever runs this bot has blocked you or this chat.")
ELSEWHERE = later("You have too many tables open, so this one has closed.")
CROWDED = later("The live table has no room just now, but the game goes on in the chat.")
PAUSED = later(
    "⚠️ An error of mine has paused this game. Nothing is lost and no clock runs. Look in the chat to go on."
)
FAILED = later("⚠️ I cannot show this table, because of an error of mine. Follow the game in the chat.")
# This one is part of the page itself, for when its scripts or its socket do not work.
STRANDED = later("The live table cannot open just now, but you can play in the chat.")

# What these say can change while the page is open, so the page keeps trying.
PASSING = (NO_LINK, NO_TABLE, OUTSIDER, JOIN_IN_CHAT, CROWDED, PAUSED)


class Refusal(Exception):
    """`text` is one of the sentences above, still to be translated."""

    def __init__(self, text: str) -> None:
        self.text = text

    def say(self, w: Words) -> str:
        return w(self.text)
