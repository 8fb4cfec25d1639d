"""The benchmark's report: what each load cost, the figures against their targets, and what went wrong."""

from collections.abc import Iterator, Sequence

from .chat_targets import chat_rows
from .figures import Load, Results, percentile
from .live_targets import live_rows
from .verdicts import Row, ms


def rows(results: Results) -> list[Row]:
    """A row appears only if all that it compares was measured."""
    return [*chat_rows(results), *live_rows(results)]


def warnings(results: Results) -> Iterator[str]:
    for name, load in results.all_loads.items():
        if not load.kept_pace:
            yield f"{name}: the driver could not keep the pace. Use a quieter machine or a slower pace."
        if load.other_cpu > 0.25 * load.seconds:
            yield f"{name}: other programs used {load.other_cpu / load.seconds:.1f} cores meanwhile."
        yield from (f"{name}: {trouble}" for trouble in load.trouble)


def report(results: Results) -> str:
    heads = ["Load", "Seconds", "Taps/s", "Calls/tap", "Bot CPU/tap", "Redis CPU/tap", "Trips/tap"]
    heads += ["Answer p50", "Answer p99", "Driver busy", "Driver lag p99"]
    loads = [_details(name, load) for name, load in results.all_loads.items()]
    parts = [
        table([heads, *loads]) if loads else "",
        table([("Figure", "Measured", "Target", "Result"), *rows(results)]),
        "\n".join(f"Warning, {warning}" for warning in warnings(results)),
    ]
    return "\n\n".join(filter(None, parts))


def table(lines: Sequence[Sequence[str]]) -> str:
    """In Markdown, aligned so that it reads well in a terminal too."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def _details(name: str, load: Load) -> tuple[str, ...]:
    return (
        name,
        f"{load.seconds:.0f}",
        f"{load.rate:.1f}",
        f"{load.per_tap(load.calls):.2f}",
        *(ms(load.per_tap(load.cpu.get(kind, 0)), 2) for kind in ("bot", "redis")),
        f"{load.per_tap(load.round_trips):.2f}",
        *(ms(percentile(load.answers, rank)) for rank in (50, 99)),
        f"{load.driver_cpu / load.seconds:.0%}",
        ms(percentile(load.lags, 99)),
    )
