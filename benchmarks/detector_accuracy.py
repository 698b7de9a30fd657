"""Tables of how often the detectors are right, and of how well they know it."""

from math import inf

import numpy as np

import mundart
from detector_peers import HELIPORT, HELIPORT_PAIR, MODELS, Peer
from detector_rows import NEIGHBOURS, SETS, THREE_WORDS, VIEWS, WHOLE, Row
from mundart.detection import GSW, OTHER

LENGTHS = {"1–3": (1, 3), "4–5": (4, 5), "6–9": (6, 9), "10–19": (10, 19), "20+": (20, inf)}
BINS = 10
ALL_ROWS, PAIR_ROWS, SHIPPABLE_ROWS = "all", "gsw and de", "all but the blogs"
NONE = "–"

Said = dict[str, np.ndarray]  # by detector, whether it called each row gsw


def tables(rows: list[Row], peers: dict[str, Peer]) -> dict[str, list[dict]]:
    said = {view: _ask(rows, view, peers) for view in VIEWS}
    gold = np.array([row.label == GSW for row in rows])
    return {
        "f1": _by_set(rows, gold, said[WHOLE]),
        "errors": _errors(rows, gold, said),
        "length": _by_length(rows, gold, said[WHOLE]),
        **_calibration(rows),
    }


def _ask(rows: list[Row], view: str, peers: dict[str, Peer]) -> Said:
    texts = [VIEWS[view](row.text) for row in rows]
    said = {name: np.array(peer.says_gsw(texts)) for name, peer in peers.items()}
    choose = peers[HELIPORT].is_gsw_not_de
    pair = [row.label != OTHER and choose(text) for row, text in zip(rows, texts, strict=True)]
    return said | {HELIPORT_PAIR: np.array(pair)}


def _f1(gold: np.ndarray, said: np.ndarray) -> str:
    return f"{2 * (gold & said).sum() / max(gold.sum() + said.sum(), 1):.3f}"


def _by_set(rows: list[Row], gold: np.ndarray, said: Said) -> list[dict]:
    table = []
    for name in SETS:
        kept = np.array([row.dev_set == name for row in rows])
        if name == NEIGHBOURS:
            cells = {peer: f"{calls[kept].mean():.1%}" for peer, calls in said.items()}
            cells[HELIPORT_PAIR] = NONE
        else:
            cells = {peer: _f1(gold[kept], calls[kept]) for peer, calls in said.items()}
        title = f"{name}, share called gsw" if name == NEIGHBOURS else name
        table.append({"set": title, "rows": f"{kept.sum():,}", **cells})
    return table


def _errors(rows: list[Row], gold: np.ndarray, said: dict[str, Said]) -> list[dict]:
    """Each count with its ratio to heliport's, in the mode that suits the rows."""
    selections = {
        ALL_ROWS: ([True] * len(rows), HELIPORT),
        SHIPPABLE_ROWS: ([row.shippable for row in rows], HELIPORT),
        PAIR_ROWS: ([row.label != OTHER for row in rows], HELIPORT_PAIR),
    }
    table = []
    for title, (kept, rival) in selections.items():
        for view, answers in said.items():
            counts = {name: int((calls != gold)[kept].sum()) for name, calls in answers.items()}
            unit = counts[HELIPORT] = counts[rival]
            del counts[HELIPORT_PAIR]
            cells = {
                name: f"{count:,} ({count / unit:.2f}×)" if unit else f"{count:,}"
                for name, count in counts.items()
            }
            table.append({"rows": title, "text": view, **cells})
    return table


def _by_length(rows: list[Row], gold: np.ndarray, said: Said) -> list[dict]:
    words = np.array([len(row.text.split()) for row in rows])
    table = []
    for title, (fewest, most) in LENGTHS.items():
        kept = (fewest <= words) & (words <= most)
        if kept.any():
            cells = {
                name: f"{(calls == gold)[kept].mean():.1%}"
                for name, calls in said.items()
                if name != HELIPORT_PAIR
            }
            share = f"{gold[kept].mean():.0%}"
            table.append({"words": title, "rows": f"{kept.sum():,}", "gsw": share, **cells})
    return table


def _calibration(rows: list[Row]) -> dict[str, list[dict]]:
    """The expected calibration error, and the bins that it is made from."""
    gold = np.array([row.label for row in rows])
    errors, reliability = [], []
    for view in (WHOLE, THREE_WORDS):
        cells = {}
        for name, model in MODELS.items():
            found = mundart.detect_many([VIEWS[view](row.text) for row in rows], model)
            confidence, right = np.array(found.confidences), np.array(found.labels) == gold
            place = np.minimum((confidence * BINS).astype(int), BINS - 1)
            bins = [place == number for number in np.unique(place)]
            gaps = sum(abs(confidence[kept].sum() - right[kept].sum()) for kept in bins)
            cells[name] = f"{gaps / len(rows):.4f}"
            reliability += [
                {
                    "text": view,
                    "detector": name,
                    "rows": int(kept.sum()),
                    "confidence": f"{confidence[kept].mean():.1%}",
                    "right": f"{right[kept].mean():.1%}",
                }
                for kept in bins
            ]
        errors.append({"text": view, **cells})
    return {"calibration": errors, "reliability": reliability}
