"""The three numbers by which a player is known."""

from typing import NewType

User = NewType("User", int)  # a person, at every table
Badge = NewType("Badge", int)  # a seat, for a whole match: the number of its emoji
Position = NewType("Position", int)  # a hand, for one deal: the game's seat number

NOBODY = User(0)
MOST_BADGES = 16
