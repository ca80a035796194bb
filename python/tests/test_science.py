"""Chance, batches, trajectories and sweeps."""

import copy
import io
import pickle

import numpy as np
import pandas
import pytest
from PIL import Image
from test_step import TYPES, by_numpy

import torlife
from torlife import Pattern, Simulation


@pytest.mark.parametrize("dtype", TYPES)
def test_a_batch_with_a_count_for_each_board(dtype):
    random = np.random.default_rng(1)
    boards = (random.random((3, 4, 7, 66)) < 0.4).astype(dtype)
    counts = random.integers(4, size=(3, 4))
    later = torlife.step(boards, counts, wrap=False)
    assert later.dtype == boards.dtype
    for index in np.ndindex(3, 4):
        expected = boards[index]
        for _ in range(counts[index]):
            expected = by_numpy(expected, wrap=False)
        assert np.array_equal(later[index], expected)
    assert torlife.step(boards[:0], counts[:0]).shape == (0, 4, 7, 66)
    for wrong in [counts[:2], -counts, counts + 0.5]:
        with pytest.raises(ValueError, match="generations"):
            torlife.step(boards, wrong)


def test_every_call_meets_the_same_luck():
    soup, chance = (
        torlife.soup(0.4, torus=(70, 9), seed=1),
        {"alpha": 0.6, "noise": "2%", "seed": 5},
    )
    frames = soup.trajectory(6, **chance)
    assert np.array_equal(soup.advance(6, **chance), frames[-1])
    assert np.array_equal(soup.curve(6, **chance), frames.sum(axis=(1, 2)))
    for generation in range(6):
        later = torlife.step(frames[generation], generation=generation, **chance)
        assert np.array_equal(later, frames[generation + 1])
    simulation = Simulation(soup, **chance)
    simulation.advance(2)
    for other in [copy.copy(simulation), pickle.loads(pickle.dumps(simulation))]:
        other.advance(4)
        assert np.array_equal(other.pattern, frames[-1])


def test_a_boards_draws_are_the_same_for_ever():
    """The row is from a script that follows the definition in the manual."""
    flipped = torlife.step(np.zeros((3, 1, 12), int), noise=0.5, seed=9, generation=7)
    assert flipped[2, 0].tolist() == [1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 1, 1]


def test_a_generator_gives_each_call_fresh_draws():
    def two_steps(seed):
        return [torlife.step(np.zeros((9, 9)), noise=0.5, seed=seed) for _ in range(2)]

    assert np.array_equal(*two_steps(1))
    assert not np.array_equal(*two_steps(np.random.default_rng(1)))
    assert np.array_equal(two_steps(np.random.default_rng(1)), two_steps(np.random.default_rng(1)))
    assert Simulation(Pattern("glider"), alpha=0.5).seed != Simulation(Pattern(), alpha=0.5).seed


def test_chance_that_has_no_meaning_says_why():
    with pytest.raises(ValueError, match="alpha is a probability"):
        Pattern("glider").advance(alpha=1.5)
    with pytest.raises(ValueError, match="finite grid"):
        Pattern("glider").advance(noise=0.1)
    with pytest.warns(UserWarning, match="no effect"):
        Pattern("glider").advance(seed=1)


def test_windows_onto_a_run():
    glider, view = Pattern("glider"), (-1, 0, 9, 8)
    assert glider.trajectory(100, every=2).shape == (51, 28, 28)
    frames = glider.trajectory(5, view=view)
    assert np.array_equal(frames, [glider.advance(n).to_numpy(view=view) for n in range(6)])
    assert frames[0, 0].tolist() == [0, 0, 1, 0, 0, 0, 0, 0, 0]
    with pytest.raises(torlife.LimitError, match="trajectory"):
        glider.trajectory(10**9)
    ship = Pattern("A$B!", rule="/2/3")
    assert ship.coordinates(states=True).tolist() == [[0, 0, 1], [0, 1, 2]]
    assert np.asarray(ship, dtype=float).tolist() == [[1.0], [2.0]]
    assert Pattern.from_coordinates(glider) == glider
    assert glider.digest == glider.rotate(90).digest != ship.digest


def test_settle_gives_published_lifespans():
    ash, lifespan, period = Pattern("r-pentomino").settle()
    assert (len(ash), ash.generation, lifespan, period) == (116, 1103, 1103, 4)
    assert Pattern("r-pentomino").settle(500) == (Pattern("r-pentomino").advance(500), None, None)


def test_an_ensemble_sweeps_rules_and_chance():
    with pytest.warns(RuntimeWarning, match="end_density"):
        tables = torlife.ensemble(
            torus=10,
            density=0.4,
            seeds=range(2),
            generations=40,
            rule=["B3/S23..B36/S23", "Seeds"],
            alpha=[0.5, 1],
            noise=0.01,
        )
    runs = pandas.DataFrame(tables.runs)
    assert list(runs.rule.unique()) == ["B3/S23", "B36/S23", "B2/S"]
    for run in runs.itertuples():
        soup = torlife.soup(0.4, torus=10, seed=run.seed, rule=run.rule)
        assert (
            len(soup.advance(40, alpha=run.alpha, noise=run.noise, seed=run.seed)) == run.population
        )
    means = runs.groupby(["rule", "alpha"], sort=False).population.mean() / 100
    assert np.allclose(tables.summary["end_density"], means)


def test_a_notebook_plays_a_gif_and_draws_a_simulation():
    gif = Pattern("glider").gif(generations=8, scale=2)
    assert Image.open(io.BytesIO(gif.data)).n_frames == 9
    assert gif._repr_html_().startswith('<img src="data:image/gif;base64,R0lGOD')
    assert Simulation(Pattern("glider"))._repr_png_() == Pattern("glider")._repr_png_()
