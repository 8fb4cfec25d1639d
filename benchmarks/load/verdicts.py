"""A figure set against its target."""

from enum import StrEnum
from typing import NamedTuple

from .figures import Load, growth

KB, MB = 1_000, 1_000_000
FLAT_WITHIN = 2 * MB


class Verdict(StrEnum):
    MET = "met"
    MISSED = "NOT MET"
    REPORTED = "reported"
    TOO_SHORT = "too short to tell"
    UNSOUND = "unsound: see the warnings"


class Row(NamedTuple):
    figure: str
    measured: str
    target: str
    verdict: Verdict


def ms(seconds: float, digits: int = 1) -> str:
    return f"{seconds * 1_000:.{digits}f} ms"


def sound(*loads: Load) -> bool:
    return all(load.kept_pace and not load.trouble for load in loads)


def judge(met: bool, *loads: Load) -> Verdict:
    if not sound(*loads):
        return Verdict.UNSOUND
    return Verdict.MET if met else Verdict.MISSED


def reported(figure: str, measured: str) -> Row:
    return Row(figure, measured, "none", Verdict.REPORTED)


def worker_memory(tables: str, load: Load, most: int, least_minutes: float) -> Row:
    peak, grown = max(size for _, size in load.rss), growth(load.rss)
    too_short = peak < most and load.seconds < least_minutes * 60
    return Row(
        f"A worker's memory, {load.tables:,} {tables}, {load.seconds / 60:.0f} min",
        f"{peak / MB:.1f} MB, {grown / MB:+.1f} MB in the second half",
        f"< {most // MB} MB, < +{FLAT_WITHIN // MB} MB",
        Verdict.TOO_SHORT if too_short else judge(peak < most and grown < FLAT_WITHIN, load),
    )
