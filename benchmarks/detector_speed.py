"""Tables of what the detectors cost: time, memory and disk."""

import random
import subprocess
import sys
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import median

import detector_peers
from detector_peers import HELIPORT, MUNDART, Peer
from detector_rows import SEED, Row

REPEATS = 7
SLOW_REPEATS = 3  # for fresh processes and long texts
BATCH, SINGLES = 10_000, 1000
LONG_TEXTS = (1_000_000, 10_000_000)
MB = 1e6


def tables(rows: list[Row], peers: dict[str, Peer], quick: bool = False) -> dict[str, list[dict]]:
    texts = [row.text for row in random.Random(SEED).sample(rows, min(BATCH, len(rows)))]
    repeats, slow_repeats = (1, 1) if quick else (REPEATS, SLOW_REPEATS)
    return {
        "speed": _speed(texts, peers, repeats),
        "long": _long_texts(texts, peers[MUNDART], slow_repeats),
        "footprint": [_footprint(name, peer, slow_repeats) for name, peer in peers.items()],
    }


def _seconds(jobs: dict[object, Callable[[], object]], repeats: int) -> dict[object, float]:
    """Each job's median time. The jobs take turns, so that a busy moment hits them all alike."""
    times = defaultdict(list)
    for _ in range(repeats):
        for key, job in jobs.items():
            start = time.perf_counter()
            job()
            times[key].append(time.perf_counter() - start)
    return {key: median(taken) for key, taken in times.items()}


def _one_by_one(peer: Peer, texts: list[str]) -> None:
    for text in texts:
        peer.one(text)


def _speed(texts: list[str], peers: dict[str, Peer], repeats: int) -> list[dict]:
    few = texts[:SINGLES]
    batch = _seconds({name: partial(peer.many, texts) for name, peer in peers.items()}, repeats)
    single = _seconds({name: partial(_one_by_one, peers[name], few) for name in peers}, repeats)
    return [
        {
            "detector": name,
            "sentences a second": f"{len(texts) / batch[name]:,.0f}",
            "ratio to heliport": f"{batch[HELIPORT] / batch[name]:.2f}×",
            "single call, µs": f"{single[name] / len(few) * 1e6:.1f}",
        }
        for name in peers
    ]


def _long_texts(texts: list[str], peer: Peer, repeats: int) -> list[dict]:
    joined = " ".join(texts) + " "
    long = (joined * (max(LONG_TEXTS) // len(joined) + 1))[: max(LONG_TEXTS)]
    jobs = {size: partial(peer.one, long[:size]) for size in LONG_TEXTS}
    return [
        {
            "characters": f"{size:,}",
            "seconds": f"{seconds:.3f}",
            "peak extra memory, MB": f"{_peak_bytes(jobs[size]) / MB:.1f}",
        }
        for size, seconds in _seconds(jobs, repeats).items()
    ]


def _peak_bytes(job: Callable[[], object]) -> int:
    """tracemalloc sees NumPy's arrays too. It slows the job, so this is a run of its own."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _footprint(name: str, peer: Peer, repeats: int) -> dict:
    command = [sys.executable, detector_peers.__file__, name]
    runs = [map(float, subprocess.check_output(command).split()) for _ in range(repeats)]
    seconds, kilobytes = map(median, zip(*runs, strict=True))
    return {
        "detector": name,
        "model on disk, MB": f"{sum(file.stat().st_size for file in peer.files()) / MB:.1f}",
        "import to first answer, s": f"{seconds:.2f}",
        "peak memory, MB": f"{kilobytes * 1024 / MB:.0f}",
    }
