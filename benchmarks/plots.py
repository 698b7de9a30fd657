"""The style that the benchmarks' plots share: one accent for Mundart, quiet colours for rivals."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

import report

IMAGES = report.ROOT / "docs" / "img"
ACCENT, INK, FAINT = "#b3362b", "#2b2f33", "#e4e6e8"
QUIET = ("#3f6284", "#8b949c", "#b89b5e")
STYLE = {
    "font.size": 11,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.titlesize": 12,
    "axes.titlelocation": "left",
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markersize": 5,
}


@contextmanager
def figure(path: Path, width: float, height: float, dpi: int = 160) -> Iterator[Figure]:
    """A figure of that many inches, saved on leaving as a PNG with a palette, which is small."""
    drawn = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        canvas = Figure((width, height), dpi=dpi, layout="constrained")
        yield canvas
        canvas.savefig(drawn, format="png")
    path.parent.mkdir(exist_ok=True)
    Image.open(drawn).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(
        path, optimize=True
    )


def saved(name: str) -> dict[str, list[dict]]:
    """The tables that `report.save` stored under this name."""
    return json.loads((report.RESULTS / f"{name}.json").read_bytes())["tables"]


def number(cell: object) -> float:
    """The number that a cell starts with: 1,234 or 97.5% or 4.2×."""
    return float(str(cell).split()[0].replace(",", "").rstrip("%×"))
