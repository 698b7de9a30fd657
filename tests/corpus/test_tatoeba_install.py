"""From Tatoeba's exports to installed pairs."""

import json
import shutil
import subprocess
import sys

import pytest

import mundart
import publisher_standin as standin
import running
from mundart import assets
from mundart.corpus import gsw_eval
from mundart.corpus.tatoeba_install import install

SHOPPING = "Mir gönd hüt zäme go poschte."


@pytest.fixture
def exports(tmp_path):
    return standin.tatoeba(tmp_path / "exports")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_build_assets_downloads_pairs_that_credit_their_authors(exports):
    with standin.publishing(exports) as url:
        command = [sys.executable, running.ROOT / "build_assets.py", "--tatoeba", url]
        done = subprocess.run(command, check=True, capture_output=True, text=True)
    assert "probe_gsw_de.jsonl: 3 rows" in done.stdout
    assert "absent German sentences, skipped: 2" in done.stderr
    match = mundart.align(SHOPPING, human_only=True)
    assert (match.source, match.license) == ("Tatoeba #11 by vreni", "CC-BY-2.0-FR")


def test_skips_absent_sentences_and_scrubs_the_rest(exports):
    lines = (install(str(exports)).folder / assets.PROBE).read_bytes().splitlines()
    rows = [json.loads(line) for line in lines]
    found = [(row["id"], row["author"], row["de_id"]) for row in rows]
    assert found == [(11, "vreni", 102), (12, "ueli_b", 104), (14, None, 106)]
    assert (rows[2]["source"], rows[2]["de"]) == ("Tatoeba #14", "Ruf mich doch unter [PHONE] an.")


def test_the_baseline_answers_as_before(exports):
    before = mundart.detect(SHOPPING, model="baseline")
    for _ in range(2):
        install(str(exports))
        assert mundart.detect(SHOPPING, model="baseline") == before


def test_installed_labelled_rows_are_kept(exports, tmp_path):
    folder = tmp_path / "benchmark"
    folder.mkdir()
    shutil.copy(assets.SHIPPED / assets.PROBE, folder)
    rows = [
        {"id": label, "text": text, "label": label, "source": "test"}
        for label, text in {"gsw": SHOPPING, "de": "Wir kaufen ein."}.items()
    ]
    for name in (assets.LID_TRAIN, assets.LID_TEST):
        (folder / name).write_bytes(gsw_eval.as_jsonl(rows))
    gsw_eval.install(folder)
    assert install(str(exports)).rows == {assets.LID_TRAIN: 2, assets.LID_TEST: 2, assets.PROBE: 3}


def test_repairs_a_damaged_install(exports):
    (install(str(exports)).folder / assets.LID_TRAIN).write_text("{")
    install(str(exports))
    assert mundart.detect(SHOPPING, model="baseline").label == "gsw"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut_off", "deu_sentences.tsv.bz2 broke off"),
        ("missing", "deu_sentences.tsv.bz2 is missing"),
        ("corrupt", "deu_sentences.tsv.bz2 is corrupt"),
        ("dead_links", "links no sentence"),
    ],
)
def test_a_failure_is_explained_and_changes_nothing(exports, home, tmp_path, fault, message):
    install(str(exports))
    before, modes = contents(home), {}
    german, scratch = exports / "deu/deu_sentences.tsv.bz2", tmp_path / "scratch"
    scratch.mkdir()
    if fault == "corrupt":
        german.write_bytes(german.read_bytes()[:-20])
    elif fault == "dead_links":
        standin.tatoeba(exports, links=[(11, 999), (999, 102)])
    else:
        modes[fault] = german.name
    with standin.publishing(exports, **modes) as url:
        done = running.mundart("fetch", "--tatoeba", url, TMPDIR=str(scratch))
    assert done.returncode != 0
    assert message in done.stderr
    assert contents(home) == before
    assert not list(scratch.iterdir())


def test_takes_one_origin_only(exports):
    done = running.mundart("fetch", "--from", exports, "--tatoeba", exports)
    assert "not allowed with" in done.stderr
