import pytest
from hypothesis import given
from hypothesis import strategies as st

from mundart import Memory
from mundart.text import char_ngrams

SENTENCES = st.text("abcä ", min_size=1).filter(str.strip)


@given(st.lists(SENTENCES, min_size=1), SENTENCES)
def test_the_index_finds_what_comparing_every_pair_finds(sentences, query):
    asked = set(char_ngrams(query))
    stored = [set(char_ngrams(sentence)) for sentence in sentences]
    expected = sorted((len(asked & grams) / len(asked | grams) for grams in stored), reverse=True)
    memory = Memory.from_pairs([(sentence, "x") for sentence in sentences], method="jaccard")
    assert [m.similarity for m in memory.nearest(query, k=3)] == pytest.approx(expected[:3])


def test_only_a_pair_above_the_floor_is_the_match():
    memory = Memory.from_pairs([("Mis Velo isch gääl", "Mein Fahrrad ist gelb")], method="jaccard")
    assert memory.align("mis velo isch gääl!").de == "Mein Fahrrad ist gelb"
    assert memory.align("Dis Auto isch kaputt") is None
    assert len(memory.nearest("Dis Auto isch kaputt")) == 1


def test_an_empty_memory_has_no_match():
    assert Memory.from_pairs([], method="jaccard").align("Hoi") is None
