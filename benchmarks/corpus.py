"""Time `mundart corpus build` at the published corpus's size, on files in the publishers' formats.

Usage: python benchmarks/corpus.py TRAIN, a folder of *.jsonl.gz with rows labelled gsw and de.
The text is stitched together, so only time and memory mean anything.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import report

sys.path.insert(0, str(report.ROOT / "tests"))
import publisher_standin as standin
from running import MUNDART, environment

ARTICLES, SWISS, PAIRS, GERMAN, WEB = 2940, 523, 334, 700_000, 100_000
SECTIONS, SENTENCES = 8, 12  # an article, and a section


def article(draw: random.Random, texts: list[str]) -> str:
    def marked(text: str) -> str:
        first, second, rest = text.split(" ", 2)
        note = "<ref>{{Literatur|Titel=Chronik|Jahr=1990}}</ref>" if draw.random() < 0.2 else ""
        return f"'''{first}''' [[{second.title()}|{second}]] {rest}{note}"

    sections = (" ".join(map(marked, draw.sample(texts, SENTENCES))) for _ in range(SECTIONS))
    return standin.ARTICLE + "".join(f"\n\n== Teil ==\n{section}" for section in sections)


def assemble(train: Path, folder: Path) -> None:
    texts: dict[str, list[str]] = {"gsw": [], "de": []}
    for path in sorted(train.glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for row in map(json.loads, lines):
                if row["label"] in texts and len(words := row["text"].split()) >= 5:
                    texts[row["label"]].append(" ".join(words).replace("\\", ""))
    draw, swiss = random.Random(0), texts["gsw"]
    standin.wikipedia(
        folder, [(f"Ort {n}", 0, article(draw, swiss), None) for n in range(ARTICLES)]
    )
    standin.tatoeba(
        folder,
        [(n, text, f"user{n % 40}") for n, text in enumerate(draw.sample(swiss, SWISS))],
        list(enumerate(draw.sample(range(GERMAN), PAIRS))),
        enumerate(draw.choices(texts["de"], k=GERMAN)),
    )
    standin.leipzig(folder, draw.sample(swiss, WEB))


def main(train: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In another process, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(assemble, train, folder).result()
        command = [*MUNDART, "corpus", "build", "-o", "corpus.parquet", "--tatoeba", "."]
        command += ["--wikipedia", standin.DUMP, "--leipzig", standin.PACKAGE]
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment())
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        assert status == 0, "the build failed"

        import pyarrow.parquet as pq

        texts = pq.read_table(folder / "corpus.parquet")["text"].to_pylist()
    row = {
        "rows": f"{len(texts):,}",
        "million characters": round(sum(map(len, texts)) / 1e6, 1),
        "seconds": round(seconds, 1),
        "CPU seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak memory, MiB": round(usage.ru_maxrss / 1024),
    }
    report.save("corpus", {"build": [row]})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
