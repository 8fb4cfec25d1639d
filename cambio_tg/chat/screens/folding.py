"""Keeping a long reply from pushing the board off a phone's screen."""

from .keyboard import Screen

# An app shows three lines of a folded quote, so folding anything shorter than this saves little.
_MOST_LINES, _MOST_CHARACTERS = 6, 240


def folded(screen: Screen) -> Screen:
    """The first paragraph stays in view, and a tap opens the rest."""
    first, _, rest = screen.text.partition("\n\n")
    if len(rest) <= _MOST_CHARACTERS and len(rest.splitlines()) <= _MOST_LINES:
        return screen
    return Screen(f"{first}\n<blockquote expandable>{rest}</blockquote>", screen.keyboard)
