import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

import mundart

LABELS = st.sampled_from(["gsw", "de", "other", "und"])


@given(st.lists(st.tuples(LABELS, LABELS), min_size=1))
def test_score_equals_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    result = mundart.eval.score(gold, predicted)
    assert result["n"] == len(pairs)
    assert result["accuracy"] == pytest.approx(accuracy_score(gold, predicted))
    assert result["macro_f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert list(result["per_class_f1"].values()) == pytest.approx(
        f1_score(gold, predicted, average=None)
    )


@pytest.mark.parametrize(("gold", "predicted"), [([], []), (["de"], ["de", "de"])])
def test_lists_that_cannot_be_compared_are_refused(gold, predicted):
    with pytest.raises(ValueError, match="labels"):
        mundart.eval.score(gold, predicted)
