"""Cameras in the space of a scene's source."""

from dataclasses import dataclass
from typing import Any

import numpy as np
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
        K: ArrayLike, world_from_camera: ArrayLike, size: ArrayLike, distortion: ArrayLike | None = None
    ) -> "Camera":
        """A calibrated camera in OpenCV's conventions.

        It looks along its +Z with +Y down, and pixel centres are whole numbers. `K` is 3 x 3,
        `world_from_camera` 4 x 4, `size` is (width, height), and `distortion` k1, k2, p1, p2 and k3.
        """
        (fx, skew, cx), (zero, fy, cy), last = shaped(K, "K", 3, 3).tolist()
        if zero != 0 or last != [0, 0, 1]:
            raise ValueError("K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]")
        terms = numbers(() if distortion is None else distortion, "distortion").ravel().tolist()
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
        up: ArrayLike | None = None,
    ) -> "Camera":
        """A camera whose image has `up` at its top: by default the scene's third axis, which is up in a mesh.

        `fov` is vertical, in degrees. With `ortho` above 0, the view is orthographic and that high.
        """
        start = shaped(eye, "eye", 3).astype(float)
        forward = shaped(target, "target", 3) - start
        if not np.isfinite(forward).all() or not forward.any():
            raise ValueError("eye and target must be finite, and apart")
        top = None if up is None else shaped(up, "up", 3).tolist()
        if top is not None and not np.cross(forward, top).any():
            raise ValueError("up must not lie along the view")
        return Camera(
            image_size(size), False, (start.tolist(), forward.tolist(), top, float(fov), float(ortho))
        )

    def _in_cells(self, scene: _core.Scene) -> _core.Camera:
        if self._is_posed:
            return _core.posed_camera(scene, *self._settings)
        eye, forward, up, fov, ortho = self._settings
        sides = scene.source_from_cells().reshape(4, 4)[:3, :3]
        right = np.cross(forward, sides[2] if up is None else up)
        if up is None and np.linalg.norm(right) < 1e-9 * np.linalg.norm(forward) * np.linalg.norm(sides[2]):
            right = np.cross(forward, sides[1])
        axes = np.array([right, np.cross(forward, right), forward])
        pose = np.eye(4)
        pose[:3] = np.column_stack([*(axes / np.linalg.norm(axes, axis=1, keepdims=True)), eye])
        return _core.aimed_camera(scene, pose.tolist(), fov, ortho)
