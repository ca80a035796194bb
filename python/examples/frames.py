"""Fills a 100x100 torus to 15%, and saves every fifth of 200 generations as PNGs and as a GIF."""

from pathlib import Path

import torlife

soup = torlife.soup(0.15, torus=100, seed=1)
soup.gif("animation.gif", 200, every=5, frames="generations", force=True)

frames = sorted(Path("generations").glob("gen-*.png"))
print(f"animation.gif, and {len(frames)} PNGs from {frames[0]} to {frames[-1]}")

# Each picture is a pattern file too.
last = torlife.Pattern(frames[-1])
print(f"generation {last.generation} has {last.population} cells")
