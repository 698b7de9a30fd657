"""Measure what each floor costs the Jaccard lookup: python benchmarks/jaccard_floor.py CORPUS"""

import sys
from pathlib import Path

import report
from lookup_protocol import Task, read, tasks
from mundart import Memory

FLOORS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def answers(task: Task) -> list[tuple[float, bool]]:
    memory = Memory.from_pairs([(row["gsw"], row["group"]) for row in task.memory], "jaccard")
    nearest = [(memory.nearest(row["gsw"], 1)[0], row["group"]) for row in task.queries]
    return [(match.similarity, match.de == group) for match, group in nearest]


def main(corpus: Path) -> None:
    long = {name: task.halved() for name, task in tasks(corpus, "train").items()}
    measured = {name: answers(task) for name, task in long.items()}
    strangers = {}
    for name in ("tatoeba.dev", "xsid.train"):
        rows = read(corpus, name)
        memory = Task(rows, rows).halved().memory
        groups = {row["group"] for row in memory}
        strangers[name] = answers(Task(memory, [r for r in rows if r["group"] not in groups]))
    table = []
    for floor in FLOORS:
        row = {"floor": floor}
        for name, task in long.items():
            shown = [right for similarity, right in measured[name] if similarity >= floor]
            row[f"{name}: found"] = f"{sum(shown) / task.answerable():.0%}"
            row[f"{name}: right"] = f"{sum(shown) / len(shown):.1%}"
        for name, found in strangers.items():
            shown = sum(similarity >= floor for similarity, _ in found)
            row[f"{name.split('.')[0]}: false matches"] = f"{shown} of {len(found)}"
        table.append(row)
    report.save("jaccard-floor", {"floors": table})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
