"""The answers that only a chat gives."""

from enum import StrEnum


class ChatCode(StrEnum):
    """The values are stored, and none may equal a value of the match's `Code`."""

    SEE_BELOW = "below"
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
    CONFIRM_STOP = "stop?"
    FAILED = "failed"
    PAUSED = "error_pause"
    PAUSED_BEHIND_ANOTHER = "error_pause_behind"
    PLAYS_ON = "error_over"


class CommandCode(StrEnum):
    """The answers to commands, and to the buttons that belong to no table. They are never stored."""

    GAME_IS_ON = "game_on"
    IN_THE_GAME = "in_the_game"
    JUST_ABOVE = "just_above"
    MATCH_OR_LESSON = "match_or_lesson"
    ADMINS_ONLY = "admins_only"
    ADMINS_OPEN = "admins_open"
    NEEDS_A_PERSON = "needs_a_person"
    GROUPS_ONLY = "groups_only"
    TOO_MANY_WAITING = "too_many_waiting"
    LOBBY_GONE = "lobby_gone"
    NOT_A_MEMBER = "not_a_member"
    SEATED_FROM_AFAR = "seated_from_afar"
    SEASON_CLOSED = "season_closed"
    SEASON_ALREADY_CLOSED = "season_already_closed"
    LEADER_CHANGED = "leader_changed"
    STRUCK = "struck"
    CHOICE_REFUSED = "choice_refused"  # the answer's text says why
    CHANGED_MEANWHILE = "changed_meanwhile"
    # On an inline message.
    OPENER_ONLY = "opener_only"
    OLD_GAME = "old_game"
    POST_ANOTHER = "post_another"
    TRYING_AGAIN = "trying_again"
    MENU_OPENED = "menu_opened"
    MENU_CLOSED = "menu_closed"
