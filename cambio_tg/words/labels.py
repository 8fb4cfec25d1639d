"""The names of things on a screen: each button, the deal, and a table that has closed."""

from cambio_tg.match.offers import Act
from cambio_tg.match.state import Public, Stage

from . import Words, later

# An act that is made on a card, on the pile or on a computer's seat has no label here.
LABELS = {
    Act.JOIN: later("➕ Join"),
    Act.LEAVE: later("🚪 Leave"),
    Act.ADD_COMPUTER: later("🤖 Add computer"),
    # Translators: A verb.
    Act.DEAL: later("▶️ Deal"),
    Act.REMATCH: later("🔁 Rematch"),
    Act.NEW_TABLE: later("🃏 New game"),
    Act.PLAY_COMPUTERS: later("🤖 Play against computers"),
    Act.LOOK: later("👀 Look"),
    # Translators: Turns the cards that you are looking at face down again.
    Act.PUT_DOWN: later("🙈 Put down"),
    Act.DRAW: later("🃏 Draw"),
    # Translators: Uses the drawn card's power.
    Act.USE: later("✨ Use"),
    Act.DISCARD: later("🗑 Discard"),
    Act.CALL: later("📣 Cambio!"),
    # Translators: Says that you will not slap this discard.
    Act.PASS: later("✋ Pass"),
    # Translators: Skips a wait.
    Act.SKIP: later("⏭ Skip"),
    Act.WAKE: later("👋 I am back"),
    Act.BREAK: later("☕ Break"),
    Act.RESUME: later("☕ End break"),
    # Translators: Agrees to end the match with no record.
    Act.AGREE: later("🤝 Call it off"),
}
_CLOSED = {
    Stage.IDLE: later("🌙 This lobby closed after 30 quiet minutes."),
    Stage.STOPPED: later("🛑 This table was stopped."),
    Stage.DESERTED: later("🌙 Everyone has left, so this table is closed."),
    Stage.ABANDONED: later("🌙 This match was not played to its end."),
}


def deal_title(w: Words, match: Public) -> str:
    if match.lesson_step is not None:
        return w("🎓 The lesson")
    if match.house.target and match.deal_number < match.house.deals:
        # Translators: {target} is the score that ends the match.
        return w("Deal {number} · to {target}", number=match.deal_number, target=match.house.target)
    return w("Deal {number} of {deals}", number=match.deal_number, deals=match.house.deals)


def why_closed(w: Words, match: Public) -> str:
    """Empty for a table that is open, or whose match was played to its end."""
    if match.private and match.stage is Stage.DESERTED:
        return w("🌙 You left, so this table is closed.")
    return w(_CLOSED[match.stage]) if match.stage in _CLOSED else ""
