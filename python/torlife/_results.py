"""What the longer jobs give back. The names are those of the command's JSON and CSV."""

from dataclasses import dataclass
from typing import Any

Table = dict[str, Any]
"""Columns by name, as arrays of numbers or lists of texts. `pandas.DataFrame` takes one."""


@dataclass(frozen=True)
class Analysis:
    """What a pattern is and what it becomes. What does not apply is None.

    `kind` is empty, still_life, oscillator, spaceship, settles, grows or unknown.
    """

    input: str
    population: int
    kind: str
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    heat: float | None
    volatility: float | None
    apgcode: str | None
    lifespan: int | None
    final_population: dict[str, int] | None
    census: list[dict[str, Any]] | None
    ran_out: str | None
    growth: dict[str, Any] | None
    objects: list[dict[str, Any]] | None
    settles_at: int | None


@dataclass(frozen=True)
class Match:
    """Where a needle was found.

    `needle.advance(phase).rotate(rotate).flip(flip)` has its cells, once the top-left corner of
    their box is moved to x, y.
    """

    x: int
    y: int
    rotate: int
    flip: str
    phase: int


@dataclass(frozen=True, eq=False)
class Tables:
    """An ensemble's results, with a row for each soup, sample, group and kind of object."""

    runs: Table
    curves: Table
    summary: Table
    census: Table


@dataclass(frozen=True, eq=False)
class Haul:
    """A search's results: the objects, commonest first, and the soups that are worth a look."""

    census: Table
    notable: Table
