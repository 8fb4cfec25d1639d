"""What earlier releases stored, brought up to date one version at a time. Each step works on plain JSON."""

from collections.abc import Callable
from typing import Any

from . import version1, version2_bells, version2_lesson, version2_match, version2_rules

_Step = Callable[[str, Any], Any]

# UPGRADES[n] turns a body of version n into one of version n + 1, given the name of its kind.
UPGRADES: dict[int, tuple[_Step, ...]] = {
    1: (version1.upgrade,),
    2: (
        version2_rules.upgrade,
        version2_match.upgrade,
        version2_bells.upgrade,
        version2_lesson.upgrade,
    ),
}
