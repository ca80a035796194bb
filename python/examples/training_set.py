"""Makes pairs of boards for the reverse problem: given a board, guess it some generations earlier."""

import multiprocessing

import numpy as np
from numpy.typing import NDArray

import torlife

Boards = NDArray[np.bool_]


def make_part(seed: int) -> tuple[NDArray[np.int64], Boards, Boards]:
    """Returns the generations between the boards of each pair, the earlier ones and the later."""
    torlife.set_limits(threads=1)
    random = np.random.default_rng(seed)
    densities = random.uniform(0.01, 0.99, size=(5000, 1, 1))
    # The first few generations take a soup to the kind of board that Life really has.
    start = torlife.step(random.random((5000, 25, 25)) < densities, 5)
    deltas = random.integers(1, 6, size=len(start))
    stop = torlife.step(start, deltas)
    has_cells = stop.any(axis=(1, 2))
    return deltas[has_cells], start[has_cells], stop[has_cells]


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        parts = pool.map(make_part, range(4))
    deltas, start, stop = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    np.savez_compressed("training.npz", deltas=deltas, start=start, stop=stop)
    print(f"training.npz has {len(deltas)} pairs")
