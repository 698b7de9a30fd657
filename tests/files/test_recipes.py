"""The recipes in docs/clusters.md, run as they are printed there."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest

import mundart
from running import ROOT, environment

DOC = (ROOT / "docs" / "clusters.md").read_text(encoding="utf-8")
PANDAS, DATASETS = re.findall(r"```python\n(.*?)```", DOC, re.DOTALL)


def test_the_pandas_recipe_labels_every_row():
    names = {}
    exec(PANDAS, names)
    frame = names["frame"]
    assert frame["mundart_label"].tolist() == ["gsw", "und", "de"]
    assert frame["mundart_confidence"][1] == 0
    assert frame["text"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_the_pandas_recipe_takes_any_missing_value_and_any_index(dtype):
    texts = [float("nan"), "Das isch mega guet gsi", pd.NA, None]
    frame = pd.DataFrame({"text": pd.Series(texts, index=[9, 2, 2, 0], dtype=dtype)})
    names = {"frame": frame}
    exec(re.sub(r"frame = pd\.DataFrame.*", "", PANDAS), names)
    assert names["frame"]["mundart_label"].tolist() == ["und", "gsw", "und", "und"]


def test_the_datasets_recipe_gives_the_library_s_answers_from_several_processes(tmp_path):
    assert "num_proc=2" in DATASETS
    report = "    import json; print(json.dumps([tagged.to_dict(), len(swiss)]))\n"
    script = tmp_path / "recipe.py"
    script.write_text(DATASETS + report, encoding="utf-8")
    offline = environment(HF_HOME=str(tmp_path), HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1")
    done = subprocess.run(
        [sys.executable, script], env=offline, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    tagged, kept = json.loads(done.stdout)
    assert tagged["mundart_label"] == ["gsw", "und", "de", "gsw"]
    assert tagged["mundart_confidence"] == mundart.detect_many(tagged["text"]).confidences
    assert kept == 2
