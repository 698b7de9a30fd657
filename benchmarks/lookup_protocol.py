"""How a lookup is scored: which rows are stored, which are asked, and what counts as right."""

import json
from dataclasses import dataclass
from pathlib import Path

PRECISION = 0.99


@dataclass(frozen=True)
class Task:
    """Rows have `gsw` and `group`; a match is right if its group is the query's."""

    memory: list[dict]
    queries: list[dict]

    def halved(self) -> "Task":
        """Every second group removed from the memory, so that half the queries have no answer."""
        groups = list(dict.fromkeys(row["group"] for row in self.memory))
        kept = set(groups[::2])
        return Task([row for row in self.memory if row["group"] in kept], self.queries)

    def answerable(self) -> int:
        groups = {row["group"] for row in self.memory}
        return sum(row["group"] in groups for row in self.queries)


def read(corpus: Path, name: str) -> list[dict]:
    with (corpus / "pairs" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def first_of_each_group(rows: list[dict]) -> Task:
    first = {}
    for row in rows:
        first.setdefault(row["group"], row)
    return Task(list(first.values()), [row for row in rows if first[row["group"]] is not row])


def strangers(rows: list[dict]) -> Task:
    """Half the groups stored and the other half asked, so that every match is a false one."""
    memory = Task(rows, rows).halved().memory
    groups = {row["group"] for row in memory}
    return Task(memory, [row for row in rows if row["group"] not in groups])


def tasks(corpus: Path, part: str) -> dict[str, Task]:
    news = read(corpus, f"ntrex.{part}")
    zurich = [row for row in news if row["dialect"] == "ZH"]
    wenker = first_of_each_group(read(corpus, f"wenker.{part}"))
    return {
        "wenker": Task(wenker.memory + zurich, wenker.queries),
        "ntrex": Task(zurich, [row for row in news if row["dialect"] == "BE"]),
    }


def floor_for_precision(answers: list[tuple[float, bool]]) -> tuple[float, int]:
    """The lowest similarity at which 99% of the shown matches are right, and how many those are."""
    floor, found, right = 1.0, 0, 0
    for shown, (similarity, correct) in enumerate(sorted(answers, key=lambda a: (-a[0], a[1])), 1):
        right += correct
        if right >= PRECISION * shown:
            floor, found = similarity, right
    return floor, found
