"""The benchmark's picture: one panel for each kind of figure that was measured."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .chat_targets import CARRIED_SHARE
from .figures import Results, percentile
from .verdicts import MB

_BOT, _SECOND, _LIVE, _BASELINE = "#2b6cb0", "#dd8a2e", "#2f855a", "#8a8f98"
_RANKS = (50, 75, 90, 95, 98, 99, 99.5)


def plot(results: Results, path: Path) -> bool:
    """False if nothing was measured that makes a picture."""
    wanted = {
        _cpu: results.loads,
        _answers: results.small or results.live,
        _memory: results.large or results.live,
        _carried: results.carried,
    }
    panels = [panel for panel, figures in wanted.items() if figures]
    if not panels:
        return False
    rows, columns = (2, 2) if len(panels) == 4 else (1, len(panels))
    figure = Figure(figsize=(4.6 * columns, 3.4 * rows), layout="constrained")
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
    axes.invert_yaxis()
    axes.set(title="CPU per tap or move", xlabel="ms", xlim=(0, 1.15 * axes.get_xlim()[1]))


def _answers(axes: Axes, results: Results) -> None:
    small, baseline, live = results.small, results.baseline, results.live.get(1)
    for label, waits, color in (
        ("the baseline's answer", baseline and baseline.answers, _BASELINE),
        ("a tap's answer", small and small.answers, _BOT),
        ("a verdict, after its grace", small and small.verdicts, _SECOND),
        ("a live move's frames", live and live.answers, _LIVE),
    ):
        if waits:
            values = [percentile(waits, rank) * 1_000 for rank in _RANKS]
            axes.plot([f"p{rank}" for rank in _RANKS], values, "o-", color=color, label=label)
    axes.set(title="Waits on one worker", ylabel="ms", ylim=(0, None))


def _memory(axes: Axes, results: Results) -> None:
    for load, kind, color in ((results.large, "tables", _BOT), (results.live.get(1), "live tables", _LIVE)):
        if load:
            minutes, sizes = [at / 60 for at, _ in load.rss], [size / MB for _, size in load.rss]
            axes.plot(minutes, sizes, color=color, label=f"{load.tables:,} {kind}")
    axes.set(title="A worker's memory", xlabel="minutes", ylabel="MB")
    axes.set_ylim(0, 1.2 * axes.get_ylim()[1])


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
