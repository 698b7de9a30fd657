"""Measure the word hints against copying each word: python benchmarks/hints.py CORPUS"""

import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import report
from mundart.lexicon.hints import Hint, hints
from mundart.rows import read_jsonl
from mundart.text import plain, words

MODERN = ("tatoeba", "ntrex", "xsid")
SENTENCE_WORDS = 20


def read(corpus: Path, name: str) -> list[dict]:
    return [row for _, row in read_jsonl(corpus / "pairs" / f"{name}.dev.jsonl", ())]


def copies(text: str) -> list[Hint]:
    return [Hint(word[0], *word.span(), word[0], "copy") for word in words(text)]


def judge_speech(rows: list[dict], method) -> list[tuple[str | None, bool]]:
    """Each running word's source, and whether its hint equals the German word."""
    judged = []
    for row in rows:
        by_start = {hint.start: hint for hint in method(" ".join(w for w, _ in row["words"]))}
        start = 0
        for word, german in row["words"]:
            hint = by_start.get(start)
            given = hint is not None and hint.de is not None
            judged.append(
                (hint.source, plain(hint.de) == plain(german)) if given else (None, False)
            )
            start += len(word) + 1
    return judged


def judge_sentences(rows: list[dict], method) -> list[tuple[str | None, bool]]:
    """Each word's source, and whether all of its hint occurs in the German side."""
    judged = []
    for row in rows:
        german = {plain(word[0]) for word in words(row["de"])}
        for hint in method(row["gsw"]):
            judged.append((hint.source, bool(hint.de) and set(plain(hint.de).split()) <= german))
    return judged


def accuracy(name: str, judge, rows: list[dict]) -> dict:
    judged = judge(rows, hints)
    right = sum(correct for _, correct in judged)
    given = sum(source is not None for source, _ in judged)
    return {
        "text": name,
        "words": len(judged),
        "given a hint": f"{given / len(judged):.1%}",
        "right, of all words": f"{right / len(judged):.1%}",
        "right, of hints given": f"{right / given:.1%}",
        "copying, of all words": f"{statistics.mean(ok for _, ok in judge(rows, copies)):.1%}",
    }


def by_source(judged: list[tuple[str | None, bool]]) -> list[dict]:
    given = Counter(source for source, _ in judged if source)
    right = Counter(source for source, correct in judged if correct)
    return [
        {"source": source, "hints": count, "right": f"{right[source] / count:.1%}"}
        for source, count in given.most_common()
    ]


def milliseconds(text: str) -> float:
    """Processor time, which other work on the machine disturbs less than the clock."""
    start = time.thread_time()
    hints(text)
    return 1000 * (time.thread_time() - start)


def median_milliseconds(running: list[str]) -> float:
    starts = range(0, len(running) - SENTENCE_WORDS, SENTENCE_WORDS)
    return statistics.median(
        milliseconds(" ".join(running[at : at + SENTENCE_WORDS])) for at in starts
    )


def main(corpus: Path) -> None:
    load = milliseconds("hoi")
    load_detector = milliseconds("das ist ein Satz")
    speech = read(corpus, "archimob-words")
    modern = {name: read(corpus, name) for name in MODERN}
    table = [accuracy("ArchiMob speech", judge_speech, speech)]
    table += [accuracy(f"{name} pairs", judge_sentences, rows) for name, rows in modern.items()]
    hinted = [hint for row in modern["ntrex"] for hint in hints(row["gsw"])]
    unlisted = sorted({h.word.lower() for h in hinted if h.source in (None, "sound changes")})
    random.Random(0).shuffle(unlisted)
    times = {
        "first call, which loads the data": load,
        "first call that needs the detector, which loads it": load_detector,
        "20 words of news, median": median_milliseconds([hint.word for hint in hinted]),
        "20 words that no list holds, median": median_milliseconds(unlisted),
    }
    speed = [{"task": task, "processor ms": round(ms, 2)} for task, ms in times.items()]
    sources = by_source(judge_speech(speech, hints))
    report.save("hints", {"accuracy": table, "sources": sources, "speed": speed})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
