"""The scene, and all that can be asked of it."""

import math
import os
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from . import _core
from ._camera import Camera
from ._casting import Caster, Rays
from ._common import SceneWarning
from ._memory import HOST, Array, Memory, memory_of
from ._results import Hits, Image, Stretches
from ._shapes import Box, Sphere, to_core

Backend = Literal["auto", "gpu", "cpu"]
Normals = Literal["face", "smooth"]
Space = Literal["source", "cells"]
Up = Literal["y", "z"]

_MOST_LABEL = 65535


def _options(
    resolution: int, voxel_size: float | None, up: Up | None, solid: bool = False
) -> _core.LoadOptions:
    options = _core.LoadOptions()
    options.resolution = check.whole_number(resolution, "resolution", 1, 65536)
    options.solid = bool(solid)
    if voxel_size is not None:
        if not 0 < voxel_size < math.inf:
            raise ValueError(f"voxel_size must be above 0, not {voxel_size}")
        options.voxel_size = float(voxel_size)
    if up is not None:
        options.up = check.choose(_core.Up, "up", up)
    return options


def _labels_or_mask(floats: Array, memory: Memory) -> tuple[Array, bool]:
    xp = memory.xp
    mask = (floats != 0) & ~xp.isnan(floats)
    values = floats[mask]
    whole = xp.round(values)
    # A scaled NIfTI file gives its labels back a little off.
    if check.is_whole(whole, _MOST_LABEL, memory) and whole.all() and (abs(values - whole) < 1e-3).all():
        return xp.where(mask, xp.round(floats), 0), True
    if values.min() != values.max():
        message = (
            f"the volume's values are not labels from 1 to {_MOST_LABEL}, so each but 0 is a plain voxel"
        )
        warnings.warn(message, SceneWarning, stacklevel=3)
    return mask, False


def _space(name: Space) -> _core.Space:
    return check.choose(_core.Space, "space", name)


class Scene:
    """Voxels that never change. Any number of threads may use a scene at once, and it can be pickled.

    Make one with `load`, `from_array`, `from_points` or `from_mesh`.

    The methods that take rays have these in common. `origins` and `directions` have the shape (..., 3), and
    are broadcast together. A ray is origin + t * direction for t from `t_min` up to `t_max`, which may differ
    from ray to ray. `space="cells"` counts in cells from the corner of the scene's box.

    If any array of a call is PyTorch's, CuPy's or JAX's and on a GPU, the work is done there, on that
    library's current stream, and the answers are its arrays.
    """

    def __init__(self, core: _core.Scene) -> None:
        if not isinstance(core, _core.Scene):
            raise TypeError("make a scene with Scene.load, from_array, from_points or from_mesh")
        self._core = core
        self._casters: dict[tuple[Memory, str], Caster] = {}
        self._renderers: dict[str, _core.Renderer] = {}
        self._rendering = threading.Lock()

    @staticmethod
    def load(
        path: str | os.PathLike[str],
        resolution: int = 1024,
        voxel_size: float | None = None,
        up: Up | None = None,
        solid: bool = False,
        *,
        grid: str = "",
        threshold: float = 0,
        animate: bool = False,
        block_cells: int | None = None,
        resource_packs: Sequence[str | os.PathLike[str]] = (),
        area: Sequence[int] | None = None,
        heights: Sequence[int] | None = None,
        dimension: str = "",
    ) -> "Scene":
        """Reads a file, by its extension, or a Minecraft world's folder, or builds "builtin:island".

        Meshes and points get `resolution` cells on their longest side, or cells of `voxel_size`. `solid`
        fills a mesh. `grid` and `threshold` are for .vdb and .npy, and `animate` keeps all frames of a .vox.
        The rest are for Minecraft, like the command's options of those names.
        """
        options = _options(resolution, voxel_size, up, solid)
        options.grid, options.threshold, options.animate = grid, threshold, bool(animate)
        options.block_cells, options.resource_packs, options.dimension = (
            block_cells,
            resource_packs,
            dimension,
        )
        options.area, options.heights = area, heights
        return Scene(_core.Scene.load(path, options))

    @staticmethod
    def from_array(volume: ArrayLike, affine: ArrayLike | None = None) -> "Scene":
        """From an array indexed [x, y, z], in which 0, False and NaN are empty.

        Integers are labels, up to 65,535, and so are floats if all are such numbers. `affine` takes an index
        to its cell's centre, as in NIfTI.
        """
        memory = memory_of(volume)
        array = check.shaped(volume, "volume", None, None, None, memory=memory)
        matrix = np.eye(4) if affine is None else check.shaped(affine, "affine", 4, 4)
        has_labels = memory.kind(array) in "iu"
        if memory.kind(array) == "f":
            array, has_labels = _labels_or_mask(array, memory)
        cells = memory.lend(check.whole_numbers(array, "labels", "uint16", memory))
        return Scene(_core.Scene.from_array(cells, matrix.tolist(), has_labels, memory.gpu()))

    @staticmethod
    def from_points(
        points: ArrayLike,
        voxel_size: float,
        colours: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        *,
        up: Up = "z",
    ) -> "Scene":
        """A cell with points gets their mean colour and their commonest label.

        Colours are integers up to 255 or floats up to 1. The least coordinates fall in the middle of a cell.
        """
        memory = memory_of(points, colours, labels)
        places = memory.reals(check.shaped(points, "points", None, 3, memory=memory))
        count = len(places)
        classes = (
            memory.empty((0,), "uint16")
            if labels is None
            else check.shaped(labels, "labels", count, memory=memory)
        )
        return Scene(
            _core.Scene.from_points(
                memory.lend(memory.packed(places, f"float{8 * places.itemsize}")),
                memory.lend(check.colours(colours, count, memory)),
                memory.lend(check.whole_numbers(classes, "labels", "uint16", memory)),
                _options(1024, voxel_size, up),
                memory.gpu(),
            )
        )

    @staticmethod
    def from_mesh(
        vertices: ArrayLike,
        faces: ArrayLike,
        resolution: int = 1024,
        solid: bool = False,
        *,
        voxel_size: float | None = None,
        colours: ArrayLike | None = None,
        up: Up = "z",
    ) -> "Scene":
        """Fills each cell that a triangle touches and, with `solid`, the inside. Colours are by vertex."""
        places = HOST.packed(check.shaped(vertices, "vertices", None, 3), "float64")
        corners = check.whole_numbers(check.shaped(faces, "faces", None, 3), "faces", "uint32")
        if corners.size > 0 and corners.max() >= len(places):
            raise ValueError(f"faces must count from 0 to {len(places) - 1}, but one has {corners.max()}")
        return Scene(
            _core.Scene.from_mesh(
                places,
                corners,
                check.colours(colours, len(places)),
                _options(resolution, voxel_size, up, solid),
            )
        )

    @property
    def voxel_count(self) -> int:
        return self._core.voxel_count

    @property
    def size(self) -> tuple[int, int, int]:
        """The cells along each side of the tight box around the voxels."""
        return self._core.size

    @property
    def affine(self) -> NDArray[np.float64]:
        """Takes the index of a cell, in `to_array()` or in a hit, to its centre in the source's space."""
        matrix: NDArray[np.float64] = self._core.source_from_cells().reshape(4, 4).T.copy()
        matrix[:, 3] = matrix @ [0.5, 0.5, 0.5, 1]
        return matrix

    @property
    def label_names(self) -> list[str]:
        """By label, the block states of a Minecraft scene. Other scenes have none."""
        return self._core.label_names

    @property
    def frame_count(self) -> int:
        return self._core.frame_count

    def frame(self, number: int) -> "Scene":
        """The same animation, showing another frame."""
        return Scene(self._core.frame(check.whole_number(number, "number", 0, self.frame_count - 1)))

    def to_array(self) -> NDArray[np.uint16] | NDArray[np.bool_]:
        """The cells of `size`: labels, with 65,535 for a voxel without one, or else booleans."""
        cells = np.empty(self.size, np.uint16)
        self._core.to_array(cells)
        return cells if self._core.has_labels else cells.astype(np.bool_)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes .svo, which keeps everything, .npy, .vox, .txt, or points in the source's space as .ply."""
        self._core.save(path, _space("source" if os.fspath(path).lower().endswith(".ply") else "cells"))

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_max: ArrayLike = math.inf,
        *,
        t_min: ArrayLike = 0.0,
        normals: Normals = "face",
        space: Space = "source",
        backend: Backend = "auto",
    ) -> Hits:
        """Finds the first voxel of each ray. Smooth normals are those of the surface around a hit."""
        rays = Rays(origins, directions, t_min, t_max, space)
        is_smooth = check.choose(_core.Normals, "normals", normals) is _core.Normals.smooth
        caster = self._caster(rays.memory, backend)
        t, cell, normal = rays.empty(rays.real), rays.empty("int32", 3), rays.empty("float32", 3)
        caster.run(_core.cast, rays.for_core, t, cell, normal)
        if is_smooth:
            caster.run(_core.smooth_normals, rays.space, cell, normal)
        return Hits(t, cell, normal, caster)

    def occluded(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_max: ArrayLike = math.inf,
        *,
        t_min: ArrayLike = 0.0,
        space: Space = "source",
        backend: Backend = "auto",
    ) -> NDArray[np.bool_]:
        """Whether each ray meets any voxel."""
        rays = Rays(origins, directions, t_min, t_max, space)
        flags: NDArray[np.bool_] = rays.empty("bool")
        self._caster(rays.memory, backend).run(_core.occluded, rays.for_core, flags)
        return flags

    def path_length(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_max: ArrayLike = math.inf,
        *,
        t_min: ArrayLike = 0.0,
        space: Space = "source",
        backend: Backend = "auto",
    ) -> NDArray[np.float64]:
        """The distance that each ray spends inside voxels, whatever the length of its direction."""
        rays = Rays(origins, directions, t_min, t_max, space)
        lengths: NDArray[np.float64] = rays.empty(rays.real)
        self._caster(rays.memory, backend).run(_core.path_length, rays.for_core, lengths)
        return lengths

    def cast_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_max: ArrayLike = math.inf,
        *,
        t_min: ArrayLike = 0.0,
        space: Space = "source",
        backend: Backend = "auto",
    ) -> Stretches:
        """Every stretch inside voxels of one label. The rays are counted in C order."""
        rays = Rays(origins, directions, t_min, t_max, space)
        return Stretches(*self._caster(rays.memory, backend).stretches(rays))

    def contains(
        self, points: ArrayLike, *, space: Space = "source", backend: Backend = "auto"
    ) -> NDArray[np.bool_]:
        """Whether each point lies in a voxel."""
        rays = Rays(points, (0.0, 0.0, 0.0), 0.0, 0.0, space, ("points", ""))
        flags: NDArray[np.bool_] = rays.empty("bool")
        self._caster(rays.memory, backend).run(_core.contains, rays.for_core, flags)
        return flags

    def lift_off(
        self, points: ArrayLike, normals: ArrayLike, *, space: Space = "source"
    ) -> NDArray[np.float64]:
        """Moves points of the voxelized surface just past its voxels, so that rays can start there.

        A point with a normal of 0, as a miss has, stays.
        """
        rays = Rays(points, normals, 0.0, 0.0, space, ("points", "normals"))
        moved: NDArray[np.float64] = rays.empty(rays.real, 3)
        caster = self._caster(rays.memory, "cpu" if rays.memory is HOST else "gpu")
        caster.run(_core.lift_off, rays.for_core, moved)
        return moved

    def render(
        self,
        camera: Camera | None = None,
        shading: Literal["flat", "lit", "path", "normal", "depth"] = "lit",
        spp: int = 16,
        *,
        sun: ArrayLike | None = None,
        denoise: bool = False,
        seed: int = 0,
        normals: Normals = "face",
        backend: Backend = "auto",
    ) -> Image:
        """Renders `spp` samples of each pixel. Without a camera, it shows the whole scene at 1280 x 720.

        `sun` is the direction towards the sun.
        """
        if not isinstance(camera, Camera | None):
            raise TypeError(f"camera must be a Camera, not {type(camera).__name__}")
        spp, seed = check.whole_number(spp, "spp", 1, 2**31), check.whole_number(seed, "seed", 0, 2**32 - 1)
        width, height = size = (1280, 720) if camera is None else camera.size
        view = _core.overview(self._core, size) if camera is None else camera._in_cells(self._core)
        sun_in_cells = (
            None
            if sun is None
            else np.linalg.solve(self.affine[:3, :3], check.shaped(sun, "sun", 3)).tolist()
        )
        settings = _core.RenderSettings(
            view, size, check.choose(_core.Shading, "shading", shading), seed, sun_in_cells
        )
        with self._rendering:
            if backend not in self._renderers:
                self._renderers[backend] = _core.Renderer(
                    self._core, check.choose(_core.Backend, "backend", backend)
                )
            renderer = self._renderers[backend]
            depth, z, normal, label, cell = renderer.data(
                settings, check.choose(_core.Normals, "normals", normals)
            )
            pixels = renderer.picture(settings, spp, bool(denoise)).reshape(height, width, 4)
        return Image(
            np.ascontiguousarray(pixels[..., :3]),
            depth.reshape(height, width),
            z.reshape(height, width),
            normal.reshape(height, width, 3),
            label.reshape(height, width),
            cell.reshape(height, width, 3),
        )

    def fill(
        self,
        shape: Sphere | Box,
        colour: ArrayLike = (200, 200, 200),
        *,
        label: int = 0,
        space: Space = "source",
    ) -> "Scene":
        """A new scene, in which every cell of the shape is a voxel."""
        number = check.whole_number(label, "label", 0, _MOST_LABEL)
        return Scene(self._core.fill(to_core(shape), check.colour(colour), number, _space(space)))

    def paint(self, shape: Sphere | Box, colour: ArrayLike, *, space: Space = "source") -> "Scene":
        """A new scene, in which the voxels in the shape have that colour."""
        return Scene(self._core.paint(to_core(shape), check.colour(colour), _space(space)))

    def erase(self, shape: Sphere | Box, *, space: Space = "source") -> "Scene":
        """A new scene, without the voxels in the shape."""
        return Scene(self._core.erase(to_core(shape), _space(space)))

    def stamp(self, other: "Scene", cell: tuple[int, int, int]) -> "Scene":
        """A new scene that also has the voxels of `other`, with its cell 0 on `cell`."""
        corner = [check.whole_number(part, "cell", -(2**28), 2**28) for part in check.shaped(cell, "cell", 3)]
        return Scene(self._core.stamp(other._core, corner))

    def __repr__(self) -> str:
        return f"<voxstage.Scene of {self.voxel_count:,} voxels in {' x '.join(map(str, self.size))} cells>"

    def __reduce__(self) -> tuple[Callable[[bytes, int], "Scene"], tuple[bytes, int]]:
        from . import _pickling  # Only now, since what it needs is slow to import.

        return _pickling.from_bytes, (_pickling.to_bytes(self), self._core.frame_number)

    def _caster(self, memory: Memory, backend: Backend) -> Caster:
        if (memory, backend) not in self._casters:
            self._casters[memory, backend] = Caster(self._core, memory, backend)
        return self._casters[memory, backend]
