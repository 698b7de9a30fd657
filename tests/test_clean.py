"""The contact scrubber: what it replaces, what it leaves, and its two guarantees."""

import random
import re
import time
import timeit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mundart import clean
from mundart.clean import scrub_pii

CONTACTS = {
    "[EMAIL]": [
        "anna@example.org",
        "anna.müller+chor@post.example.ch",
        "o'brien@example.org",
        "0791234567@example.org",
    ],
    "[URL]": [
        "https://example.org/a?b=1&c=anna@example.org#d",
        "HTTP://EXAMPLE.ORG",
        "www.example.de",
        "example.ch",
        "example.li/verein",
    ],
    "[HANDLE]": ["@anna", "@anna_b.92", "@anna@example.social"],
    "[PHONE]": [
        "+41 79 123 45 67",
        "+41791234567",
        "+41 (0)79 123 45 67",
        "+41 (0) 44 123 45 67",
        "+49 (0)30 1234567",
        "+33 3 12 34 56 78",
        "+1 (202) 555-0123",
        "0041 79 123 45 67",
        "0041 (0)79 1234567",
        "079/123 45 67",
        "079 / 123 45 67",
        "044 123 45 67",
        "044\u00a0123\u00a045\u00a067",
        "(044) 123 45 67",
        "079.123.45.67",
        "079-1234567",
        "0800 123 456",
    ],
}
KEPT = {
    "name": ["Anna Müller-Meier", "St.Galle"],
    "date": ["01.02.2024", "01.02.2024 12:30", "2024-01-02 08.30", "01/02/2024 - 03/02/2024"],
    "price": ["Fr. 1'250.50", "3 Stück @5.50", "+12.50", "1 050 000 000"],
    "year": ["1914-1918", "2019 2020 2021"],
    "isbn": ["978-3-0340-1234-5", "0-306-40615-2", "3-033-01234-5", "978-0-19-852663-6"],
    "digits": ["0791234567", "0041791234567", "12345678901234567890"],
    "prose": ["", "Er isch gsi.de Maa nöd", "Mir gönd.chunsch au?", "z.B. mir @ home"],
}
PIECES = [
    *"@@..++-/()[]' \n0014aLE_ü",
    *("www.", "http://", ".ch", "[URL]", "079", "+41", " 123 45 67", "(0)"),
    *(examples[0] for examples in CONTACTS.values()),
    "079 123 45 67",
]


@pytest.mark.parametrize("frame", ["{}", "Lueg: {}.", "Anna ({}), gäll", "«{}» 12 Mal"])
@pytest.mark.parametrize(
    ("placeholder", "contact"), [(name, one) for name, many in CONTACTS.items() for one in many]
)
def test_replaces_a_contact_and_nothing_around_it(placeholder, contact, frame):
    assert scrub_pii(frame.format(contact)) == frame.format(placeholder)


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, one) for kind, many in KEPT.items() for one in many]
)
def test_leaves_other_text_alone(kind, text):
    assert scrub_pii(text) == text


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("079 123 45 67/044 123 45 67", "[PHONE]/[PHONE]"),
        ("+41 79 123 45 67 044 123 45 67", "[PHONE] [PHONE]"),
        ("+41 79 123 45 67 12 Uhr", "[PHONE] 12 Uhr"),
        ("Tel.079 123 45 67,anna@example.org", "Tel.[PHONE],[EMAIL]"),
    ],
)
def test_tells_neighbours_apart(text, scrubbed):
    assert scrub_pii(text) == scrubbed


@given(st.text())
def test_is_idempotent_on_any_text(text):
    once = scrub_pii(text)
    assert scrub_pii(once) == once


def test_is_idempotent_on_contacts_that_run_into_each_other():
    rng = random.Random(0)
    for _ in range(30_000):
        text = "".join(rng.choices(PIECES, k=rng.randint(2, 9)))
        once = scrub_pii(text)
        assert scrub_pii(once) == once, text


def test_scanning_near_signs_finds_what_scanning_everything_does():
    rng, everywhere = random.Random(1), re.compile(clean._CONTACT)
    pieces = [*PIECES, "\t", *(one for many in CONTACTS.values() for one in many)]
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randint(2, 9)))
        assert scrub_pii(text) == everywhere.sub(lambda found: f"[{found.lastgroup}]", text)


def repeated_units():
    rng = random.Random(0)
    chosen = ["a", "a.", "a-", "a@", "@a.", "a'", "0", "0 ", "+1", " ", ".", "www.", "http://"]
    return chosen + ["".join(rng.choices(PIECES, k=rng.randint(1, 3))) for _ in range(15)]


@pytest.mark.parametrize("unit", repeated_units())
def test_time_grows_linearly(unit):
    def cost(start, length, calls):
        text = f"{start}{unit * (length // len(unit))} @"
        return timeit.timeit(lambda: scrub_pii(text), timer=time.thread_time, number=calls)

    # The same amount of text, whole and in 16 parts: quadratic work would cost 16 times as much.
    # CPU time and retries keep a busy machine out of it.
    for start in ("", "a@", "http://"):
        assert any(cost(start, 8000, 1) <= 5 * cost(start, 500, 16) for _ in range(5))
