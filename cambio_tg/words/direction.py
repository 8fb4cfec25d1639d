"""Text in a language that is written from the right, such as Persian.

Left to itself, an app would show `−1` as `1−`, the slot `🦊2` as `2🦊`, and a hand of cards in a jumble. So
every finished text passes through `directed` on its way to the chat or to the page.
"""

import re

# Unicode's invisible marks. What stands between an isolate's two marks is laid out alone, like one letter.
_ISOLATE, _ISOLATE_FROM_THE_LEFT, _END_ISOLATE, _FROM_THE_RIGHT = "\u2068", "\u2066", "\u2069", "\u200f"

# The Hebrew and Arabic scripts, and their neighbours.
_LETTER = re.compile("[\u0590-\u08ff]")
# An isolate whose end mark was cut off ends with its line.
_ISOLATED = "[\u2066-\u2068][^\u2069\n]*\u2069?"
# An isolate, a tag, an HTML entity, or a gap that the page fills.
_UNTOUCHED = rf"{_ISOLATED}|<[^>]*>|&#?\w+;|\{{\w+\}}"
# These ranges hold every seat's emoji.
_ANIMALS = "🐀-🐿🦀-🦮"
_WORD = "[A-Za-z0-9_]+[♠♥♦♣\ufe0f?]*"
# A card, a slot, a number, a date or a command.
_SIGN = rf"[{_ANIMALS}−+/@#]?{_WORD}(?:[-./@:]+{_WORD})*"
# Signs that belong together, such as `7♣️ K♥️ +10 = <b>16</b> (40)`.
_ROW = rf"{_SIGN}(?:(?: | = )(?:<b>)?{_SIGN}(?:</b>)?| \({_SIGN}\))*"
_PIECE = re.compile(f"{_UNTOUCHED}|({_ROW})")
_OPENING_TAGS = re.compile("(?:<[^>]*>)*")
_BEGINS_WELL = re.compile(f"[^\\w\u2066-\u2068]*[{_FROM_THE_RIGHT}\u0590-\u08ff]")


def isolated(name: str) -> str:
    """Wrap a name, so that its direction changes neither the line's nor that of the text beside it."""
    return name if _ISOLATE in name else _ISOLATE + name + _END_ISOLATE


def runs_from_the_right(text: str) -> bool:
    """Whether the text has right-to-left letters. Names do not count, since they are isolated."""
    return bool(_LETTER.search(text) and _LETTER.search(re.sub(_ISOLATED, "", text)))


def directed(text: str) -> str:
    """Each line runs from the right, and each row of signs in it from the left. Other text stays as it is."""
    return "\n".join(map(_line, text.split("\n"))) if runs_from_the_right(text) else text


def _line(line: str) -> str:
    own = re.sub(_UNTOUCHED, " ", line)
    in_english = not _LETTER.search(own) and re.search(r"\b[a-z]+\b", own)
    if in_english or not own.strip():
        return line
    # An app mirrors brackets, but not arrows.
    line = _PIECE.sub(_piece, line).replace(" → ", " ← ")
    # A line takes the direction of its first letter. A mark before a quote's tag would be a line of its own.
    start = len(_OPENING_TAGS.findall(line)[0])
    return line if _BEGINS_WELL.match(line, start) else line[:start] + _FROM_THE_RIGHT + line[start:]


def _piece(found: re.Match[str]) -> str:
    row = found[1]
    return _ISOLATE_FROM_THE_LEFT + row + _END_ISOLATE if row and not row.isdecimal() else found[0]
