"""Casts rays through voxels, meshes, scans and labelled volumes, on a GPU or a CPU.

Points, directions and lengths are in the space and the units of the scene's source. Start with `Scene`.
"""

from ._camera import Camera
from ._common import SceneWarning, has_gpu, set_threads
from ._core import Error, GpuError, __version__
from ._results import Hits, Image, Stretches
from ._scene import Scene
from ._shapes import Box, Sphere

__all__ = [
    "Box",
    "Camera",
    "Error",
    "GpuError",
    "Hits",
    "Image",
    "Scene",
    "SceneWarning",
    "Sphere",
    "Stretches",
    "__version__",
    "has_gpu",
    "set_threads",
]
