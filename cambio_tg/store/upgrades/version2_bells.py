"""Version 2 told each person of one game only. Those who asked then are still told once."""

from typing import Any


def upgrade(kind: str, old: dict[str, Any]) -> dict[str, Any]:
    if kind == "chat":
        opened_at = old.pop("opened_at", 0)
        old["bells"] = {
            user: {"asked_at": at, "due": at < opened_at, "once": True}
            for user, at in old.pop("waiting", {}).items()
        }
    return old
