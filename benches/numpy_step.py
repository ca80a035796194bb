"""Times `torlife.step` beside a numpy loop on a 1024x1024 soup, and prints rows of a table."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import torlife

Grid = NDArray[np.uint8]


def by_numpy(grid: Grid, generations: int) -> Grid:
    """The fastest plain way: bytes, and four rolls in place of eight."""
    for _ in range(generations):
        columns = grid + np.roll(grid, 1, 0) + np.roll(grid, -1, 0)
        nine = columns + np.roll(columns, 1, 1) + np.roll(columns, -1, 1)
        grid = ((nine - grid | grid) == 3).view(np.uint8)
    return grid


def seconds(step: Callable[[Grid, int], Grid], grid: Grid, generations: int) -> float:
    start = time.perf_counter()
    step(grid, generations)
    return time.perf_counter() - start


torlife.set_limits(threads=1)
soup = torlife.soup(0.5, torus=1024, seed=1).to_numpy()
for generations, rounds in [(1, 500), (1000, 7)]:
    assert np.array_equal(torlife.step(soup, generations), by_numpy(soup, generations))
    times = [
        (seconds(torlife.step, soup, generations), seconds(by_numpy, soup, generations))
        for _ in range(rounds)
    ]
    ours, theirs = np.min(times, axis=0)
    print(
        f"| `torlife.step`, 1024x1024, to generation {generations:,} | {ours:.5f} s | | numpy "
        f"| {theirs:.5f} s | {theirs / ours:.2f}x as fast |"
    )
