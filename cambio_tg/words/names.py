"""Making any name safe to show: short, on one line, and never like one of the board's marks."""

import re
import unicodedata
from functools import lru_cache

from .direction import isolated
from .marks import BADGES

NAME_LENGTH = 20
TITLE_LENGTH = 40
_MOST_ACCENTS = 3
_MARKS = set(BADGES + "👉🔒💤🤖🚪👀🏁🏆✅🐢❌📣🎁⏰⏳⏸🎓🃏↳♠♥♦♣♤♡♢♧·•∙⋅・‧●=")
_UNFIT = re.compile(
    # Letters and symbols that draw nothing, and code points that are reserved for more of them.
    "[\u115f\u1160\u3164\uffa0\u2800\u034f\u17b4\u17b5\ufffc\U0001d159\U00013441\U00013442"
    "\u2065\ufff0-\ufff8\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
    # Single characters as wide as a whole word or line. Cuneiform is full of them.
    "\ufdfd\u2e3a\u2e3b\ua9c5\U00012000-\U0001254f]"
)
_JOINERS = "\u200c\u200d"
# Telegram turns commands, mentions, tags and addresses into links even in plain text.
_UNLINK = str.maketrans({"/": "∕", "@": "＠", "#": "＃", "$": "＄", ":": " "})
_DOT_IN_WORD = re.compile(r"(?<=\S)\.(?=\w)")
_JOKER = re.compile(r"J(?=[^\w ]*o[^\w ]*k[^\w ]*e[^\w ]*r)")


@lru_cache(maxsize=4_096)
def tidy(text: str, length: int = NAME_LENGTH) -> str:
    """The empty string if nothing visible is left."""
    kept: list[str] = []
    accents = 0
    for char in unicodedata.normalize("NFC", text[: length * 20]).translate(_UNLINK):
        kind = unicodedata.category(char)
        if char.isspace() or _UNFIT.match(char) or unicodedata.normalize("NFKC", char) in _MARKS:
            kept.append(" ")
        elif kind[0] == "M" or char in _JOINERS:
            # A vowel sign with a width of its own cannot pile up over the next line.
            accents += kind != "Mc"
            if kept and kept[-1] != " " and accents <= _MOST_ACCENTS:
                kept.append(char)
        elif kind not in ("Cc", "Cf", "Cs", "Co"):
            accents = 0
            kept.append(char)
    name = _JOKER.sub("j", _DOT_IN_WORD.sub("․", " ".join("".join(kept).split())))
    if len(name) > length:
        name = name[: length - 1].rstrip(" " + _JOINERS) + "…"
    # Right-to-left letters would otherwise drag the rest of the line along.
    if any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in name):
        return isolated(name)
    return name
