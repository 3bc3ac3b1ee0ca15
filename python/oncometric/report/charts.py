"""The data of the charts, as `scripts/charts.js` and `scripts/map.js` read it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Strip:
    """One row of a chart: its samples with their values, and their mean with an interval. NaN is not drawn."""

    name: str
    points: list[tuple[str, float]]
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Strips:
    """guides : where dashed lines stand. shares : whether the axis runs from 0% to 100%."""

    rows: list[Strip]
    guides: list[float]
    label: str
    shares: bool


@dataclass(frozen=True)
class Run:
    """The columns that one class takes."""

    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Spread:
    """Five quantiles of each sample's values."""

    quantiles: list[list[float]]
    classes: list[Run]
    label: str


@dataclass(frozen=True)
class Column:
    """Something to colour the training samples by, with a value for each."""

    name: str
    values: list[str]


@dataclass(frozen=True)
class Point:
    """A sample's place from 0 to 1, or NaN if it has none. `neighbours` are rows of the training samples."""

    id: str
    x: float
    y: float
    neighbours: list[int]
    called: bool = False


@dataclass(frozen=True)
class Map:
    """The first of the `columns` is the class."""

    columns: list[Column]
    training: list[Point]
    new_samples: list[Point]
