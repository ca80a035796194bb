"""The Game of Life on any torus or the plane, with numpy in and out.

>>> import torlife
>>> torlife.step([[0, 1, 0], [0, 1, 0], [0, 1, 0]], wrap=False).tolist()
[[0, 0, 0], [1, 1, 1], [0, 0, 0]]
>>> torlife.Pattern("r-pentomino").analyze().lifespan
1103

Long calls let other threads run, and stop on Ctrl-C. Where a call has a `progress` argument, pass
True to see a line on standard error, or a function to have it called with `(done, total)`.

A bad pattern, rule or value raises ValueError, a failed read or write raises OSError, and reaching
a limit (see `set_limits`) raises LimitError. Anything assumed in reading a file, or lost in writing
one, is reported as a UserWarning.
"""

from ._results import Analysis, Gif, Haul, Match, Page, Tables
from ._torlife import (
    LimitError,
    Pattern,
    Simulation,
    __version__,
    ensemble,
    hashsoup,
    read_each,
    search,
    set_limits,
    soup,
    step,
)

__all__ = [
    "Analysis",
    "Gif",
    "Haul",
    "LimitError",
    "Match",
    "Page",
    "Pattern",
    "Simulation",
    "Tables",
    "__version__",
    "ensemble",
    "hashsoup",
    "read_each",
    "search",
    "set_limits",
    "soup",
    "step",
]
