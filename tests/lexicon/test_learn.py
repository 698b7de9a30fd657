"""Learning the word statistics from a tiny made-up corpus, and reading them back."""

import gzip
import json

import pytest

from mundart.errors import DataError
from mundart.lexicon.hints import hints_from
from mundart.lexicon.learn import learn
from mundart.lexicon.store import read_glossary, read_statistics, write_statistics
from mundart.lexicon.vocabulary import Vocabulary

GLOSSARY = {"chind": "Kind", "chalt": "kalt", "chopf": "Kopf", "chorb": "Korb", "chalb": "Kalb"}


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "train").mkdir()
    (tmp_path / "pairs").mkdir()
    row = {"text": "Ein Kamel sucht leise den Kompass", "label": "de"}
    (tmp_path / "train" / "toy.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    pair = json.dumps({"gsw": "suecht lyslig", "de": "sucht leise"})
    (tmp_path / "pairs" / "toy.train.jsonl").write_text(f"{pair}\n" * 5)
    (tmp_path / "pairs" / "toy.dev.jsonl").write_text("never read")
    return tmp_path


def test_alignments_and_sound_changes_are_learned(corpus):
    write_statistics(learn(corpus, GLOSSARY), corpus / "out")
    vocabulary = Vocabulary(GLOSSARY, read_statistics(corpus / "out"))
    assert [(hint.de, hint.source) for hint in hints_from(vocabulary, "lyslig chompass")] == [
        ("leise", "aligned pairs"),
        ("Kompass", "sound changes"),
    ]


def test_learning_twice_gives_the_same_bytes(corpus):
    for name in "ab":
        write_statistics(learn(corpus, GLOSSARY), corpus / name)
    assert (corpus / "a").read_bytes() == (corpus / "b").read_bytes()


def test_a_corpus_without_german_is_refused(tmp_path):
    with pytest.raises(DataError, match="no rows"):
        learn(tmp_path, GLOSSARY)


@pytest.mark.parametrize("content", [b"broken", gzip.compress(b'{"format": 0}')])
def test_unusable_statistics_are_reported_by_file(tmp_path, content):
    (tmp_path / "stats").write_bytes(content)
    with pytest.raises(DataError, match="stats"):
        read_statistics(tmp_path / "stats")


def test_a_broken_glossary_row_is_reported_by_line(tmp_path):
    (tmp_path / "glossary.tsv").write_text("# note\nchind\tKind\nchalt\n")
    with pytest.raises(DataError, match="line 3"):
        read_glossary(tmp_path / "glossary.tsv")
