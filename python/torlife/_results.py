"""The results of the methods of `Pattern`, and of `ensemble` and `search`.

Attributes and columns have the same names as in the JSON and CSV of the `torlife` command.
"""

from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from typing import Any

Table = dict[str, Any]
"""Columns by name, each a numpy array or a list of strings. Pass it to `pandas.DataFrame`."""


@dataclass(frozen=True)
class Analysis:
    """The result of `Pattern.analyze`. An attribute that does not apply to the pattern is None.

    Attributes:
        input: The pattern's name, or "" if it has none.
        population: The population at the start.
        kind: "empty", "still_life", "oscillator", "spaceship", "settles" (becomes periodic objects,
            or dies), "grows" (as a gun or a puffer does) or "unknown".
        period: The period of the pattern, of what remains of it, or of its growth.
        dx, dy: How far the pattern moves in one period. If it grows, how far its engine moves.
        speed: That movement as text, such as "c/4 diagonal".
        heat: The mean number of cells that change in a generation.
        volatility: Of the cells that are ever alive, the share that are not always alive.
        apgcode: Catagolue's name for the pattern.
        lifespan: The number of generations until the pattern has settled.
        final_population: The "min" and "max" of the population over one final period.
        census: The "apgcode", "name" and "count" of each kind of object that remains.
        ran_out: Why the kind is "unknown": the analysis ran out of "generations" or of "work".
        growth: For a pattern that grows, its "kind" (such as "gun"), its "cells_per_period", and
            under "emits" a census of one period's output.
        objects: With `objects=True`, each remaining object with its position and movement.
        settles_at: The pattern's own generation plus `lifespan`.
        name: The pattern's name, or None.
        reached, last_population: For "unknown", the generation and the population at which it gave up.
        growth_exponent: For "unknown", an estimate of the slope of log population against log
            generation. It is about 2 for a breeder.
        rule: The pattern's rule, with any grid.

    The other attributes are None without `details=True`:
        mod: The generations until the pattern recurs in any orientation.
        symmetry: The symmetry of the given phase, by Catagolue's name.
        min_population, max_population: Over one period, or else up to the lifespan.
        peak_generation: The first generation with the greatest population.
        envelope: The "x", "y", "width" and "height" of the box that holds one whole period.
        rotor, stator: How many cells of an oscillator change, and how many are always alive.
        strict_volatility: The share of those cells whose own period is the full period.
        temperature: `heat` divided by the sum of `rotor` and `stator`.
        rule_range: The "min", "max", "isotropic_min" and "isotropic_max" of the rules without B0
            under which every phase evolves as it does here.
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
    name: str | None = None
    mod: int | None = None
    symmetry: str | None = None
    min_population: int | None = None
    max_population: int | None = None
    peak_generation: int | None = None
    envelope: dict[str, int] | None = None
    rotor: int | None = None
    stator: int | None = None
    strict_volatility: float | None = None
    temperature: float | None = None
    rule_range: dict[str, str | None] | None = None
    reached: int | None = None
    last_population: int | None = None
    growth_exponent: float | None = None
    rule: str | None = None


@dataclass(frozen=True)
class Match:
    """One place where `Pattern.find` found the pattern that it looked for, the needle.

    The matched cells are those of `needle.advance(phase).rotate(rotate).flip(flip)`, moved so that
    the top-left corner of their bounding box is at (x, y). They are there in `generation`.
    """

    x: int
    y: int
    rotate: int
    flip: str
    phase: int
    generation: int = 0


@dataclass(frozen=True)
class Gif:
    """The result of `Pattern.gif` with no path: an animation, which a notebook plays.

    Attributes:
        data: The bytes of the GIF file.
    """

    data: bytes = field(repr=False)

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{b64encode(self.data).decode()}"
        return f'<img src="{source}" alt="An animation of the pattern">'


@dataclass(frozen=True)
class Page:
    """The result of `Pattern.html` with no path: a web page, which a notebook plays.

    Attributes:
        data: The bytes of the HTML file.
    """

    data: bytes = field(repr=False)

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{escape(self.data.decode())}" title="A player of the pattern" '
            'sandbox="allow-scripts allow-downloads" width="100%" height="600" style="border: 0">'
            "</iframe>"
        )


@dataclass(frozen=True, eq=False)
class Tables:
    """The result of `ensemble`, as four tables.

    Each table has the columns `width`, `height`, `density`, `rule`, `alpha` and `noise`, which
    identify a group of soups that differ only in their seeds.

    Attributes:
        runs: A row for each soup, with its seed, lifespan, period and final population.
        curves: A row for each group and sampled generation, with the mean population.
        summary: A row for each group, with statistics of the lifespan and the final density.
        census: A row for each group and kind of object left. Empty without `census=True`.
    """

    runs: Table
    curves: Table
    summary: Table
    census: Table


@dataclass(frozen=True, eq=False)
class Haul:
    """The result of `search`, as two tables.

    Attributes:
        census: A row for each kind of object, commonest first. The column `samples` has the IDs of
            some soups that left one, which `hashsoup` turns back into patterns, and `soups` says
            how many did. A random soup's ID is its seed, and a given one's is a source for `Pattern`.
            The column `speed` is None for an object that does not move.
        notable: The soups that lived longest, left the most cells, grow for ever or were undecided.
            The column `reason` says which.
    """

    census: Table
    notable: Table
