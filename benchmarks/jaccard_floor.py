"""Measure what each floor costs the Jaccard lookup: python benchmarks/jaccard_floor.py CORPUS"""

import sys
from pathlib import Path

import report
from lookup import answers
from lookup_protocol import read, strangers, tasks

FLOORS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def main(corpus: Path) -> None:
    long = {name: task.halved() for name, task in tasks(corpus, "train").items()}
    measured = {name: answers(task, "jaccard") for name, task in long.items()}
    short = {
        n: answers(strangers(read(corpus, n)), "jaccard") for n in ("tatoeba.dev", "xsid.train")
    }
    table = []
    for floor in FLOORS:
        row = {"floor": floor}
        for name, task in long.items():
            shown = [right for similarity, right in measured[name] if similarity >= floor]
            row[f"{name}: found"] = f"{sum(shown) / task.answerable():.0%}"
            row[f"{name}: right"] = f"{sum(shown) / len(shown):.1%}"
        for name, found in short.items():
            shown = sum(similarity >= floor for similarity, _ in found)
            row[f"{name.split('.')[0]}: false matches"] = f"{shown} of {len(found)}"
        table.append(row)
    report.save("jaccard-floor", {"floors": table})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
