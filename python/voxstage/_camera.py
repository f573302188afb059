"""Cameras in the space of a scene's source."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import is_whole, numbers, shaped

_LONGEST_SIDE = 16384


def image_size(size: ArrayLike) -> tuple[int, int]:
    sides = shaped(size, "size", 2)
    if not is_whole(sides, _LONGEST_SIDE) or not sides.all():
        raise ValueError(f"size must be (width, height), each from 1 to {_LONGEST_SIDE}, not {sides}")
    return int(sides[0]), int(sides[1])


@dataclass(frozen=True)
class Camera:
    """A view and the size of its image. Make one with `from_intrinsics` or `look_at`."""

    size: tuple[int, int]
    """The image's width and height."""
    _is_posed: bool
    _settings: tuple[Any, ...]

    @staticmethod
    def from_intrinsics(
        K: ArrayLike, world_from_camera: ArrayLike, size: ArrayLike, distortion: ArrayLike = ()
    ) -> "Camera":
        """A calibrated camera in OpenCV's conventions.

        It looks along its +Z with +Y down, and pixel centres are whole numbers. `K` is 3 x 3,
        `world_from_camera` 4 x 4, `size` is (width, height), and `distortion` k1, k2, p1, p2 and k3.
        """
        (fx, skew, cx), (zero, fy, cy), last = shaped(K, "K", 3, 3).tolist()
        if zero != 0 or last != [0, 0, 1]:
            raise ValueError("K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]")
        terms = numbers(distortion, "distortion").ravel().tolist()
        if any(terms[5:]):
            raise ValueError("distortion may have k1, k2, p1, p2 and k3, and no further terms")
        pose = shaped(world_from_camera, "world_from_camera", 4, 4).tolist()
        sides = image_size(size)
        return Camera(sides, True, (sides, (fx, fy), (cx, cy), skew, [*terms, 0, 0, 0, 0, 0][:5], pose))

    @staticmethod
    def look_at(
        eye: ArrayLike,
        target: ArrayLike,
        size: ArrayLike = (1280, 720),
        *,
        fov: float = 60,
        ortho: float = 0,
        roll: float = 0,
    ) -> "Camera":
        """A camera that is upright in the scene, but for `roll` degrees clockwise.

        `fov` is vertical, in degrees. With `ortho` above 0, the view is orthographic and that high.
        """
        points = shaped(eye, "eye", 3).tolist(), shaped(target, "target", 3).tolist()
        return Camera(image_size(size), False, (*points, float(fov), float(ortho), float(roll)))

    def _in_cells(self, scene: _core.Scene) -> _core.Camera:
        if self._is_posed:
            return _core.posed_camera(scene, *self._settings)
        return _core.aimed_camera(scene, *self._settings)
