"""What is kept by default: boards, marks, and the chance of a saved run."""

import pickle

import numpy as np
import pytest

import torlife
from torlife import Pattern, Simulation

MARKED = "x = 3, y = 3, rule = LifeHistory\nBA$2.C$3A!"


@pytest.mark.parametrize("density", [0, 0.1, 0.5])
def test_an_array_keeps_its_empty_border_until_it_takes_a_step(density):
    grid = np.zeros((9, 14), np.uint8)
    grid[2:6, 3:9] = np.random.default_rng(1).random((4, 6)) < density
    pattern = Pattern.from_numpy(grid)
    for same in [pattern, pickle.loads(pickle.dumps(pattern))]:
        assert np.array_equal(same.to_numpy(), grid)
    assert Pattern("x = 5, y = 5\n2$b3o!").advance().to_numpy().shape == (3, 1)


def test_marks_stay_until_they_are_flattened():
    pattern, glider = Pattern(MARKED), Pattern("bo$2bo$3o!")
    assert (pattern.rule, pattern.population, pattern.alive) == ("LifeHistory", 6, 5)
    assert pattern.flatten() == glider == Pattern(MARKED, rule="Life")
    assert pattern.digest != pattern.flatten().digest == glider.digest
    for source in [MARKED, pattern]:
        assert Pattern(source, rule="B36/S23", keep_states=True).rule == "B36/S23History"


def test_a_saved_run_goes_on_under_its_chance(tmp_path):
    soup = torlife.soup(0.4, torus=30, seed=1)
    soup.advance(7, alpha=0.5, noise=0.01, seed=3).save(tmp_path / "saved.rle")
    whole = soup.advance(20, alpha=0.5, noise=0.01, seed=3)
    saved = Pattern(tmp_path / "saved.rle")
    for pattern in [saved, pickle.loads(pickle.dumps(saved))]:
        with pytest.warns(UserWarning, match="alpha=0.5"):
            assert pattern.advance(until=20) == whole
    with pytest.warns(UserWarning, match="alpha=0.5"):
        simulation = Simulation(saved)
    simulation.advance(until=20)
    assert simulation.pattern == whole
    plain = torlife.step(saved.to_numpy(), 5)
    assert np.array_equal(saved.advance(5, alpha=1, noise=0).to_numpy(), plain)
    with pytest.raises(ValueError, match="past 3"):
        saved.advance(until=3, alpha=1, noise=0)
    with pytest.raises(ValueError, match="alpha=0.5"):
        saved.analyze()


def test_parity_is_part_of_a_pattern_whose_background_flashes():
    even, odd = (Pattern(f"#CXRLE Gen={n}\nx = 1, y = 1, rule = B026/S1\no!") for n in (0, 1))
    assert even != odd and even.digest != odd.digest
    with pytest.raises(ValueError, match="odd"):
        even | odd
