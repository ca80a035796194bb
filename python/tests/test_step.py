"""`torlife.step` against a numpy loop."""

import numpy as np
import pytest

import torlife

TYPES = [bool, "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "f4", "f8"]


def by_numpy(grid, wrap, born=(3,), survives=(2, 3), states=2, reach=1):
    height, width = grid.shape
    alive = (grid == 1).astype(int)
    padded = np.pad(alive, reach, mode="wrap" if wrap else "constant")
    span = range(2 * reach + 1)
    counts = sum(padded[y : y + height, x : x + width] for y in span for x in span) - alive
    lives = (grid == 0) & np.isin(counts, born) | (grid == 1) & np.isin(counts, survives)
    aged = np.where(grid == 0, 0, (grid.astype(int) + 1) % states)
    return np.where(lives, 1, aged).astype(grid.dtype)


@pytest.mark.parametrize("seed", range(88))
def test_any_shape_type_order_and_stride(seed):
    random = np.random.default_rng(seed)
    shape = random.choice([1, 2, 3, 17, 63, 64, 65, 130], 2)
    whole = (random.random(2 * shape) < 0.4).astype(TYPES[seed % len(TYPES)])
    views = [whole, whole.T, whole[::2, ::-2], np.broadcast_to(whole[0], whole.shape)]
    grid, wrap, generations = views[seed % 4], seed % 3 > 0, seed % 7
    before, expected = grid.copy(), grid
    for _ in range(generations):
        expected = by_numpy(expected, wrap)
    result = torlife.step(grid, generations, wrap=wrap)
    assert result.dtype == grid.dtype and np.array_equal(result, expected)
    assert np.array_equal(grid, before) and not np.shares_memory(grid, result)


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize(
    ("rule", "definition"),
    [
        ("HighLife", {"born": (3, 6)}),
        ("B03/S23", {"born": (0, 3)}),
        ("345/2/200", {"born": (2,), "survives": (3, 4, 5), "states": 200}),
        (
            "R3,C4,S5-14,B9-11",
            {"born": range(9, 12), "survives": range(5, 15), "states": 4, "reach": 3},
        ),
    ],
)
def test_other_rules(rule, definition, wrap):
    random = np.random.default_rng(1)
    states = random.integers(definition.get("states", 2), size=(40, 70))
    grid = expected = np.where(random.random(states.shape) < 0.6, states % 2, states)
    for _ in range(6):
        expected = by_numpy(expected, wrap, **definition)
    assert np.array_equal(torlife.step(grid, 6, rule=rule, wrap=wrap), expected)


@pytest.mark.parametrize(
    ("grid", "options", "cause"),
    [
        (np.zeros(5), {}, r"shape \(5,\)"),
        (np.zeros((0, 4)), {}, "no cells"),
        ([[0, 2]], {}, "state 2"),
        ([[0, -1]], {}, "-1"),
        ([[257, 1]], {}, "257"),
        ([[0.5, 1]], {}, "whole numbers"),
        ([[np.nan, 1]], {}, "nan"),
        ([["O", "."]], {}, "booleans or integers"),
        ([[True]], {"rule": "/2/3"}, "cannot hold the 3 states"),
        (np.zeros((2, 2), "i1"), {"rule": "/2/200"}, "cannot hold"),
        ([[1]], {"rule": "B9/S"}, "B9/S"),
        ([[1]], {"rule": "B3/S23:T5,5"}, "not the array's"),
        ([[1]], {"generations": -1}, "whole number"),
    ],
)
def test_what_is_impossible_says_why(grid, options, cause):
    with pytest.raises(ValueError, match=cause):
        torlife.step(grid, **options)
