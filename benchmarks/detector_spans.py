"""Measure `spans` on seeded joins of development sentences.

To tune with it: `detector_spans.measure(corpus, model)` gives each share as a number.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import mundart
from detector_rows import SEED, Row, read
from mundart.api import DEFAULT, ModelName
from mundart.detection import DE, GSW, OTHER

TEXTS = 1000
JOINS = {"full stop": ". ", "comma only": ", ", "line break only": "\n"}
_LABELS = (GSW, DE, OTHER)
_LEADING = re.compile(r"^\W+")
_TRAILING = re.compile(r"[\s.,;:!?…\"'«»‹›„“”‘’()\[\]–—-]+$")


def measure(corpus: Path | str, model: ModelName = DEFAULT, texts: int = TEXTS) -> dict[str, float]:
    """The share of letters right for each join, and of paragraphs that stay in one span."""
    rows = [row for row in read(Path(corpus)) if row.shippable]
    mixed = list(_mixed(rows, texts))
    shares = {
        f"letters right, {name}": _letters_right(mixed, join, model) for name, join in JOINS.items()
    }
    whole = sum(len(mundart.spans(text, model)) == 1 for text in _paragraphs(rows, texts))
    return shares | {"one-language paragraphs in one span": whole / texts}


def table(corpus: Path, texts: int = TEXTS) -> list[dict]:
    return [
        {"measure": name, "texts": f"{texts:,}", "share": f"{share:.1%}"}
        for name, share in measure(corpus, texts=texts).items()
    ]


def _bare(text: str) -> str:
    """Without punctuation at its ends, so that the join is the only sign of a switch."""
    return _LEADING.sub("", _TRAILING.sub("", text))


def _mixed(rows: list[Row], texts: int) -> Iterator[list[Row]]:
    """Two to four sentences, each with another label than the one before."""
    rng = random.Random(SEED)
    pools = {label: [row for row in rows if row.label == label] for label in _LABELS}
    for _ in range(texts):
        parts, label = [], None
        for _ in range(rng.randint(2, 4)):
            label = rng.choice([other for other in _LABELS if other != label])
            parts.append(rng.choice(pools[label]))
        yield parts


def _paragraphs(rows: list[Row], texts: int) -> Iterator[str]:
    """Three to five sentences of one language and one set, with each label equally often."""
    rng = random.Random(SEED)
    pools = defaultdict(list)
    for row in rows:
        pools[row.dev_set, row.language].append(row.text)
    choices = defaultdict(list)
    for row in rows:
        if len(pool := pools[row.dev_set, row.language]) >= 5:
            choices[row.label].append(pool)
    for number in range(texts):
        pool = rng.choice(choices[_LABELS[number % len(_LABELS)]])
        yield ". ".join(map(_bare, rng.sample(pool, rng.randint(3, 5)))) + "."


def _letters_right(mixed: list[list[Row]], join: str, model: ModelName) -> float:
    right = letters = 0
    for parts in mixed:
        text = join.join(_bare(row.text) for row in parts)
        gold = [row.label for row in parts for _ in _bare(row.text) + join]
        letters += sum(map(str.isalpha, text))
        for span in mundart.spans(text, model):
            places = range(span.start, span.end)
            right += sum(text[at].isalpha() and gold[at] == span.label for at in places)
    return right / letters
