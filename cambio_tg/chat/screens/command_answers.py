"""The answers to commands, and to the buttons that belong to no table, in words."""

from html import escape

from cambio_tg.chat.codes import CommandCode
from cambio_tg.match.answers import Answer
from cambio_tg.words import Words, later
from cambio_tg.words.marks import BADGES

from .keyboard import Screen
from .popups import Popup, say

_TOASTS: dict[str, str] = {
    CommandCode.IN_THE_GAME: later("You are already in the game here."),
    CommandCode.MATCH_OR_LESSON: later("See the message below."),
    CommandCode.SEASON_CLOSED: later("The season is closed."),
    CommandCode.SEASON_ALREADY_CLOSED: later("That season is already closed."),
    CommandCode.STRUCK: later("That name is off the records."),
    CommandCode.OLD_GAME: later("That button is from an earlier game."),
    CommandCode.MENU_OPENED: later("Choose, then tap Done."),
    CommandCode.MENU_CLOSED: later("The settings are closed."),
}
_POPUPS: dict[str, str] = {
    CommandCode.GAME_IS_ON: later("A game is already on here. Its board has ➕ Join."),
    CommandCode.JUST_ABOVE: later("A game is on here. Tap the quoted message to go to it."),
    CommandCode.LEADER_CHANGED: later("The leader has changed since I asked. Read the question again."),
    CommandCode.ADMINS_ONLY: later("In this chat only admins can do that."),
    CommandCode.CHANGED_MEANWHILE: later(
        "Someone has just changed the settings, so your change was not made. Look at them, and try again."
    ),
    CommandCode.ADMINS_OPEN: later("In this chat only admins can open a game or a rematch."),
    CommandCode.NEEDS_A_PERSON: later("I cannot tell who you are. Send that under your own name."),
    CommandCode.GROUPS_ONLY: later("That is for groups."),
    CommandCode.TOO_MANY_WAITING: later("So many are waiting for the next game that I cannot tell one more."),
    CommandCode.LOBBY_GONE: later("That lobby has closed. Look in the group for what is on now."),
    CommandCode.NOT_A_MEMBER: later("You are no longer in that group."),
    CommandCode.SEATED_FROM_AFAR: later("You are in, as {who}. Go to the group to play."),
    CommandCode.OPENER_ONLY: later("Only {who}, who joined first, can do that."),
    CommandCode.POST_ANOTHER: later("I cannot find that table. Type {bot} here to send a new one."),
    CommandCode.TRYING_AGAIN: later(
        "The game was paused, since I could not change this message. I am trying again. If it stays as it "
        "is, type {bot} here to send a new one."
    ),
}


def say_beside_table(w: Words, answer: Answer, bot: str = "") -> Popup:
    if answer.code == CommandCode.CHOICE_REFUSED:
        return Popup(answer.text, alert=True)
    if text := _POPUPS.get(answer.code) or _TOASTS.get(answer.code):
        return Popup(w(text, who=BADGES[answer.badge], bot=f"@{bot}"), alert=answer.code in _POPUPS)
    return say(w, answer)


def as_message(w: Words, answer: Answer) -> Screen:
    return Screen(escape(say_beside_table(w, answer).text, quote=False))
