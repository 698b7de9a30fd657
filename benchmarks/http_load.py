"""Load the API beside an empty Gradio app, on loopback: python benchmarks/http_load.py CORPUS"""

import http.client
import json
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil

import report

sys.path.insert(0, str(report.ROOT / "tests"))
from running import Server, serving

EMPTY_APP = """
import gradio as gr
def empty(text: str) -> str:
    return ""
with gr.Blocks(analytics_enabled=False) as page:
    gr.api(empty, api_name="empty", queue=False)
page.launch(run_history=False, enable_monitoring=False, ssr_mode=False)
"""
EMPTY = {"command": [sys.executable, "-c", EMPTY_APP], "GRADIO_ANALYTICS_ENABLED": "False"}
CLIENTS, ROUNDS = 16, 3


class Caller:
    """A plain connection, so that the client takes little of the two cores."""

    def __init__(self, server: Server) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=120)

    def __call__(self, name: str, *data: object) -> list:
        body, headers = json.dumps({"data": data}).encode(), {"Content-Type": "application/json"}
        self._connection.request("POST", f"/gradio_api/run/{name}", body, headers)
        return json.load(self._connection.getresponse())["data"]


def ask_for(seconds: float, server: Server, name: str, texts: list[str], seed: int = 0) -> list:
    """Each call's time, and whether an /analyze answer was to this caller's own text."""
    call, rng, calls = Caller(server), random.Random(seed), []
    end = time.perf_counter() + seconds
    while (started := time.perf_counter()) < end:
        text = rng.choice(texts)
        (first, *_) = call(name, text, *["mundart"] * (name == "predict"))
        own = name != "analyze" or (
            first["spans"][-1]["end"] == len(text)
            and all(text[w["start"] : w["end"]] == w["word"] for w in first["evidence"])
        )
        calls.append((time.perf_counter() - started, own))
    return calls


def crowd(seconds: float, server: Server, name: str, texts: list[str], clients: int) -> list:
    with ThreadPoolExecutor(clients) as threads:
        each = threads.map(lambda seed: ask_for(seconds, server, name, texts, seed), range(clients))
        return [call for calls in each for call in calls]


def throughput(ours: Server, empty: Server, texts: list[str]) -> list[dict]:
    targets = {"empty": empty, "predict": ours, "analyze": ours}
    table = [{"endpoint": f"/{name}"} for name in targets]
    for clients in (1, CLIENTS):
        rounds = [
            [
                len(crowd(1.5, server, name, texts, clients)) / 1.5
                for name, server in targets.items()
            ]
            for _ in range(ROUNDS)
        ]
        rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
        for row, rate in zip(table, rates, strict=True):
            row[f"requests a second, {clients} at once"] = f"{rate:.0f} ({rate / rates[0]:.0%})"
    return table


def endurance(ours: Server, texts: list[str]) -> list[dict]:
    table = []
    for third in (1, 2, 3):
        calls = crowd(20, ours, "analyze", texts, CLIENTS)  # an error ends the benchmark
        table.append(
            {
                "after, s": 20 * third,
                "requests": len(calls),
                "someone else's answer": sum(not own for _, own in calls),
                "server memory, MB": round(psutil.Process(ours.pid).memory_info().rss / 1e6),
            }
        )
    return table


def bystander(ours: Server, texts: list[str]) -> list[dict]:
    big = ours.folder / "big.txt"
    big.write_bytes("\n".join(random.Random(0).choices(texts, k=400_000)).encode())
    config = httpx.get(f"{ours.url}/config").json()
    choose = next(one["id"] for one in config["dependencies"] if one["api_name"] == "choose")

    def upload() -> None:
        with big.open("rb") as file:
            (path,) = httpx.post(f"{ours.url}/gradio_api/upload", files={"files": file}).json()
        sent = {"path": path, "meta": {"_type": "gradio.FileData"}}
        session = {"session_hash": "benchmark"}
        httpx.post(
            f"{ours.url}/gradio_api/queue/join",
            json={"data": [sent], "fn_index": choose, **session},
        )
        assert (
            "-tagged"
            in httpx.get(f"{ours.url}/gradio_api/queue/data", params=session, timeout=60).text
        )

    long = " ".join(texts)[:100_000]
    burdens = {
        "nothing": lambda: time.sleep(1),
        "/analyze on 100,000 characters": lambda: Caller(ours)("analyze", long),
        f"a {big.stat().st_size / 1e6:.0f} MB upload, tagged": upload,
    }
    table = []
    for name, burden in burdens.items():
        with ThreadPoolExecutor(1) as thread:
            started, work, times = time.perf_counter(), thread.submit(burden), []
            while not work.done():
                times += [spent for spent, _ in ask_for(0.1, ours, "predict", texts)]
            work.result()
        table.append(
            {
                "meanwhile": name,
                "which takes, s": f"{time.perf_counter() - started:.1f}",
                "/predict median, ms": f"{statistics.median(times) * 1000:.0f}",
                "slowest, ms": f"{max(times) * 1000:.0f}",
            }
        )
    return table


def start_up() -> list[dict]:
    def seconds(name: str, **how: object) -> float:
        started = time.perf_counter()
        with serving(**how) as server:
            Caller(server)(name, "Hoi zäme, chömed er au?")
            return time.perf_counter() - started

    rounds = [(seconds("empty", **EMPTY), seconds("analyze")) for _ in range(ROUNDS)]
    empty, ours = map(statistics.median, zip(*rounds, strict=True))
    return [{"empty app, s": f"{empty:.2f}", "Mundart, s": f"{ours:.2f}"}]


def main(corpus: Path) -> None:
    lines = (corpus / "dev" / "informal.jsonl").read_bytes().splitlines()
    texts = [row["text"] for row in map(json.loads, lines) if row["label"] == "gsw"]
    with serving() as ours, serving(**EMPTY) as empty:
        tables = {"throughput": throughput(ours, empty, texts), "bystander": bystander(ours, texts)}
        tables["endurance"] = endurance(ours, texts)
    report.save("http", tables | {"start": start_up()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
