"""What casts and renders return.

The types are those for rays on the host. Rays on a GPU get arrays of their own library there, with distances
of their own precision, and in PyTorch with int32 labels.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._casting import Caster


@dataclass(eq=False)
class Hits:
    """The first voxel of each ray. The arrays have the shape of the rays, with or without their last 3."""

    t: NDArray[np.float64]
    """The hit is at origin + t * direction. inf for a miss."""
    cell: NDArray[np.int32]
    """Its index in `Scene.to_array()`. -1 for a miss."""
    normal: NDArray[np.float32]
    """0 for a miss, and for a ray that starts inside a voxel."""
    _caster: Caster = field(repr=False)

    @cached_property
    def colour(self) -> NDArray[np.uint8]:
        """sRGB bytes. 0 for a miss."""
        colours: NDArray[np.uint8] = self._caster.look_up(_core.colours_at, self.cell, "uint8", 3)
        return colours

    @cached_property
    def label(self) -> NDArray[np.uint16]:
        """0 for a miss, and for a voxel that has none."""
        memory, found = self._caster.memory, self._caster.look_up(_core.labels_at, self.cell, "uint16")
        labels: NDArray[np.uint16] = memory.packed(found, memory.label_type)
        return labels

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("t", "cell", "normal", "colour", "label")}


@dataclass(eq=False)
class Stretches:
    """The parts of rays that lie in voxels of one label. Those of ray i are `offsets[i]:offsets[i + 1]`."""

    offsets: NDArray[np.int64]
    t_in: NDArray[np.float64]
    t_out: NDArray[np.float64]
    label: NDArray[np.uint16]


@dataclass(eq=False)
class Image:
    """A picture, and what the centre of each pixel sees. Arrays are indexed [row from the top, column]."""

    colour: NDArray[np.uint8]
    """sRGB bytes."""
    depth: NDArray[np.float32]
    """The distance along the ray. inf where nothing is hit."""
    z: NDArray[np.float32]
    """The distance along the camera's axis."""
    normal: NDArray[np.float32]
    """In the source's axes. 0 where nothing is hit."""
    label: NDArray[np.uint16]
    cell: NDArray[np.int32]
    """-1 where nothing is hit."""
