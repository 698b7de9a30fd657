"""Time `mundart tag` as a whole process beside `heliport identify`, and measure its memory.

python benchmarks/tag.py speed FOLDER    # of JSON Lines with text
python benchmarks/tag.py memory FOLDER   # needs 11 GB of temporary space
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import report

LINES, LARGE_BYTES, SEED = 1_000_000, 5_000_000_000, 0
FORMATS = {"text": "txt", "CSV": "csv", "JSON Lines": "jsonl", "Parquet": "parquet"}
HELIPORT = "heliport, text"
# A child inherits its parent's peak, so a small process in between starts the command.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def write_inputs(corpus: Path, folder: Path) -> None:
    lines = (
        line for path in sorted(corpus.glob("*.jsonl")) for line in path.read_bytes().splitlines()
    )
    sentences = [" ".join(json.loads(line)["text"].split()) for line in lines]
    texts = random.Random(SEED).choices(sentences, k=LINES)
    (folder / "in.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
    with (folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    with (folder / "in.jsonl").open("w", encoding="utf-8") as file:
        encode = json.JSONEncoder(ensure_ascii=False).encode
        file.writelines(f'{{"id": {id}, "text": {encode(t)}}}\n' for id, t in enumerate(texts))
    table = pa.table({"id": range(LINES), "text": texts})
    pq.write_table(table, folder / "in.parquet", use_dictionary=False)


def tag(source: Path, jobs: int) -> list:
    target = source.with_stem("out")
    return [sys.executable, "-m", "mundart", "tag", source, "-o", target, "--jobs", str(jobs)]


def heliport(source: Path, jobs: int) -> list:
    threads = str(jobs if jobs > 1 else 0)  # its 1 is a second thread beside the main one
    program = Path(sys.executable).with_name("heliport")
    return [program, "identify", "-j", threads, source, source.with_stem("out")]


def speed(folder: Path, repeats: int) -> list[dict]:
    """The commands take turns, and the best time counts: other load only ever adds."""
    times = defaultdict(list)
    for _ in range(repeats):
        for jobs in (1, 2):
            commands = {name: tag(folder / f"in.{end}", jobs) for name, end in FORMATS.items()}
            for name, command in {HELIPORT: heliport(folder / "in.txt", jobs), **commands}.items():
                start = time.perf_counter()
                subprocess.run(command, check=True, capture_output=True)
                times[name, jobs].append(time.perf_counter() - start)
    return [
        {
            "input": name,
            "threads": jobs,
            "best, s": f"{min(taken):.2f}",
            "worst, s": f"{max(taken):.2f}",
            "speed against heliport": f"{min(times[HELIPORT, jobs]) / min(taken):.1f}×",
            "time against text": f"{min(taken) / min(times['text', jobs]):.2f}×",
        }
        for (name, jobs), taken in times.items()
    ]


def memory(folder: Path) -> list[dict]:
    header, rows = (folder / "in.csv").read_bytes().split(b"\n", 1)
    with (large := folder / "large.csv").open("wb") as file:
        file.write(header + b"\n")
        while file.tell() < LARGE_BYTES:
            file.write(rows)
    return [
        {
            "input": f"{name}, {source.stat().st_size / 1e6:,.0f} MB",
            "jobs": 2,
            "peak of the largest process, MB": _peak(tag(source, 2)),
        }
        for name, source in [("Parquet", folder / "in.parquet"), ("CSV", large)]
    ]


def _peak(command: list) -> int:
    return round(int(subprocess.check_output([sys.executable, "-c", PEAK, *command])) * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_inputs(args.corpus, folder := Path(name))
        rows = speed(folder, args.repeats) if args.what == "speed" else memory(folder)
    report.save(f"tag-{args.what}", {args.what: rows})


if __name__ == "__main__":
    main()
