"""Takes rays to `_core` wherever they lie, and makes the arrays for the answers beside them."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as check
from . import _core
from ._memory import HOST, Array, Memory, memory_of


class Rays:
    """Or points with their normals."""

    def __init__(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike,
        t_max: ArrayLike,
        space: str,
        names: tuple[str, str] = ("origins", "directions"),
    ) -> None:
        self.memory = memory = memory_of(origins, directions, t_min, t_max)
        self.space = check.choose(_core.Space, "space", space)
        start, step = self._vectors(origins, names[0]), self._vectors(directions, names[1])
        try:
            full = start.shape if start.shape == step.shape else np.broadcast_shapes(start.shape, step.shape)
        except ValueError:
            shapes = f"{tuple(start.shape)} and {tuple(step.shape)}"
            both = " and ".join(names)
            raise ValueError(f"{both} must have the same shape, or one of them (3,), not {shapes}") from None
        self.shape = tuple(full)[:-1]
        """That of an array with an item for each ray."""
        has_doubles = memory is HOST or 8 in (self._width(start), self._width(step))
        self.real = "float64" if has_doubles else "float32"
        """The type of their distances."""
        self._parts = (
            self._rows(start, full),
            self._rows(step, full),
            self._limits(t_min, "t_min"),
            self._limits(t_max, "t_max"),
        )

    @property
    def for_core(self) -> tuple[object, ...]:
        """Good for one call, as a DLPack capsule is."""
        lent = [part if isinstance(part, (float, list)) else self.memory.lend(part) for part in self._parts]
        return math.prod(self.shape), self.space, *lent

    def empty(self, dtype: str, *tail: int) -> Array:
        """For an answer to each."""
        return self.memory.empty(self.shape + tail, dtype)

    def _vectors(self, value: ArrayLike, name: str) -> Array:
        """A lone vector that is on the host stays there, and goes to the GPU with the launch."""
        memory = self.memory
        if memory is not HOST and not isinstance(value, memory.array_type) and np.shape(value) == (3,):
            memory = HOST
        return memory.reals(check.vectors(value, name, memory))

    @staticmethod
    def _width(array: Array) -> int:
        return 0 if isinstance(array, np.ndarray) else array.itemsize

    def _rows(self, array: Array, shape: tuple[int, ...]) -> object:
        if array.ndim == 1 and isinstance(array, np.ndarray):
            return array.tolist()
        if array.shape != shape:
            array = self.memory.xp.broadcast_to(array, shape)
        return array if array.ndim == 2 else array.reshape(-1, 3)

    def _limits(self, value: ArrayLike, name: str) -> object:
        if isinstance(value, (float, int)):
            return float(value)
        array = self.memory.reals(check.numbers(value, name, self.memory))
        given = tuple(array.shape)
        pairs = zip(given[::-1], self.shape[::-1], strict=False)
        if len(given) > len(self.shape) or any(n not in (1, m) for n, m in pairs):
            raise ValueError(f"{name} must be a number or have the shape {self.shape}, not {given}")
        return self.memory.xp.broadcast_to(array, self.shape).reshape(-1)


class Caster:
    """Puts questions about one scene to `_core`, with arrays of one memory."""

    def __init__(self, scene: _core.Scene, memory: Memory, backend: str) -> None:
        choice = check.choose(_core.Backend, "backend", backend)
        if memory is not HOST:
            if choice is _core.Backend.cpu:
                raise ValueError('backend="cpu" cannot take arrays in GPU memory')
            choice = _core.Backend.gpu
        self.memory = memory
        self._core = _core.RayCaster(scene, choice, memory.device or 0)

    def run(self, function: Callable[..., None], question: object, *arrays: Array) -> None:
        call = self._core, self.memory.stream()
        function(call, question, *map(self.memory.lend, arrays))
        if not self.memory.follows_stream:
            _core.wait(call)

    def stretches(self, rays: Rays) -> tuple[Array, Array, Array, Array]:
        memory, xp = self.memory, self.memory.xp
        counts = memory.empty((math.prod(rays.shape),), "int32")
        self.run(_core.count_stretches, rays.for_core, counts)
        offsets = xp.cumsum(xp.concatenate([xp.zeros_like(memory.empty((1,), "int32")), counts]), 0)
        narrow = memory.packed(offsets, "int32")
        if narrow.min() < 0:
            raise ValueError("these rays have 2^31 stretches or more: cast fewer at a time")
        total = (int(offsets[-1]),)
        t_in, t_out, labels = (memory.empty(total, dtype) for dtype in (rays.real, rays.real, "uint16"))
        self.run(_core.stretches, rays.for_core, narrow, t_in, t_out, labels)
        return offsets, t_in, t_out, memory.packed(labels, memory.label_type)

    def look_up(self, function: Callable[..., None], cells: Array, dtype: str, *tail: int) -> Array:
        cells = self.memory.packed(check.vectors(cells, "cell", self.memory), "int32")
        answers = self.memory.empty((*cells.shape[:-1], *tail), dtype)
        self.run(function, self.memory.lend(cells), answers)
        return answers
