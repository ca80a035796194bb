"""Times the calls that take arrays beside plain numpy, or beside each other, as rows of a table."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import torlife

Grid = NDArray[np.uint8]
Job = Callable[[], Any]


def by_numpy(grid: Grid, generations: int) -> Grid:
    """The fastest plain way: bytes, and four rolls in place of eight."""
    for _ in range(generations):
        columns = grid + np.roll(grid, 1, -2) + np.roll(grid, -1, -2)
        nine = columns + np.roll(columns, 1, -1) + np.roll(columns, -1, -1)
        grid = ((nine - grid | grid) == 3).view(np.uint8)
    return grid


def asynchronously(grid: Grid, generations: int) -> Grid:
    random = np.random.default_rng(1)
    for _ in range(generations):
        is_updated = random.random(grid.shape, dtype=np.float32) < 0.5
        grid = np.where(is_updated, by_numpy(grid, 1), grid)
    return grid


def avalanches(settle: Callable[[torlife.Pattern], torlife.Pattern]) -> torlife.Pattern:
    ash = settle(torlife.soup(0.375, torus=100, seed=1))
    for place in np.random.default_rng(1).integers(-50, 50, size=(3000, 1, 2)):
        ash = settle(ash ^ torlife.Pattern.from_coordinates(place))
    return ash


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def compare(name: str, ours: Job, peer: str, theirs: Job, rounds: int) -> None:
    own, other = np.min([(seconds(ours), seconds(theirs)) for _ in range(rounds)], axis=0)
    print(f"| {name} | {own:.3g} s | {peer} | {other:.3g} s | {other / own:.2f} |")


def soup(side: int) -> Grid:
    return torlife.soup(0.5, torus=side, seed=1).to_numpy()


def beside_numpy(name: str, grid: Grid, generations: int, rounds: int) -> None:
    assert np.array_equal(torlife.step(grid, generations), by_numpy(grid, generations))
    ours, theirs = lambda: torlife.step(grid, generations), lambda: by_numpy(grid, generations)
    compare(name, ours, "numpy", theirs, rounds)


torlife.set_limits(threads=1)
large, medium, odd, even = soup(1024), soup(256), soup(63), soup(64)
floats = large.astype(np.float32)
boards = np.random.default_rng(1).integers(2, size=(10_000, 25, 25), dtype=np.uint8)
beside_numpy("`step`, 1024x1024, one generation", large, 1, 500)
beside_numpy("`step`, 1024x1024, 1,000 generations", large, 1000, 5)
beside_numpy("`step`, 10,000 boards of 25x25, one generation", boards, 1, 50)
compare(
    "`step`, 1024x1024 `float32`",
    lambda: torlife.step(floats),
    "`uint8`",
    lambda: torlife.step(large),
    500,
)
compare("`step`, 63x63", lambda: torlife.step(odd), "64x64", lambda: torlife.step(even), 5000)
compare(
    "`step`, alpha 0.5 on 256x256, 1,000 generations",
    lambda: torlife.step(medium, 1000, alpha=0.5, seed=1),
    "numpy",
    lambda: asynchronously(medium, 1000),
    5,
)
compare(
    "`settle`, 3,000 avalanches on 100x100",
    lambda: avalanches(lambda pattern: pattern.settle()[0]),
    "`analyze`",
    lambda: avalanches(lambda pattern: pattern.advance(pattern.analyze().lifespan or 0)),
    2,
)
