"""What casts and renders return."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


@dataclass(eq=False)
class Hits:
    """The first voxel of each ray. The arrays have the shape of the rays, with or without their last 3."""

    t: NDArray[np.float64]
    """The hit is at origin + t * direction. inf for a miss."""
    cell: NDArray[np.int32]
    """Its index in `Scene.to_array()`. -1 for a miss."""
    normal: NDArray[np.float32]
    """0 for a miss, and for a ray that starts inside a voxel."""
    _scene: _core.Scene = field(repr=False)

    @cached_property
    def colour(self) -> NDArray[np.uint8]:
        """sRGB bytes. 0 for a miss."""
        colours = np.empty(self.cell.shape, np.uint8)
        self._scene.colours_at(self.cell.reshape(-1, 3), colours.reshape(-1, 3))
        return colours

    @cached_property
    def label(self) -> NDArray[np.uint16]:
        """0 for a miss, and for a voxel that has none."""
        labels = np.empty(self.cell.shape[:-1], np.uint16)
        self._scene.labels_at(self.cell.reshape(-1, 3), labels.reshape(-1))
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
