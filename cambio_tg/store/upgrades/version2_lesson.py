"""The upgrade of a lesson from version 2, whose script had no discard by the pupil."""

from typing import Any

# The pupil's draw and discard are now steps 13 and 14, just before the call.
_FIRST_NEW_STEP, _NEW_STEPS = 13, 2


def upgrade(kind: str, old: dict[str, Any]) -> dict[str, Any]:
    """A lesson that has not come that far plays the new steps. Its last draw then reshuffles the pile."""
    match = old.get("match", {}) if kind == "table" else {}
    if (match.get("lesson_step") or 0) >= _FIRST_NEW_STEP:
        match["lesson_step"] += _NEW_STEPS
    return old
