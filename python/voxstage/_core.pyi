import enum
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Numbers: TypeAlias = Sequence[float]
_Rays: TypeAlias = tuple[_Array, _Array, _Array, _Array]

__version__: str

class Error(RuntimeError): ...
class GpuError(Error): ...

class Space(enum.Enum):
    cells = 0
    source = 1

class Up(enum.Enum):
    y = 0
    z = 1

class Normals(enum.Enum):
    face = 0
    smooth = 1

class Backend(enum.Enum):
    auto = 0
    gpu = 1
    cpu = 2

class Shading(enum.Enum):
    flat = 0
    lit = 1
    path = 2
    normal = 3
    depth = 4

def has_gpu() -> bool: ...

class ThreadLimit:
    def __init__(self, threads: int, /) -> None: ...

class LoadOptions:
    resolution: int
    voxel_size: float | None
    up: Up | None
    solid: bool
    grid: str
    threshold: float
    animate: bool

class Sphere:
    def __init__(self, centre: _Numbers, radius: float, /) -> None: ...

class Box:
    def __init__(self, low: _Numbers, high: _Numbers, /) -> None: ...

class Scene:
    voxel_count: int
    memory_bytes: int
    has_labels: bool
    frame_count: int
    frame_number: int
    size: tuple[int, int, int]
    @staticmethod
    def load(path: str | os.PathLike[str], options: LoadOptions, /) -> Scene: ...
    @staticmethod
    def from_array(cells: _Array, affine: Sequence[_Numbers], has_labels: bool, /) -> Scene: ...
    @staticmethod
    def from_points(points: _Array, colours: _Array, labels: _Array, options: LoadOptions, /) -> Scene: ...
    @staticmethod
    def from_mesh(vertices: _Array, faces: _Array, colours: _Array, options: LoadOptions, /) -> Scene: ...
    def save(self, path: str | os.PathLike[str], space: Space, /) -> None: ...
    def source_from_cells(self) -> _Array: ...
    def to_array(self, cells: _Array, /) -> None: ...
    def colours_at(self, cells: _Array, colours: _Array, /) -> None: ...
    def labels_at(self, cells: _Array, labels: _Array, /) -> None: ...
    def smooth_normals(self, cells: _Array, normals: _Array, space: Space, /) -> None: ...
    def lift_off(self, points: _Array, normals: _Array, space: Space, /) -> None: ...
    def fill(self, shape: Sphere | Box, colour: Sequence[int], label: int, space: Space, /) -> Scene: ...
    def paint(self, shape: Sphere | Box, colour: Sequence[int], space: Space, /) -> Scene: ...
    def erase(self, shape: Sphere | Box, space: Space, /) -> Scene: ...
    def stamp(self, other: Scene, cell: Sequence[int], /) -> Scene: ...
    def frame(self, number: int, /) -> Scene: ...

class RayCaster:
    def __init__(self, scene: Scene, backend: Backend, /) -> None: ...
    def cast(self, rays: _Rays, space: Space, t: _Array, cell: _Array, normal: _Array, /) -> None: ...
    def occluded(self, rays: _Rays, space: Space, flags: _Array, /) -> None: ...
    def path_length(self, rays: _Rays, space: Space, lengths: _Array, /) -> None: ...
    def cast_all(self, rays: _Rays, space: Space, /) -> tuple[_Array, _Array, _Array, _Array]: ...
    def contains(self, points: _Array, space: Space, flags: _Array, /) -> None: ...

class Camera: ...

def posed_camera(
    scene: Scene,
    size: Sequence[int],
    focal: _Numbers,
    centre: _Numbers,
    skew: float,
    distortion: _Numbers,
    pose: Sequence[_Numbers],
    /,
) -> Camera: ...
def aimed_camera(scene: Scene, pose: Sequence[_Numbers], fov: float, ortho: float, /) -> Camera: ...
def overview(scene: Scene, size: Sequence[int], /) -> Camera: ...

class RenderSettings:
    def __init__(
        self, camera: Camera, size: Sequence[int], shading: Shading, seed: int, sun: _Numbers | None, /
    ) -> None: ...

class Renderer:
    def __init__(self, scene: Scene, backend: Backend, /) -> None: ...
    def picture(self, settings: RenderSettings, samples: int, denoise: bool, /) -> _Array: ...
    def data(
        self, settings: RenderSettings, normals: Normals, /
    ) -> tuple[_Array, _Array, _Array, _Array, _Array]: ...
