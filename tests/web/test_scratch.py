import os
import signal
import time

import httpx

from running import eventually, serving


def test_uploads_go_when_the_server_stops_and_old_ones_when_the_next_starts(tmp_path):
    left = tmp_path / "mundart-uploads-killed"
    for name, age in {"old": 3000, "new": 10}.items():
        (left / name).mkdir(parents=True)
        (left / name / "file.csv").write_text("hoi")
        os.utime(left / name, (time.time() - age,) * 2)
    with serving(GRADIO_TEMP_DIR=str(tmp_path)) as server:
        assert [path.name for path in left.iterdir()] == ["new"]
        httpx.post(f"{server.url}/gradio_api/upload", files={"files": ("mine.txt", b"hoi")})
        assert list(tmp_path.rglob("mine.txt"))
        os.kill(server.pid, signal.SIGTERM)
        eventually(lambda: not list(tmp_path.rglob("mine.txt")))
