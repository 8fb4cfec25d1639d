"""The targets for the live table."""

from collections.abc import Iterator

from .figures import Load, Races, Results, percentile
from .verdicts import KB, MB, Row, judge, ms, reported, worker_memory

WRONG_WINNERS, ON_LINKS = 0.06, "mostly good links"
FRAMES_WITHIN = 0.05
LIVE_WORKER_BYTES, LIVE_MINUTES = 200 * MB, 5
CALLS_A_MINUTE, TURNS_A_MINUTE = 3, 12
PAGE_BYTES = 90 * KB


def live_rows(results: Results) -> Iterator[Row]:
    for workers, load in results.live.items():
        yield _frames(workers, load)
    if load := results.live.get(1):
        yield worker_memory("live tables", load, LIVE_WORKER_BYTES, LIVE_MINUTES)
    if results.live_pace:
        turns, calls = results.live_pace
        figure = "Bot API calls a minute, all live"
        yield Row(figure, f"{calls:.1f}", f"≤ {CALLS_A_MINUTE}", judge(calls <= CALLS_A_MINUTE))
        figure = "Turns a minute, four quick live players"
        yield Row(figure, f"{turns:.1f}", f"≥ {TURNS_A_MINUTE}", judge(turns >= TURNS_A_MINUTE))
    if page := results.page:
        measured = f"{sum(page) / KB:.1f} KB, of which {page.texts / KB:.1f} are texts"
        yield Row("The page, compressed", measured, f"< {PAGE_BYTES // KB} KB", judge(sum(page) < PAGE_BYTES))
    for links, races in results.races.items():
        yield from _races(links, races)


def _frames(workers: int, load: Load) -> Row:
    delay = percentile(load.answers, 99)
    return Row(
        f"A move's frames, {load.tables:,} live tables, workers: {workers}, p99",
        f"{ms(delay)}, of {len(load.answers):,}",
        f"< {ms(FRAMES_WITHIN, 0)}",
        judge(delay < FRAMES_WITHIN, load),
    )


def _races(links: str, races: Races) -> Iterator[Row]:
    figure, wrong = f"Wrong winner, both live, {links}", races.live.wrong
    if links == ON_LINKS:
        yield Row(figure, f"{wrong:.1%}", f"≤ {WRONG_WINNERS:.0%}", judge(wrong <= WRONG_WINNERS))
    else:
        yield reported(figure, f"{wrong:.1%}")
    yield reported(f"Wrong winner, both in the chat, {links}", f"{races.chat.wrong:.1%}")
    mixed = f"{races.mixed.wrong:.1%}; the live one wins {races.mixed.first_wins:.1%}"
    yield reported(f"Wrong winner, one of each, {links}", mixed)
    cheats = f"{races.lying.first_wins:.1%}; {races.stalling.first_wins:.1%} with late pings"
    yield reported(f"Wins of a page that claims 0 ms, {links}", cheats)
