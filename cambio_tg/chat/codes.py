"""The answers that only a chat gives."""

from enum import StrEnum


class ChatCode(StrEnum):
    """The values are stored, and none may equal a value of the match's `Code`."""

    SEE_BELOW = "below"
    TABLE_IN_USE = "in_use"
    EXPIRED = "expired"
    UNKNOWN_BUTTON = "unknown"
    BUSY = "bot_busy"
    TOO_MANY_TABLES = "player_cap"
    CHAT_FULL = "chat_cap"
    STORE_FULL = "store_full"
    MAINTENANCE = "maintenance"
    DISMISSED = "dismissed"
    NOT_YOURS = "not_yours"
    FORGOTTEN = "forgotten"
    HELP = "help"
    TOO_SOON = "too_soon"
    POWER_CUT = "power_cut"
    ONE_MOMENT = "moment"
