"""Curves with columns, maps and pages."""

import html

import numpy as np
import pandas as pd
import pytest

import torlife
from torlife import Pattern, Simulation


def test_columns_are_those_of_the_definition_and_suit_pandas():
    soup = torlife.soup(0.4, torus=(20, 10), seed=1)
    frames = soup.trajectory(30).astype(int)
    table = pd.DataFrame(soup.curve(30, columns=["generation", "births", "density"]))
    assert table.dtypes.tolist() == [np.int64, np.int64, np.float64]
    assert table.births.tolist() == [0, *(np.diff(frames, axis=0) == 1).sum(axis=(1, 2))]
    assert table.density.tolist() == (frames.sum(axis=(1, 2)) / 200).tolist()
    assert np.isnan(Pattern("o!").curve(1, columns=["x"])["x"]).tolist() == [False, True]
    with pytest.raises(ValueError, match="density"):
        soup.curve(1, columns=["mass"])


def test_a_simulation_goes_on_after_its_curve():
    life = Simulation(Pattern("r-pentomino"))
    curve = life.curve(1103, log_samples=1, columns=["generation", "population"])
    assert curve["generation"].tolist() == [0, 1, 10, 100, 1000, 1103]
    assert (life.generation, life.curve(2).tolist()) == (1103, [116] * 3)


@pytest.mark.parametrize("torus", [(70, 33), False])
def test_maps_are_the_sums_of_a_trajectory(torus):
    soup = torlife.soup(0.4, torus=torus, seed=2)
    frames = soup.trajectory(100)
    assert np.array_equal(soup.map("alive", 100), frames.sum(axis=0))
    assert np.array_equal(soup.map("changes", 100), (frames[1:] != frames[:-1]).sum(axis=0))
    assert Pattern("blinker").map("period").tolist() == [[0, 2, 0], [2, 1, 2], [0, 2, 0]]


def test_a_pattern_tells_its_grid_and_may_be_larger_than_it():
    assert (Pattern("glider").grid, Pattern("glider", torus=(9, 8)).grid) == ("plane", "T9,8")
    with pytest.raises(ValueError, match="oversize="):
        Pattern("5o!", torus=3)
    assert [len(Pattern("o3bo!", torus=3, oversize=action)) for action in ("wrap", "clip")] == [
        2,
        0,
    ]


def test_a_notebook_gets_the_page_that_is_saved(tmp_path):
    glider = Pattern("glider")
    assert glider.html(tmp_path / "a.html", 8) is None
    page = glider.html(generations=8)
    assert page.data == (tmp_path / "a.html").read_bytes()
    assert html.unescape(page._repr_html_().split('"')[1]) == page.data.decode()
