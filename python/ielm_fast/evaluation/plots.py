"""Draws the benchmark's pictures. No other module uses matplotlib."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle
from numpy.typing import NDArray

from ielm_fast.errors import SettingsError
from ielm_fast.evaluation.markdown import distinct
from ielm_fast.io.readers.sources import protect
from ielm_fast.runtime.files import replacing

Row = Mapping[str, Any]

_FORMATS = (".png", ".svg", ".pdf")
_PATH = "tab:red"
_STYLE: Any = {
    "text.parse_math": False,  # a user's $ is a dollar
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
}


def check(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise SettingsError(f"a picture's name ends in one of {', '.join(_FORMATS)}, unlike {path}")
    protect((), path)


@contextmanager
def _figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE):
        figure = Figure((width, height), layout="constrained")
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower(), dpi=110, bbox_inches="tight")


def curves(results: Sequence[Row], path: Path) -> None:
    """A panel for each data set, with a dot where each system's threshold puts it."""
    names, systems = distinct(results, "data_set"), distinct(results, "system")
    with _figure(path, 4 * len(names) + 3, max(4, 0.2 * len(systems))) as figure:
        panels = dict(zip(names, figure.subplots(1, len(names), squeeze=False)[0], strict=True))
        lines = {}
        for result in results:
            axes, number = panels[result["data_set"]], systems.index(result["system"])
            recall, precision = (
                100 * np.array(result["curve"][m]) for m in ("recall", "precision")
            )
            style = ("-", "--", ":")[number // 10 % 3]
            (lines[result["system"]],) = axes.plot(recall, precision, style, color=f"C{number}")
            axes.plot(100 * result["recall"], 100 * result["precision"], "o", color=f"C{number}")
        for name, axes in panels.items():
            axes.set(title=name, xlabel="recall", ylabel="precision", xlim=0, ylim=(0, 101))
        figure.legend(lines.values(), lines, loc="outside right center", frameon=False)


def study(report: Row, path: Path) -> None:
    """F1 with its interval, in a panel for each parameter."""
    panels: dict[str, list[Row]] = {}
    for point in report["points"]:
        panels.setdefault(point["panel"], []).append(point)
    layers, baselines = panels.pop("layers"), panels.pop("no model")
    with _figure(path, 11, 6) as figure:
        figure.suptitle(f"F1 of {report['model']} on {report['data_set']} dev, with 95% intervals")
        top, bottom = figure.subfigures(2, squeeze=False, height_ratios=(2, 3))[:, 0]
        widths = [len(points) + 1 for points in panels.values()]
        row = top.subplots(1, len(panels), sharey=True, width_ratios=widths)
        for axes, (name, points) in zip(row, panels.items(), strict=True):
            _series(axes, points, "o-" if len(points) > 2 else "o")
            values = [str(*point["change"].values()) for point in points]
            labels = [{"-1": "last"}.get(value, value) for value in values]
            axes.set_xticks(range(len(points)), labels, rotation=45 * (name == "threshold"))
            axes.set(xlabel=name, xlim=(-0.5, len(points) - 0.5))
        titles = {"f1": "at the threshold", "best_f1": "at each one's best threshold"}
        measures = [measure for measure in titles if measure in layers[0]]
        row = bottom.subplots(1, len(measures), sharey=True, squeeze=False)[0]
        for axes, measure in zip(row, measures, strict=True):
            for both, label in ((True, "both directions"), (False, "left to right")):
                points = [point for point in layers if point["change"]["both_directions"] == both]
                _series(axes, points, "o-", measure, label)
            for point, style in zip(baselines, (":", "--"), strict=True):
                label = point["change"]["model"]
                axes.axhline(100 * point[measure], color="0.3", linestyle=style, label=label)
            ticks = range(0, len(layers) // 2, 1 + len(layers) // 36)
            axes.set(xlabel="layer", xticks=ticks, title=titles[measure])
        legend = row[0].get_legend_handles_labels()
        bottom.legend(*legend, loc="outside lower center", ncols=4, frameon=False)


def _series(
    axes: Axes, points: Sequence[Row], style: str, measure: str = "f1", label: str | None = None
) -> None:
    f1 = 100 * np.array([point[measure] for point in points])
    low, high = 100 * np.array([point["intervals"][measure] for point in points]).T
    gaps = np.maximum([f1 - low, high - f1], 0)
    axes.errorbar(range(len(points)), f1, gaps, fmt=style, label=label, markersize=4, capsize=2)


def attention(
    matrix: NDArray[np.float64],
    words: Sequence[str],
    chunks: Sequence[bool],
    nodes: Sequence[int],
    causal: bool,
    title: str,
    path: Path,
) -> None:
    """The steps of the path `nodes` as arrows above, and the cells that they read in the matrix."""
    size = len(words)
    labels = [word if len(word) <= 28 else f"{word[:27]}…" for word in words]
    side = max(0.45 * size, 3.5)
    with _figure(path, side + 2.4, side + 2.6) as figure:
        arrows, grid = figure.subplots(2, sharex=True, height_ratios=(0.7, side))
        arrows.set_title(title if len(title) < 100 else f"{title[:99]}…", wrap=True)
        arrows.set(ylim=(0, 1))
        arrows.axis("off")
        image = grid.imshow(matrix, cmap="Blues", aspect="auto", norm=PowerNorm(0.5, 0))
        figure.colorbar(image, ax=grid, label="attention from a row to a column", shrink=0.7)
        grid.set_xticks(range(size), labels, rotation=45, ha="right", rotation_mode="anchor")
        grid.set_yticks(range(size), labels)
        for ticks in (grid.get_xticklabels(), grid.get_yticklabels()):
            for node, tick in enumerate(ticks):
                tick.set(weight="bold" if chunks[node] else "normal")
                tick.set(color=_PATH if node in nodes else "black")
        for (row, column), value in np.ndenumerate(matrix):
            colour = "white" if value > 0.4 * matrix.max() else "0.25"
            shown = f"{value:.2f}".removeprefix("0")
            grid.text(column, row, shown, ha="center", va="center", size=7, color=colour)
        for start, end in pairwise(nodes):
            row, column = (max(start, end), min(start, end)) if causal else (start, end)
            grid.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, ec=_PATH, lw=2))
            bend = min(0.8, 2 / abs(end - start)) * (-1 if end > start else 1)
            arrows.add_patch(
                FancyArrowPatch(
                    (start, 0), (end, 0), connectionstyle=f"arc3,rad={bend}", color=_PATH,
                    arrowstyle="->", mutation_scale=12, clip_on=False,
                )
            )  # fmt: skip
            height = 0.08 + 0.32 * abs(bend * (end - start))
            weight = f"{matrix[row, column]:.3f}".removeprefix("0")
            arrows.text((start + end) / 2, height, weight, ha="center", color=_PATH, size=8)
