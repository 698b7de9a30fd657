"""Compute the shipped word statistics: python benchmarks/learn_hints.py CORPUS"""

import sys
from pathlib import Path

from mundart.assets import SHIPPED
from mundart.lexicon.learn import learn
from mundart.lexicon.store import GLOSSARY, STATISTICS, read_glossary, write_statistics

if __name__ == "__main__":
    statistics = learn(Path(sys.argv[1]), read_glossary(SHIPPED / GLOSSARY))
    write_statistics(statistics, SHIPPED / STATISTICS)
