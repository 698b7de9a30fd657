"""The real app, called with the real client."""

import threading

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from hub_standin import PAIRS, serve_hub, tiny_gsw_eval, write_files
from running import eventually, mundart, serving

# A Space listens on every address; a test must not.
ON_A_SPACE = {"SPACE_ID": "someone/mundart", "GRADIO_SERVER_NAME": "127.0.0.1"}


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url)


@pytest.mark.parametrize("model", [{}, {"model": "mundart"}, {"model": "baseline"}])
def test_predict_gives_the_language_the_sentence_and_its_source(client, phrase, model):
    language, german, note = client.predict(phrase["gsw"], api_name="/predict", **model)
    assert language["label"] == "gsw"
    assert sum(one["confidence"] for one in language["confidences"]) == pytest.approx(1)
    assert german == phrase["de"]
    assert "model-written" in note
    assert "build_assets.py" in note


def test_a_miss_is_said_plainly(client):
    _, german, note = client.predict(PAIRS[0][0], api_name="/predict")
    assert german == ""
    assert "No aligned sentence is close enough" in note


@pytest.mark.parametrize("text", ["", None, "12:30 🎉"])
def test_text_without_letters_is_undetermined(client, text):
    language, german, _ = client.predict(text, api_name="/predict")
    assert (language["label"], german) == ("und", "")


def test_text_past_the_limit_is_refused(client):
    assert client.predict("a" * 100_000, api_name="/predict")[1] == ""
    with pytest.raises(AppError, match="100,000"):
        client.predict("a" * 100_001, api_name="/predict")


def test_text_is_neither_stored_nor_logged(server, client):
    client.predict("Geheimwort", api_name="/predict")
    with pytest.raises(AppError):
        client.predict("Geheimwort", model="Geheimwort", api_name="/predict")
    files = [path for path in server.folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"Geheimwort" in path.read_bytes()] == []


def test_the_defaults_that_keep_or_send_text_are_off(server):
    config = httpx.get(f"{server.url}/config").json()
    assert not config["analytics_enabled"]
    assert not config["run_history"]
    assert config["max_file_size"]
    assert httpx.get(f"{server.url}/monitoring/summary").status_code in (403, 404)
    assert "http://127.0.0.1" in server.log()


def test_installed_data_replaces_the_starter_files(tmp_path, home, phrase):
    assert mundart("fetch", "--from", write_files(tmp_path / "in", tiny_gsw_eval())).returncode == 0
    with serving(MUNDART_HOME=str(home)) as server:
        client = Client(server.url)
        _, german, note = client.predict(PAIRS[0][0], "baseline", api_name="/predict")
        assert client.predict(phrase["gsw"], "baseline", api_name="/predict")[1] == ""
    assert german == PAIRS[0][1]
    assert "model-written" not in note


def test_a_space_serves_while_it_fetches_and_then_swaps():
    gate = threading.Event()
    with (
        serve_hub(tiny_gsw_eval(), gate=gate) as hub,
        serving(HF_ENDPOINT=hub, **ON_A_SPACE) as server,
    ):
        client = Client(server.url)

        def ask(text):
            return client.predict(text, "baseline", api_name="/predict")

        before = ask("Giraffe")[0]
        assert ask(PAIRS[0][0])[1] == ""
        gate.set()
        assert eventually(lambda: ask(PAIRS[0][0])[1]) == PAIRS[0][1]
        assert ask("Giraffe")[0] != before


def test_a_space_keeps_serving_when_the_hub_refuses(phrase):
    with serve_hub({}, "refuse") as hub, serving(HF_ENDPOINT=hub, **ON_A_SPACE) as server:
        eventually(lambda: "refused" in server.log())
        assert Client(server.url).predict(phrase["gsw"], api_name="/predict")[1] == phrase["de"]


def test_analyze_gives_all_that_the_page_shows(client, phrase):
    text = f"{phrase['gsw']}\nWe will see each other again next weekend."
    found = client.predict(text, api_name="/analyze")
    assert [span["label"] for span in found["spans"]] == ["gsw", "other"]
    first, second = found["sentences"]
    assert (first["match"]["de"], first["match"]["license"]) == (phrase["de"], "CC-BY-SA-4.0")
    assert second["match"] is None
    assert found["hints"][-1]["end"] <= found["spans"][0]["end"]
    assert all(text[word["start"] : word["end"]] == word["word"] for word in found["evidence"])
