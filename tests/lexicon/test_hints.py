"""What a reader gets from `hints`, with the shipped data."""

import random
import time
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from mundart.lexicon.hints import hints
from mundart.text import words


def german(text):
    return [hint.de for hint in hints(text)]


@pytest.mark.parametrize(
    ("word", "de"),
    [
        ("chunsch", "kommst"),
        ("CHUNSCH", "kommst"),
        ("gsi", "gewesen"),
        ("hämmer", "haben wir"),
        ("öppis", "etwas"),
        ("oeppis", "etwas"),
        (unicodedata.normalize("NFD", "öppis"), "etwas"),
        ("poschte", "einkaufen"),
        ("lose", "hören"),
        ("schmöcke", "riechen"),
        ("Estrich", "Dachboden"),
        ("guuuuet", "gut"),
        ("zììt", "Zeit"),
        ("d'Chind", "die Kinder"),
        ("zBärn", "in Bern"),
        ("gaht’s", "geht es"),
        ("hani", "habe ich"),
        ("mondfinschternis", "Mondfinsternis"),
        ("Chinderzimmer", "Kinderzimmer"),
        ("Gurke", "Gurke"),
        ("bringunt", "bringen"),
    ],
)
def test_a_dialect_word_gets_its_german_form(word, de):
    assert german(word) == [de]


@pytest.mark.parametrize(
    ("text", "position", "de"),
    [
        ("i ha hunger", 0, "ich"),
        ("si wohnt i de Stadt", 2, "in"),
        ("mer händ Ferie", 0, "wir"),
        ("i ga itz ids Bett", 1, "gehe"),
        ("das gfallt mer guet", 2, "mir"),
        ("si isch geschter cho", 3, "gekommen"),
        ("si cha morn cho", 3, "kommen"),
        ("er schaffet z Basel", 2, "in"),
        ("Mir gönd jetzt hei", 3, "heim"),
        ("Ich gang hei", 1, "gehe"),
        ("Ich gang hei", 2, "heim"),
        ("Mir hei Hunger", 1, "haben"),
        ("Mini Chind schlafed", 2, "schlafen"),
        ("Si si geschter cho", 1, "sind"),
        ("Si si geschter cho", 3, "gekommen"),
        ("si isch z Fuess cho", 4, "gekommen"),
        ("Ich ha de Schlüssel verlore", 2, "den"),
        ("d Frau, wo det singt", 2, "die"),
        ("d Stadt, wo mer wohned", 2, "wo"),
    ],
)
def test_neighbours_settle_an_ambiguous_word(text, position, de):
    assert german(text)[position] == de


def test_german_words_names_and_numbers_get_themselves():
    text = "wir haben den Hund im Garten gesehen"
    assert german(text) == text.split()
    assert german("mit Okonkwo am 7.30")[1::2] == ["Okonkwo", "7.30"]


def test_a_german_sentence_keeps_its_false_friends():
    text = "Der Estrich im Keller muss noch trocknen"
    assert german(text)[1:] == text.split()[1:]


def test_a_sentence_in_another_language_gets_no_hints_and_its_neighbour_does():
    assert german("I want to buy a house. Chunsch hüt?") == [None] * 6 + ["kommst", "heute"]


@pytest.mark.parametrize("word", ["Gschnurpfli", "xqzvbnk", "你好"])
def test_an_unknown_word_gets_no_hint(word):
    hint = hints(f"das isch {word}")[-1]
    assert (hint.de, hint.source) == (None, None)


def test_each_hint_names_its_source():
    assert [hint.source for hint in hints("öppis 12 Mondfinschternis Okonkwo Regierung")] == [
        "model-written glossary",
        "number",
        "sound changes",
        "name",
        "already German",
    ]


def test_any_text_gets_one_hint_a_word_at_its_offsets():
    rng = random.Random(0)
    pieces = [
        *"dszDSZaeiuäèßİ'’ .,\n\t7½ﷺ\u0301\u00ad\ud800\0😀",
        "chind",
        "Bärn",
        "use",
        "mer",
        "@",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(14)))
        found = hints(text)
        assert [(hint.start, hint.end) for hint in found] == [word.span() for word in words(text)]
        for hint in found:
            assert hint.word == text[hint.start : hint.end]
            assert hint.de != ""
            assert (hint.de is None) == (hint.source is None)


@pytest.mark.parametrize("kind", ["one word", "apostrophes", "ambiguous", "unseen"])
def test_100_000_characters_take_seconds(kind):
    text = {
        "one word": "ab" * 50_000,
        "apostrophes": "d'" * 50_000,
        "ambiguous": "de i " * 20_000,
        "unseen": "".join(random.Random(0).choices("aeiuäschtrlng  ", k=100_000)),
    }[kind]
    start = time.process_time()
    hints(text)
    assert time.process_time() - start < 10


def test_threads_get_the_same_hints():
    text = "mer gönd hüt go poschte"
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hints, [text] * 20)) == [hints(text)] * 20
