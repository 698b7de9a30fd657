"""Draw the detector's plots from the saved results: python benchmarks/detector_plots.py"""

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

import plots
import report
from detector_accuracy import SHIPPABLE_ROWS
from detector_peers import BASELINE, FASTTEXT, HELIPORT, MODELS, MUNDART
from detector_rows import THREE_WORDS, WHOLE
from plots import number

COLOURS = dict(
    zip((MUNDART, HELIPORT, FASTTEXT, BASELINE), (plots.ACCENT, *plots.QUIET), strict=True)
)
MARKERS = dict(zip(COLOURS, "os^D", strict=True))
FEWEST_ROWS = 20  # the share right in a smaller bin is mostly noise


def draw() -> None:
    tables = plots.saved("detector")
    _length(tables["length"])
    _calibration(tables["reliability"])
    _comparison(tables["errors"], tables["speed"])


def _line(axes: Axes, name: str, x: list, y: list[float]) -> None:
    layer = 3 if name == MUNDART else 2
    style = {"color": COLOURS[name], "marker": MARKERS[name], "zorder": layer, "clip_on": False}
    axes.plot(x, y, label=name, **style)
    axes.yaxis.set_major_formatter(PercentFormatter(decimals=0))
    axes.grid(visible=True, axis="y")


def _length(table: list[dict]) -> None:
    with plots.figure(plots.IMAGES / "detector-length.png", 6.4, 3.8) as figure:
        axes = figure.subplots()
        for name in COLOURS:
            _line(axes, name, [row["words"] for row in table], [number(row[name]) for row in table])
        axes.set(title="Right about gsw or not, by length", xlabel="words", ylim=(None, 100))
        figure.legend(loc="outside lower center", ncols=len(COLOURS))


def _calibration(table: list[dict]) -> None:
    with plots.figure(plots.IMAGES / "detector-calibration.png", 6.4, 3.8) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, view in zip(panels, (WHOLE, THREE_WORDS), strict=True):
            axes.plot([0, 100], [0, 100], ":", color=plots.INK, linewidth=1, label="ideal")
            for name in MODELS:
                bins = [
                    row
                    for row in table
                    if (row["text"], row["detector"]) == (view, name)
                    and row["rows"] >= FEWEST_ROWS
                    and number(row["confidence"])  # an `und` has none
                ]
                x, y = ([number(row[key]) for row in bins] for key in ("confidence", "right"))
                _line(axes, name, x, y)
            axes.set(title=view.capitalize(), xlabel="confidence", xlim=(30, 100), ylim=(0, 100))
            axes.xaxis.set_major_formatter(PercentFormatter(decimals=0))
        panels[0].set_ylabel("answers right")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _comparison(errors: list[dict], speed: list[dict]) -> None:
    """For the app's About tab, so it is narrow enough for a phone."""
    wrong = next(row for row in errors if (row["rows"], row["text"]) == (SHIPPABLE_ROWS, WHOLE))
    rates = {row["detector"]: row["sentences a second"] for row in speed}
    with plots.figure(report.ROOT / "data" / "comparison.png", 3.75, 3.9, dpi=200) as figure:
        top, bottom = figure.subfigures(2)
        for panel, title, cells in (
            (top, "Errors (fewer is better)", wrong),
            (bottom, "Sentences a second (more is better)", rates),
        ):
            panel.suptitle(title, x=0.02, horizontalalignment="left", fontsize=12)
            _bars(panel.subplots(), {name: number(cells[name]) for name in COLOURS})


def _bars(axes: Axes, values: dict[str, float]) -> None:
    colours = [plots.ACCENT if name == MUNDART else plots.QUIET[1] for name in values]
    bars = axes.barh(list(values), list(values.values()), height=0.6, color=colours)
    axes.bar_label(bars, fmt="{:,.0f}", padding=4)
    axes.set(xticks=[], xlim=(0, 1.4 * max(*values.values(), 1)))
    axes.invert_yaxis()
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(length=0)


if __name__ == "__main__":
    draw()
