"""Rule tables and LifeHistory."""

import pickle

import numpy as np
import pytest

import torlife
from torlife import Pattern

SLIDE = """@RULE Slide
@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
1,0,0,2
1,2,0,2
0,1,0,1
"""


def test_a_table_is_given_by_name_path_or_text(tmp_path, monkeypatch):
    (tmp_path / "Slide.rule").write_text(SLIDE)
    row = np.array([[1, 0, 0, 0]])
    for rule in [SLIDE, str(tmp_path / "Slide.rule"), tmp_path / "Slide.rule"]:
        assert torlife.step(row, 2, rule=rule).tolist() == [[2, 2, 1, 0]]
    with pytest.raises(ValueError, match="Slide.rule"):
        torlife.step(row, rule="Slide")
    assert Pattern("o!", rule="Slide", rule_dir=tmp_path).advance(2).population == 3
    monkeypatch.setenv("TORLIFE_RULE_PATH", str(tmp_path))
    assert torlife.step(row, rule="Slide").tolist() == [[2, 1, 0, 0]]
    with pytest.warns(UserWarning, match="read as 2"):
        Pattern(rule=SLIDE + "0,0,1,2x")


def test_a_pickle_carries_its_table_and_its_marks():
    for pattern in [Pattern("o!", rule=SLIDE), Pattern("glider", rule="LifeHistory")]:
        later = pattern.advance(3)
        copy = pickle.loads(pickle.dumps(later))
        assert copy == later and copy.advance(2) == pattern.advance(5)
