"""Run the real command line and the real app, each in a process of its own."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MUNDART = [sys.executable, "-m", "mundart"]


def environment(**extra):
    return {**os.environ, "PYTHONPATH": str(ROOT / "vendor"), **extra}


def mundart(*args, stdin=b"", **env):
    done = subprocess.run(
        [*MUNDART, *map(str, args)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=environment(**env),
        timeout=300,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


@dataclass
class Server:
    url: str
    folder: Path  # its working, temporary and data folder, with its log
    pid: int

    def log(self):
        return (self.folder / "log").read_text()


@contextmanager
def serving(*args, command=(sys.executable, ROOT / "app.py"), **env):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as name, (Path(name) / "log").open("w") as log:
        defaults = {"MUNDART_HOME": f"{name}/home", "TMPDIR": name, "PYTHONUNBUFFERED": "1"}
        process = subprocess.Popen(
            [*command, *map(str, args)],
            env={**os.environ, **defaults, "GRADIO_SERVER_PORT": str(port), **env},
            cwd=name,
            stdout=log,
            stderr=log,
        )
        server = Server(f"http://127.0.0.1:{port}", Path(name), process.pid)
        try:
            eventually(lambda: "Running on" in server.log() or process.poll() is not None)
            assert process.poll() is None, server.log()
            yield server
        finally:
            process.kill()
            process.wait()
