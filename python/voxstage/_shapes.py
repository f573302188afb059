"""The shapes of edits. A shape holds the cells whose centres lie in it or on its surface."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from . import _core
from ._arguments import shaped


@dataclass(frozen=True)
class Sphere:
    """All points within `radius` of `centre`."""

    centre: ArrayLike
    radius: float


@dataclass(frozen=True)
class Box:
    """All points from `low` to `high`. Its sides may be infinite, except for a fill."""

    low: ArrayLike
    high: ArrayLike


def to_core(shape: Sphere | Box) -> _core.Sphere | _core.Box:
    if isinstance(shape, Sphere):
        return _core.Sphere(shaped(shape.centre, "centre", 3).tolist(), float(shape.radius))
    if isinstance(shape, Box):
        return _core.Box(shaped(shape.low, "low", 3).tolist(), shaped(shape.high, "high", 3).tolist())
    raise TypeError(f"a shape is a Sphere or a Box, not {type(shape).__name__}")
