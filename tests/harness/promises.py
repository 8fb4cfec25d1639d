"""What the chaos run holds the bot to."""

from enum import StrEnum


class Promise(StrEnum):
    MOVES = "No acknowledged move is lost or made twice"
    RACES = "Every race has one winner, in the chat the lowest update_id"
    COUNTS = "Every count agrees with the cards, and every result with the counts"
    REVIEWS = "Every review shows the deal as it was played"
    BOARDS = "Every board and live table ends up current"
    DMS = "No card stays in a DM"
    CLOCKS = "Nobody is timed out"
    RECOVERY = "Every table plays again within 10 s"
    LOGS = "No worker logs an error, but to say that Telegram or Redis fails"


class Breach(Exception):
    def __init__(self, promise: Promise, evidence: str) -> None:
        super().__init__(promise, evidence)
        self.promise, self.evidence = promise, evidence


def demand(holds: object, promise: Promise, evidence: str) -> None:
    if not holds:
        raise Breach(promise, evidence)
