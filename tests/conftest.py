import json

import pytest
from hypothesis import settings

from mundart import assets

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data folder, so that no test sees what the user has installed."""
    folder = tmp_path / "mundart-home"
    monkeypatch.setenv("MUNDART_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def phrase():
    """A pair from the shipped phrasebook."""
    lines = (assets.SHIPPED / assets.PROBE).read_text(encoding="utf-8").splitlines()
    return next(row for row in map(json.loads, lines) if len(row["gsw"].split()) > 5)
