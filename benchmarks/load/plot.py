"""The benchmark's picture: one panel for each kind of figure that was measured."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .figures import Results, percentile
from .report import CARRIED_SHARE, CPU_SHARE, MB, WORKER_BYTES

_BOT, _SECOND, _BASELINE = "#2b6cb0", "#dd8a2e", "#8a8f98"
_RANKS = (50, 75, 90, 95, 98, 99, 99.5)


def plot(results: Results, path: Path) -> bool:
    """False if nothing was measured that makes a picture."""
    wanted = {_cpu: results.loads, _answers: results.small, _memory: results.large, _carried: results.carried}
    panels = [panel for panel, figures in wanted.items() if figures]
    if not panels:
        return False
    rows, columns = (len(panels) + 1) // 2, min(2, len(panels))
    figure = Figure(figsize=(5.5 * columns, 3.4 * rows), layout="constrained")
    for place, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.spines[["top", "right"]].set_visible(False)
        panel(axes, results)
        axes.legend(frameon=False, fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "cambio"}):
        figure.savefig(path, dpi=120)
    return True


def _cpu(axes: Axes, results: Results) -> None:
    loads = results.loads
    own = [load.per_tap(load.cpu["bot"]) * 1_000 for load in loads.values()]
    redis = [load.per_tap(load.cpu.get("redis", 0)) * 1_000 for load in loads.values()]
    axes.barh(list(loads), own, color=[_BASELINE if name == "baseline" else _BOT for name in loads])
    bars = axes.barh(list(loads), redis, left=own, color=_SECOND, label="of which Redis")
    axes.bar_label(bars, [f"{load.cpu_per_tap * 1_000:.2f}" for load in loads.values()], padding=3)
    if results.baseline:
        target = CPU_SHARE * results.baseline.cpu_per_tap * 1_000
        axes.axvline(target, color="black", linestyle=":", label="target")
    axes.invert_yaxis()
    axes.set(title="CPU per tap", xlabel="ms", xlim=(0, 1.15 * axes.get_xlim()[1]))


def _answers(axes: Axes, results: Results) -> None:
    assert results.small is not None
    for label, waits, color in (
        ("the baseline's answer", results.baseline.answers if results.baseline else [], _BASELINE),
        ("a tap's answer", results.small.answers, _BOT),
        ("a verdict, after its grace", results.small.verdicts, _SECOND),
    ):
        if waits:
            values = [percentile(waits, rank) * 1_000 for rank in _RANKS]
            axes.plot([f"p{rank}" for rank in _RANKS], values, "o-", color=color, label=label)
    axes.set(title=f"Waits at {results.small.tables:,} tables", ylabel="ms", ylim=(0, None))


def _memory(axes: Axes, results: Results) -> None:
    load = results.large
    assert load is not None
    axes.plot(
        [at / 60 for at, _ in load.rss], [size / MB for _, size in load.rss], color=_BOT, label="resident"
    )
    axes.axhline(WORKER_BYTES / MB, color="black", linestyle=":", label="target")
    axes.set(title=f"A worker's memory at {load.tables:,} tables", xlabel="minutes", ylabel="MB")
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])


def _carried(axes: Axes, results: Results) -> None:
    assert results.carried is not None
    trials = results.carried
    limits = "30 calls/s in all", "30 calls/s in all", "edits unlimited"
    names = [f"{trial.tables} tables,\n{limit}" for trial, limit in zip(trials, limits, strict=True)]
    boards, dms = [trial.boards * 100 for trial in trials], [trial.dms * 100 for trial in trials]
    axes.bar(names, boards, -0.3, align="edge", color=_BOT, label="discards on the board")
    axes.bar(names, dms, 0.3, align="edge", color=_SECOND, label="looks in a DM")
    axes.axhline(CARRIED_SHARE * 100, color="black", linestyle=":", label="carried")
    axes.set(title="Under Telegram's limit (virtual time)", ylabel="% in time", ylim=(0, 135))
