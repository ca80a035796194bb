"""Measures avalanches as Bak, Chen and Creutz did: adds one cell to ash, and lets it settle again."""

import numpy as np

import torlife

SIDE = 100

random = np.random.default_rng(1)
ash, _, _ = torlife.soup(0.375, torus=SIDE, seed=1).settle()
durations: list[int] = []
while len(durations) < 1000:
    # A torus is centred on the origin.
    cell = torlife.Pattern.from_coordinates([random.integers(SIDE, size=2) - SIDE // 2])
    if not ash & cell:
        ash, lifespan, _ = (ash | cell).settle()
        if lifespan is not None:
            durations.append(lifespan)

counts, edges = np.histogram(durations, bins=4 ** np.arange(8))
for count, shortest, end in zip(counts, edges[:-1], edges[1:], strict=True):
    print(f"{shortest:>5} to {end - 1:>5} generations: {count:>4} avalanches")
