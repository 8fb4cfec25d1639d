"""The match's answers in words: a toast for a glance, or a popup for what must be read."""

from cambio_tg.game import Reason, Rules, Slaps
from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.ids import Badge

from . import Words, later
from .marks import BADGES, card_mark, slot_mark
from .rulebook import LEVELS

# A toast shows for about a second, which is some 35 characters.
TOASTS: dict[str, str] = {
    Code.JOINED: later("You are {who}. Lowest total wins."),
    Code.JOINED_REMATCH: later("You are {who}, in the rematch."),
    Code.WELCOME_BACK: later("Welcome back, {who}!"),
    Code.ALREADY_SEATED: later("You are already in, as {who}."),
    Code.TABLE_FULL: later("The table is full."),
    Code.JOIN_FIRST: later("Tap ➕ Join to play."),
    Code.NOT_SEATED: later("You are not at this table."),
    Code.WAIT_FOR_NEXT_DEAL: later("You play from the next deal."),
    Code.WAIT_FOR_REMATCH: later("Last deal: you play in the rematch."),
    Code.WAS_REMOVED: later("You were removed from this match."),
    Code.LEFT: later("You left the table."),
    Code.NEED_TWO: later("It takes two. Add a computer?"),
    Code.DEALING: later("Dealing! Next, tap 👀 Look."),
    # Translators: {n} is a number of players, from 1 to 9.
    Code.READY: later("Ready. Waiting for {n} more."),
    Code.ALREADY_DEALT: later("That deal has already begun."),
    Code.COMPUTER_SEATED: later("A computer sat down as {who}."),
    # Translators: {level} is "easy", "medium" or "hard".
    Code.LEVEL_SET: later("{who} is now {level}."),
    Code.REMOVED: later("{who} was removed."),
    Code.ALREADY_GONE: later("That player has already gone."),
    Code.STOPPED: later("The table is stopped."),
    Code.LOBBY_OPENED: later("The lobby is open. You are {who}."),
    Code.OLD_DEAL: later("That is an earlier deal's board."),
    Code.OLD_PILE: later("The pile has changed since."),
    Code.LOBBY_FOLLOWS: later("See the message below."),
    Code.LOOK_FIRST: later("Tap 👀 Look first."),
    Code.WAIT_FOR_SLAPS: later("Slaps first. Draw in {n} s."),
    Code.WAIT_FOR_CHAT: later("Telegram's limit. Draw in {n} s."),
    Code.WAIT_FOR_BOARD: later("Waiting for Telegram's board."),
    # Translators: {who} is the emoji on the player's cards.
    Code.SWAP_OWN: later("Tap one of your own {who} cards."),
    Code.GIVE_OWN: later("Tap one of your own {who} cards."),
    Code.GIVE_FIRST: later("First tap a card of yours to give."),
    # Translators: Keep {who}{n} together. It is a slot, such as 🦊2.
    Code.SWAPPED: later("Swapped into {who}{n}. Remember it!"),
    Code.DISCARDED: later("Discarded. Know a match? Slap it!"),
    Code.CHOOSE_SECOND: later("Now tap the card to swap it with."),
    Code.POWER_DONE: later("Done. Your card goes on the pile."),
    Code.NO_TARGET: later("Nothing to use it on: discarded."),
    Code.NO_STOCK: later("No cards are left. Counting."),
    Code.GAVE: later("{who} has your card now."),
    Code.CALLED: later("Cambio! The last lap begins."),
    Code.CALL_WAITS: later("Your call counts after this slap."),
    Code.SKIPPED: later("Skipped ahead."),
    Code.NOTHING_TO_SKIP: later("There is no wait to skip."),
    Code.BREAK_OVER: later("The break is over."),
    Code.ON_BREAK: later("On a break. Tap ☕ End break."),
    Code.ONE_BREAK: later("You can call one break a deal."),
    Code.NOTHING_TO_PAUSE: later("No match is running."),
    Code.NOTHING_TO_SLAP: later("There is no discard to slap yet."),
    Code.WON: later("✅ Got it! That card is gone."),
    Code.BEATEN: later("🐢 Right, but {who} was quicker."),
    Code.TOO_SLOW: later("🐢 Too slow: slaps are closed."),
    Code.SLOW_OLD_RACE: later("🐢 Too slow: that board is old."),
    Reason.NO_SUCH_SEAT: later("You are not at this table."),
    Reason.NOT_STARTED: later("Play starts when all have looked."),
    Reason.ALREADY_STARTED: later("That deal has already begun."),
    Reason.TURNS_LEFT: later("That cannot be done now."),
    Reason.NO_TURNS_LEFT: later("No turns left. The count is next."),
    Reason.DEAL_OVER: later("This deal is over."),
    Reason.NOT_YOUR_TURN: later("It is {who}'s turn."),
    Reason.DRAW_FIRST: later("Tap 🃏 Draw first."),
    Reason.ALREADY_DRAWN: later("You hold a card. 👀 Look shows it."),
    Reason.USE_FIRST: later("Tap ✨ Use first."),
    Reason.POWER_IN_USE: later("Finish the power, or 🗑 Discard."),
    Reason.NO_POWER: later("No power. Swap it or 🗑 Discard."),
    Reason.MUST_SWAP: later("Tap a card of yours to swap it in."),
    Reason.CANNOT_TAKE: later("A slapped card cannot be taken."),
    Reason.NO_CARD_THERE: later("There is no card there."),
    Reason.PICK_OWN: later("Tap one of your own {who} cards."),
    Reason.PICK_OTHER: later("Pick another player's card."),
    Reason.ALREADY_PICKED: later("Picked. Now tap a different card."),
    Reason.CALLER_LOCKED: later("The caller's cards are locked."),
    Reason.SLAPS_CLOSED: later("🐢 Too slow: slaps are closed."),
    Reason.ALREADY_TRIED: later("You get one try per discard."),
    Reason.MAY_NOT_SLAP: later("You may not slap any more."),
    Reason.GIFT_OWED: later("{who} must give a card first."),
    Reason.NO_GIFT_OWED: later("That cannot be done now."),
    Reason.ALREADY_CALLED: later("Cambio has already been called."),
    Reason.PICK_SEEN: later("Pick a card that you looked at."),
    Reason.SLAP_OWN: later("You may slap only your own cards."),
    Reason.CALL_TOO_EARLY: later("Too early to call, by these rules."),
    Reason.CALL_ON_YOUR_TURN: later("Call on your turn, before drawing."),
    Reason.NOTHING_TO_SEE: later("No second look. Trust your memory!"),
}
POPUPS: dict[str, str] = {
    Code.JOINED_NEXT_DEAL: later("You are {who}, from the next deal. A missed deal costs its highest score."),
    Code.BREAK_BEGUN: later(
        "A break, for up to 15 minutes. It stops everything, once any slaps have had their time. "
        "Each player has one break in each deal."
    ),
    Code.ALL_ASLEEP: later("Everyone in this match is away. Tap 🃏 New game to start one of your own."),
    Code.PROPOSED: later("Noted. It happens once the other players agree. Still needed: {n}."),
    Code.ASK_AGAIN: later("The match has moved on since I asked. Send the command again."),
    Code.OVERTAKEN: later("The table had moved on when your move arrived, so it was not made."),
    Code.NOT_ALLOWED: later("You have no say in that at this table. Ask an admin."),
    Code.MATCH_OVER: later(
        "That game is over. Send {cambio} to start a new one, or to find the one that is on."
    ),
    Code.RESUMING: later(
        "The game was paused, since I could not post here. I am trying again. If no board appears, ask an "
        "admin to let me write."
    ),
    Code.OPENING_LOOK: later("Remember your cards! In 15 seconds they are hidden for good."),
    Code.LOOK: later("This is what you saw. Remember it!"),
    Code.HOLDING: later("Tap a card of yours to swap it in, or 🗑 Discard."),
    Code.TAKEN: later("Tap a card of yours to swap it in."),
    Code.CHOOSE_OWN: later("Tap one of your own cards to look at it."),
    Code.CHOOSE_OTHER: later("Tap another player's card to look at it."),
    Code.CHOOSE_ANY: later("Tap any card to look at it."),
    Code.CHOOSE_OWN_AND_OTHER: later("Tap a card of yours and another player's to swap them, or 🗑 Discard."),
    Code.CHOOSE_SEEN: later("Tap the two cards that you saw to swap them, or 🗑 Discard."),
    Code.CHOOSE_FIRST: later("Tap any two cards to swap them unseen, or 🗑 Discard to skip that."),
    Code.WON_GIVE: later("✅ Got it! Now tap one of your own cards to give it to {who}."),
}
_NO_SLAPS = later("Nobody slaps under these rules.")
_WITHOUT_SLAPS: dict[str, str] = {
    Code.DISCARDED: later("Discarded."),
    Code.NOTHING_TO_SLAP: _NO_SLAPS,
    Code.TOO_SLOW: _NO_SLAPS,
    Code.SLOW_OLD_RACE: _NO_SLAPS,
    Reason.SLAPS_CLOSED: _NO_SLAPS,
    Reason.MAY_NOT_SLAP: _NO_SLAPS,
}


def answer_text(w: Words, answer: Answer, rules: Rules | None = None, cambio: str = "") -> str:
    """`cambio` is the command as it should be typed in this chat."""
    code = answer.code
    if rules and code in (Code.WRONG, Code.WRONG_NO_PENALTY):
        return _wrong_slap(w, answer, rules)
    text = POPUPS.get(code) or TOASTS[code]
    if rules and rules.slaps is Slaps.NONE:
        text = _WITHOUT_SLAPS.get(code, text)
    number = answer.seconds or answer.awaited or answer.slot + 1
    level = w(LEVELS[answer.level]) if answer.level else ""
    return w(text, who=BADGES[answer.badge], n=number, level=level, cambio=cambio)


def sentence(w: Words, code: str, badge: int = 0) -> str:
    return answer_text(w, Answer(code, Badge(badge)))


def _wrong_slap(w: Words, answer: Answer, rules: Rules) -> str:
    if answer.public_card:
        slot, card = slot_mark(answer.badge, answer.slot), card_mark(w, answer.public_card)
        verdict = w("❌ No match: {slot} is {card}. Everyone sees it.", slot=slot, card=card)
    else:
        verdict = w("❌ No match.")
    if answer.code == Code.WRONG_NO_PENALTY:
        return verdict
    penalty = w.plural("You take {n} penalty card.", "You take {n} penalty cards.", rules.penalty_cards)
    return f"{verdict} {penalty}"
