# Type annotations for the native module. Its code and docstrings are in python/src.

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict, TypeVar, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Unpack

from ._results import Analysis, Gif, Haul, Match, Page, Tables

__all__ = [
    "LimitError",
    "Pattern",
    "Simulation",
    "__version__",
    "ensemble",
    "hashsoup",
    "read_each",
    "search",
    "set_limits",
    "soup",
    "step",
]

_Scalar = TypeVar("_Scalar", bound=np.generic)
# An integer, or a float such as 1e6 that is a whole number.
_Whole: TypeAlias = SupportsIndex | float
# The side of a square, or (width, height).
_Size: TypeAlias = _Whole | tuple[_Whole, _Whole]
# A size, a grid such as "T64,48", True or "fit" for the pattern's own size, or False for the plane.
_Torus: TypeAlias = _Size | bool | str | None
# A probability such as 0.15 or "15%".
_Density: TypeAlias = float | str
# An integer, or a generator to draw one from.
_Seed: TypeAlias = _Whole | np.random.Generator | None
# A rectangle of cells, as (x, y, width, height).
_Window: TypeAlias = tuple[_Whole, _Whole, _Whole, _Whole]
_Oversize: TypeAlias = Literal["error", "wrap", "clip"]
_Path: TypeAlias = str | PathLike[str]
# True for a line on standard error, or a function that is called with (done, total).
_Progress: TypeAlias = bool | Callable[[int, int], object] | None

# The style keywords of Pattern.save, Pattern.gif and Pattern.html.
class _Style(TypedDict, total=False):
    view: Literal["auto", "action", "fit", "follow"] | tuple[int, int, int, int]
    scale: int
    pixels: _Size
    margin: int
    colors: str | Sequence[str]
    hexagons: bool
    theme: Literal["light", "dark", "mono"]
    grid_lines: bool
    caption: bool
    trail: bool

__version__: str

class LimitError(Exception): ...

@final
class Pattern:
    def __new__(
        cls,
        source: _Path | Pattern | None = None,
        *,
        rule: _Path | None = None,
        torus: _Torus = None,
        format: str | None = None,
        invert: bool = False,
        cell_size: int | None = None,
        keep_states: bool = False,
        rule_dir: _Path | None = None,
        oversize: _Oversize = "error",
    ) -> Pattern: ...
    @staticmethod
    def from_numpy(
        grid: ArrayLike, *, rule: _Path | None = None, torus: _Torus = None
    ) -> Pattern: ...
    @staticmethod
    def from_coordinates(
        cells: ArrayLike | Iterable[Iterable[_Whole]],
        *,
        rule: _Path | None = None,
        torus: _Torus = None,
    ) -> Pattern: ...
    @staticmethod
    def builtin_names() -> list[str]: ...
    @property
    def population(self) -> int: ...
    @property
    def alive(self) -> int: ...
    @property
    def generation(self) -> int: ...
    @property
    def bounds(self) -> tuple[int, int, int, int] | None: ...
    @property
    def rule(self) -> str: ...
    @property
    def grid(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    @property
    def author(self) -> str | None: ...
    @property
    def comments(self) -> list[str]: ...
    @property
    def digest(self) -> str: ...
    def to_numpy(self, *, view: _Window | None = None) -> NDArray[np.uint8]: ...
    def coordinates(self, *, states: bool = False) -> NDArray[np.int64]: ...
    def advance(
        self,
        generations: _Whole | None = None,
        *,
        until: _Whole | None = None,
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
        progress: _Progress = None,
    ) -> Pattern: ...
    @overload
    def curve(
        self,
        generations: _Whole,
        every: _Whole = 1,
        *,
        log_samples: int | None = None,
        columns: None = None,
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
        progress: _Progress = None,
    ) -> NDArray[np.int64]: ...
    @overload
    def curve(
        self,
        generations: _Whole,
        every: _Whole = 1,
        *,
        log_samples: int | None = None,
        columns: Sequence[str],
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
        progress: _Progress = None,
    ) -> dict[str, NDArray[Any]]: ...
    def map(
        self,
        kind: Literal["alive", "changes", "period"],
        generations: _Whole = 200,
        *,
        view: _Window | None = None,
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
    ) -> NDArray[np.int64]: ...
    def trajectory(
        self,
        generations: _Whole,
        every: _Whole = 1,
        *,
        view: _Window | None = None,
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
        progress: _Progress = None,
    ) -> NDArray[np.uint8]: ...
    def settle(
        self, generations: _Whole = 1000000, *, alpha: _Density | None = None, seed: _Seed = None
    ) -> tuple[Pattern, int | None, int | None]: ...
    def analyze(
        self,
        generations: _Whole = 1000000,
        *,
        objects: bool = False,
        details: bool = False,
        now: bool = False,
    ) -> Analysis: ...
    def find(self, needle: _Path | Pattern, generations: _Whole = 0) -> list[Match]: ...
    def shift(self, dx: _Whole, dy: _Whole) -> Pattern: ...
    def rotate(self, degrees: _Whole) -> Pattern: ...
    def flip(self, axis: str) -> Pattern: ...
    def crop(self, x: _Whole, y: _Whole, width: _Whole, height: _Whole) -> Pattern: ...
    def flatten(self) -> Pattern: ...
    def repeat(self, columns: _Whole, rows: _Whole, dx: _Whole, dy: _Whole) -> Pattern: ...
    def save(self, path: _Path, *, format: str | None = None, **style: Unpack[_Style]) -> None: ...
    def gif(
        self,
        path: _Path | None = None,
        generations: _Whole = 200,
        *,
        every: _Whole = 1,
        fps: float = 10.0,
        frames: _Path | None = None,
        force: bool = False,
        loop: bool = False,
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
        progress: _Progress = None,
        **style: Unpack[_Style],
    ) -> Gif | None: ...
    def html(
        self,
        path: _Path | None = None,
        generations: _Whole = 200,
        *,
        every: _Whole = 1,
        fps: float = 10.0,
        loop: bool = False,
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
        progress: _Progress = None,
        **style: Unpack[_Style],
    ) -> Page | None: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
    def __or__(self, other: Pattern, /) -> Pattern: ...
    def __and__(self, other: Pattern, /) -> Pattern: ...
    def __sub__(self, other: Pattern, /) -> Pattern: ...
    def __xor__(self, other: Pattern, /) -> Pattern: ...
    def __ror__(self, other: Pattern, /) -> Pattern: ...
    def __rand__(self, other: Pattern, /) -> Pattern: ...
    def __rsub__(self, other: Pattern, /) -> Pattern: ...
    def __rxor__(self, other: Pattern, /) -> Pattern: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __len__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __contains__(self, cell: tuple[_Whole, _Whole], /) -> bool: ...
    def __getitem__(self, cell: tuple[_Whole, _Whole], /) -> int: ...
    def __iter__(self) -> Iterator[tuple[int, int]]: ...
    def __copy__(self) -> Pattern: ...
    def __deepcopy__(self, memo: object, /) -> Pattern: ...
    def _repr_png_(self) -> bytes: ...

@final
class Simulation:
    def __new__(
        cls,
        pattern: Pattern,
        *,
        engine: Literal["auto", "cells", "tiles", "hashlife"] = "auto",
        alpha: _Density | None = None,
        noise: _Density | None = None,
        seed: _Seed = None,
    ) -> Simulation: ...
    pattern: Pattern
    @property
    def generation(self) -> int: ...
    @property
    def population(self) -> int: ...
    @property
    def alive(self) -> int: ...
    @property
    def seed(self) -> int | None: ...
    def _repr_png_(self) -> bytes: ...
    def advance(
        self,
        generations: _Whole | None = None,
        *,
        until: _Whole | None = None,
        progress: _Progress = None,
    ) -> None: ...
    @overload
    def curve(
        self,
        generations: _Whole,
        every: _Whole = 1,
        *,
        log_samples: int | None = None,
        columns: None = None,
        progress: _Progress = None,
    ) -> NDArray[np.int64]: ...
    @overload
    def curve(
        self,
        generations: _Whole,
        every: _Whole = 1,
        *,
        log_samples: int | None = None,
        columns: Sequence[str],
        progress: _Progress = None,
    ) -> dict[str, NDArray[Any]]: ...

@overload
def step(
    grid: NDArray[_Scalar],
    generations: _Whole | ArrayLike = 1,
    *,
    rule: _Path | None = None,
    wrap: bool = True,
    alpha: _Density | None = None,
    noise: _Density | None = None,
    seed: _Seed = None,
    generation: _Whole = 0,
    progress: _Progress = None,
) -> NDArray[_Scalar]: ...
@overload
def step(
    grid: ArrayLike,
    generations: _Whole | ArrayLike = 1,
    *,
    rule: _Path | None = None,
    wrap: bool = True,
    alpha: _Density | None = None,
    noise: _Density | None = None,
    seed: _Seed = None,
    generation: _Whole = 0,
    progress: _Progress = None,
) -> NDArray[Any]: ...
def soup(
    density: _Density,
    *,
    torus: _Torus = None,
    size: _Size | None = None,
    seed: _Seed = None,
    rule: _Path | None = None,
) -> Pattern: ...
def hashsoup(
    id: str, *, symmetry: str | None = None, rule: _Path | None = None, torus: _Torus = None
) -> Pattern: ...
def ensemble(
    *,
    torus: _Size | Iterable[_Size] | None = None,
    density: _Density | Iterable[_Density],
    seeds: range,
    rule: _Path | Iterable[_Path] | None = None,
    size: _Size | None = None,
    generations: _Whole = 1000000,
    log_samples: int = 20,
    every: _Whole | None = None,
    census: bool = False,
    alpha: _Density | Iterable[_Density] | None = None,
    noise: _Density | Iterable[_Density] | None = None,
    progress: _Progress = None,
) -> Tables: ...
def read_each(
    source: _Path,
    *,
    rule: _Path | None = None,
    torus: _Torus = None,
    format: str | None = None,
    invert: bool = False,
    cell_size: int | None = None,
    keep_states: bool = False,
    rule_dir: _Path | None = None,
    oversize: _Oversize = "error",
) -> Iterator[Pattern]: ...
def search(
    root: str | None = None,
    soups: _Whole | None = None,
    *,
    symmetry: str = "C1",
    rule: _Path | None = None,
    generations: _Whole = 1000000,
    size: _Size | None = None,
    density: _Density | None = None,
    inputs: _Path | Pattern | Iterable[_Path | Pattern] | None = None,
    progress: _Progress = None,
) -> Haul: ...
def set_limits(
    *,
    max_memory: _Whole | None = None,
    max_cells: _Whole | None = None,
    max_work: _Whole | None = None,
    threads: _Whole | None = None,
) -> None: ...
