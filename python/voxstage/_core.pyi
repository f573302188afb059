import enum
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Numbers: TypeAlias = Sequence[float]
_Lent: TypeAlias = object  # An array of any library, or its DLPack capsule.
_Rays: TypeAlias = tuple[int, Space, object, object, object, object]
_Call: TypeAlias = tuple[RayCaster, int | None]
_Gpu: TypeAlias = tuple[int, int] | None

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
    block_cells: int | None
    resource_packs: Sequence[str | os.PathLike[str]]
    area: Sequence[int] | None
    heights: Sequence[int] | None
    dimension: str

class Sphere:
    def __init__(self, centre: _Numbers, radius: float, /) -> None: ...

class Box:
    def __init__(self, low: _Numbers, high: _Numbers, /) -> None: ...

class Scene:
    voxel_count: int
    memory_bytes: int
    has_labels: bool
    label_names: list[str]
    frame_count: int
    frame_number: int
    size: tuple[int, int, int]
    @staticmethod
    def load(path: str | os.PathLike[str], options: LoadOptions, /) -> Scene: ...
    @staticmethod
    def from_array(cells: _Lent, affine: Sequence[_Numbers], has_labels: bool, gpu: _Gpu, /) -> Scene: ...
    @staticmethod
    def from_points(
        points: _Lent, colours: _Lent, labels: _Lent, options: LoadOptions, gpu: _Gpu, /
    ) -> Scene: ...
    @staticmethod
    def from_mesh(vertices: _Array, faces: _Array, colours: _Array, options: LoadOptions, /) -> Scene: ...
    def save(self, path: str | os.PathLike[str], space: Space, /) -> None: ...
    def source_from_cells(self) -> _Array: ...
    def to_array(self, cells: _Array, /) -> None: ...
    def fill(self, shape: Sphere | Box, colour: Sequence[int], label: int, space: Space, /) -> Scene: ...
    def paint(self, shape: Sphere | Box, colour: Sequence[int], space: Space, /) -> Scene: ...
    def erase(self, shape: Sphere | Box, space: Space, /) -> Scene: ...
    def stamp(self, other: Scene, cell: Sequence[int], /) -> Scene: ...
    def frame(self, number: int, /) -> Scene: ...

class RayCaster:
    def __init__(self, scene: Scene, backend: Backend, device: int, /) -> None: ...

def cast(call: _Call, rays: _Rays, t: _Lent, cells: _Lent, normals: _Lent, /) -> None: ...
def occluded(call: _Call, rays: _Rays, flags: _Lent, /) -> None: ...
def path_length(call: _Call, rays: _Rays, lengths: _Lent, /) -> None: ...
def count_stretches(call: _Call, rays: _Rays, counts: _Lent, /) -> None: ...
def stretches(
    call: _Call, rays: _Rays, offsets: _Lent, t_in: _Lent, t_out: _Lent, labels: _Lent, /
) -> None: ...
def contains(call: _Call, points: _Rays, flags: _Lent, /) -> None: ...
def lift_off(call: _Call, points: _Rays, moved: _Lent, /) -> None: ...
def smooth_normals(call: _Call, space: Space, cells: _Lent, normals: _Lent, /) -> None: ...
def colours_at(call: _Call, cells: _Lent, colours: _Lent, /) -> None: ...
def labels_at(call: _Call, cells: _Lent, labels: _Lent, /) -> None: ...
def wait(call: _Call, /) -> None: ...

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
