"""The page's texts, by the keys that its scripts use.

The page fills the gaps itself and knows no plurals, so no text has a word that depends on a number. `{who}`
is a seat's emoji and name, and `{slot}` is like `🦊2`.
"""

from string import Formatter

from cambio_tg.words import Words, later

_BUTTONS = {
    "join": later("➕ Join"),
    "leave": later("🚪 Leave"),
    "deal": later("▶️ Deal"),
    "add_computer": later("🤖 Add computer"),
    "set_level": later("{who} Make {level}"),
    "remove_computer": later("{who} Remove"),
    "invite": later("👥 Play with a friend"),
    "look": later("👀 Look"),
    "put_down": later("🙈 Put down"),
    "draw": later("🃏 Draw"),
    "use": later("✨ Use"),
    "discard": later("🗑 Discard"),
    "call": later("📣 Cambio!"),
    "pass": later("✋ Pass"),
    "skip": later("⏩ Skip"),
    "wake": later("👋 I am back"),
    "break": later("☕ Break"),
    "resume": later("▶️ Play on"),
    "rematch": later("🔁 Rematch"),
    "new_table": later("🃏 New game"),
    "play_computers": later("🤖 Play against computers"),
    "help": later("❓ Help"),
    "cancel": later("Not now"),
    "close": later("Close"),
    "sound": later("Sound"),
    "menu": later("Rules and more"),
}
_PROMPTS = {
    "lobby_join": later("Tap ➕ Join to play."),
    "lobby_alone": later("It takes two: wait for a friend, or tap 🤖 Add computer."),
    "lobby_ready": later("Tap ▶️ Deal when everyone is in."),
    "watching": later("You are watching."),
    "watching_join": later("You are watching. Tap ➕ Join to play from the next deal."),
    "from_next_deal": later("You play from the next deal."),
    "look_first": later("Tap 👀 Look to see your first two cards."),
    "remember": later("Remember them: there is no second look."),
    "others_look": later("Play starts when all have looked."),
    "turn": later("Your turn: tap 🃏 Draw."),
    "last_turn": later("Your last turn: tap 🃏 Draw."),
    "turn_or_take": later("Your turn: tap 🃏 Draw, or the pile to take its card."),
    "turn_soon": later("You draw in a moment."),
    "others_slap": later("You draw once the others have had time to slap."),
    "not_yet": later("Not yet: there is still time to slap."),
    "holding": later("Tap a card of yours to swap it in, or 🗑 Discard."),
    "holding_power": later("Tap a card of yours to swap it in, or ✨ Use it: {power}."),
    "must_swap": later("Tap a card of yours to swap it in."),
    "pick_own": later("Tap a card of yours to look at it."),
    "pick_other": later("Tap another player's card to look at it."),
    "pick_swap": later("Tap any two cards to make them change places."),
    "pick_second": later("Now tap the card that it changes places with."),
    "slap_by_points": later("Know a card worth the same? Tap it first!"),
    "slap_by_rank": later("Know a card of the same rank? Tap it first!"),
    "give_one": later("Tap a card of yours to give it to {who}."),
    "gift_awaited": later("{who} is choosing a card to give."),
    "board_awaited": later("Waiting for Telegram to show this in the chat too."),
    "board_paces": later("The next draw waits for the chat, which Telegram slows down."),
    "their_turn": later("It is {who}'s turn."),
    "their_last_turn": later("It is {who}'s last turn."),
    "their_turn_slap": later("You can slap until {who} draws."),
    "their_power": later("{who} is using a power."),
    "count_comes": later("Here comes the count."),
    "count_deal": later("Tap ▶️ Deal when you are ready."),
    "count_wait": later("The next deal starts when all are ready."),
    "over_rematch": later("One more?"),
    "ask_call": later("Call Cambio? Your cards lock, and the last lap begins."),
    "ask_priced_call": later("Call Cambio? Your cards lock. If anyone is lower, you add {n}."),
    "ask_leave": later("Leave the match? You cannot win it unless you come back."),
    "on_break": later("The table is on a break."),
    "break_by": later("{who} called a break."),
    "you_sleep": later("You were away, so your turns play themselves."),
    "paused": later("Paused, since everyone is away."),
    "stalled": later("Nothing has moved for a while. Play on, or tap 🃏 New game."),
}
# By the kind of event.
_STORY = {
    "drew": later("{who} drew a card"),
    "took": later("{who} took the top discard"),
    "reshuffled": later("The pile was shuffled into a new stock"),
    "swapped": later("{who} swapped the drawn card into {slot}"),
    "discarded": later("{who} discarded the drawn card"),
    "looked": later("{who} looked at {slot}"),
    "exchanged": later("{who} swapped {one} and {other}"),
    "slapped": later("{who} slapped {slot}"),
    "missed": later("{who} missed with {slot}"),
    "missed_and_took": later("{who} missed with {slot} and took a card"),
    "gave": later("{who} gave {slot}, which is now {gap}"),
    "moved_up": later("A waiting card moved up into {slot}"),
    "called": later("{who} called Cambio!"),
    "went_out": later("{who} has no cards left"),
    "joined": later("{who} joined, and plays from the next deal"),
    "left": later("{who} left the table"),
    "back": later("{who} is back"),
    "asleep": later("{who} ran out of time, and sleeps until they tap"),
    "race_won": later("{who} won the race"),
    "race_won_by": later("{who} won the race by {time}"),
    "cambio": later("Cambio!"),
}
_TABLE = {
    "connecting": later("Connecting…"),
    "last_lap": later("📣 Cambio! The last lap"),
    "deal_of": later("Deal {number} of {deals}"),
    "lesson": later("🎓 The lesson"),
    "someone": later("Someone"),
    "joker": later("Joker"),
    "seconds": later("{n} s"),
    "minutes": later("{n} min"),
    "hours": later("{n} h"),
    "vacant": later("A free seat"),
    "easy": later("easy"),
    "medium": later("medium"),
    "hard": later("hard"),
    "idle": later("🌙 This lobby closed after 30 quiet minutes."),
    "stopped": later("🛑 This table was stopped."),
    "deserted": later("🌙 Everyone has left, so this table is closed."),
}
_COUNT = {
    "the_count": later("The count"),
    "call_held": later("{who} called Cambio and was right"),
    "call_failed": later("{who} called Cambio but was not lowest"),
    "no_cards": later("no cards"),
    "total_label": later("total"),
    "rating": later("Rating"),
    "wins": later("🏆 {who} wins the match with {total}!"),
    "share_the_win": later("🏆 {who} share the win with {total}!"),
    "match_over": later("The match is over."),
}
_FOR_SCREEN_READERS = {
    "slot": later("{who}, card {n}: {card}"),
    "face_down": later("face down"),
    "gap": later("empty"),
    "pile": later("Pile: {card}"),
    "stock": later("Cards in the stock: {n}"),
    "in_hand": later("Drawn: {card}"),
    "behind": later("Penalty cards that wait behind the row"),
    "is_caller": later("called Cambio"),
    "has_left": later("has left"),
    "is_away": later("away"),
    "is_computer": later("computer"),
    "is_ready": later("ready"),
}
_HELP = {
    "how_to_play": later("How to play"),
    "primer_aim": later("You get four hidden cards. The lowest total wins."),
    "primer_turn": later("On your turn, draw a card: swap it in, use its power or discard it."),
    "primer_slap": later(
        "Know a card that matches a discard? Tap it first! When you think you are lowest, call Cambio."
    ),
    "help_slap_points": later("After any discard, anyone may tap a face-down card worth the same points."),
    "help_slap_rank": later("After any discard, anyone may tap a face-down card of the same rank."),
    "help_gift": later(
        "Slap your own card, and it is gone. Slap another player's, and you give them one of yours."
    ),
    "help_miss": later("A wrong slap shows the card to all, and costs you a penalty card."),
    "help_call": later("Think that you are lowest? Call Cambio. After a last lap, all cards are counted."),
    "points": later("Points"),
    "red_king": later("red {king}"),
    "black_king": later("black {king}"),
    "powers": later("Powers of a card that you have just drawn"),
    "power_own": later("look at a card of yours"),
    "power_other": later("look at another player's card"),
    "power_swap": later("swap any two cards"),
    "power_two": later("look, then swap"),
    "power_three": later("look twice, then swap"),
    "keys": later("Keys"),
    "key_own": later("Tap a card of yours"),
    "key_arrows": later("Choose any card, and tap it with Enter"),
}
TEXTS = _BUTTONS | _PROMPTS | _STORY | _TABLE | _COUNT | _FOR_SCREEN_READERS | _HELP


def page_texts(w: Words) -> dict[str, str]:
    """Every text in one language, with its gaps still open."""
    ranks = {
        "rank_A": w.within("ace", "A"),
        "rank_J": w.within("jack", "J"),
        "rank_Q": w.within("queen", "Q"),
        "rank_K": w.within("king", "K"),
    }
    return {key: w(text, **_open_gaps(text)) for key, text in TEXTS.items()} | ranks


def _open_gaps(text: str) -> dict[str, str]:
    return {name: f"{{{name}}}" for _, name, _, _ in Formatter().parse(text) if name}
