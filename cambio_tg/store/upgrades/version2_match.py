"""The upgrade of a match from version 2."""

from typing import Any


def upgrade(kind: str, old: dict[str, Any]) -> dict[str, Any]:
    return old
