"""Views and look-ups on a torus, and what `step` refuses."""

import numpy as np
import pytest

import torlife


def test_views_and_look_ups_wrap_round_a_torus() -> None:
    board = np.random.default_rng(1).integers(0, 2, (100, 100), dtype=np.uint8)
    pattern = torlife.Pattern.from_numpy(board, torus=100)
    from_origin = np.roll(board, (-50, -50), axis=(0, 1))
    assert np.array_equal(pattern.to_numpy(view=(0, 0, 100, 100)), from_origin)
    assert np.array_equal(pattern.to_numpy(view=(-100, 0, 300, 200)), np.tile(from_origin, (2, 3)))
    assert np.array_equal(pattern.trajectory(0, view=(0, 0, 100, 100))[0], from_origin)
    assert [pattern[x, 170] for x in range(100)] == list(from_origin[70])
    assert [(x, -130) in pattern for x in range(100)] == list(from_origin[70] == 1)
    assert pattern.crop(0, 0, 100, 100) == pattern
    assert len(pattern.crop(40, 40, 20, 20)) == from_origin[40:60, 40:60].sum()


def test_step_refuses_a_pattern() -> None:
    glider = torlife.Pattern("glider", rule="B36/S23")
    for grid in (glider, [glider, glider]):
        with pytest.raises(TypeError, match="advance"):
            torlife.step(grid)
