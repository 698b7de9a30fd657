"""Make data/spelling.json from the training pairs: python benchmarks/learn_spelling.py CORPUS"""

import sys
from collections import defaultdict
from pathlib import Path

from lookup_protocol import read
from mundart import assets
from mundart.lookup.variation import learn

if __name__ == "__main__":
    groups = defaultdict(list)
    for name in ("wenker", "ntrex", "xsid"):
        for row in read(Path(sys.argv[1]), f"{name}.train"):
            groups[row["group"]].append(row["gsw"])
    (assets.SHIPPED / assets.SPELLING).write_text(learn(groups.values()).to_json(), "utf-8")
