"""The Game of Life on any torus or the plane, with numpy in and out.

>>> import torlife
>>> torlife.step([[0, 1, 0], [0, 1, 0], [0, 1, 0]], wrap=False).tolist()
[[0, 0, 0], [1, 1, 1], [0, 0, 0]]
>>> torlife.Pattern("r-pentomino").analyze().lifespan
1103

Long calls let other threads run, and stop on Ctrl-C. Those with a `progress` argument take True,
for a line on standard error, or a function of the work done and the work in all. Errors are
ValueError, OSError or LimitError, and what is only doubtful goes through `warnings`.
"""

from ._results import Analysis, Haul, Match, Tables
from ._torlife import (
    LimitError,
    Pattern,
    Simulation,
    __version__,
    ensemble,
    hashsoup,
    search,
    set_limits,
    soup,
    step,
)

__all__ = [
    "Analysis",
    "Haul",
    "LimitError",
    "Match",
    "Pattern",
    "Simulation",
    "Tables",
    "__version__",
    "ensemble",
    "hashsoup",
    "search",
    "set_limits",
    "soup",
    "step",
]
