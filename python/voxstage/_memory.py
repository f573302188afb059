"""Where arrays lie, and the little that differs between the libraries that hold them.

None of those libraries is imported here: whoever passes one's array has done that.
"""

import sys
from functools import cache
from typing import Any

import numpy as np

Array = Any
"""NumPy's, or on a GPU that of PyTorch, CuPy or JAX."""

JaxDevice = Any

_DLPACK_CUDA = 2


class Memory:
    """The host's memory. A subclass is one library's on one GPU. Number types go by NumPy's names."""

    xp: Any = np
    """The module with the functions for arrays."""
    array_type: Any = np.ndarray
    device: int | None = None
    follows_stream = True
    label_type = "uint16"

    def take(self, value: Array) -> Array:
        """As an array of this memory, which is no copy if it can be helped."""
        return value if type(value) is np.ndarray else _on_host(value)

    def kind(self, array: Array) -> str:
        return str(array.dtype.kind)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return np.empty(shape, dtype)

    def packed(self, array: Array, dtype: str) -> Array:
        return np.require(array, dtype, ["C", "A"])

    def reals(self, array: Array) -> Array:
        """In a form that `_core` reads: floats or doubles, with any strides."""
        is_read = array.dtype in (np.float32, np.float64) and array.flags.aligned
        return array if is_read else self.packed(array, "float64")

    def lend(self, array: Array) -> object:
        """For `_core`."""
        return array

    def stream(self) -> int | None:
        return None

    def gpu(self) -> tuple[int, int] | None:
        """The stream and the device."""
        return None if self.device is None else (self.stream() or 0, self.device)


class _Torch(Memory):
    label_type = "int32"  # PyTorch can do next to nothing with uint16.

    def __init__(self, device: int) -> None:
        self.xp, self.device = sys.modules["torch"], device
        self.array_type, self._place = self.xp.Tensor, self.xp.device("cuda", device)

    def take(self, value: Array) -> Array:
        torch = self.xp
        if not isinstance(value, torch.Tensor):
            value = torch.from_numpy(_plain(_on_host(value)))
        if self.kind(value) == "u" and value.element_size() > 1:
            value = value.to(torch.int64)
        if value.requires_grad:
            value = value.detach()
        return value if value.is_cuda else value.to(self._place)

    def kind(self, array: Array) -> str:
        dtype = array.dtype
        if dtype.is_floating_point:
            return "f"
        return "c" if dtype.is_complex else "b" if dtype is self.xp.bool else "i" if dtype.is_signed else "u"

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.xp.empty(shape, dtype=getattr(self.xp, dtype), device=self._place)

    def packed(self, array: Array, dtype: str) -> Array:
        return array.to(getattr(self.xp, dtype)).contiguous()

    def reals(self, array: Array) -> Array:
        return array if array.dtype in (self.xp.float32, self.xp.float64) else array.float()

    def lend(self, array: Array) -> object:
        return self.xp.to_dlpack(array)  # Several times as fast as `__dlpack__`.

    def stream(self) -> int:
        return int(self.xp.cuda.current_stream(self.device).cuda_stream)


class _CuPy(Memory):
    def __init__(self, device: int) -> None:
        self.xp, self.device = sys.modules["cupy"], device
        self.array_type = self.xp.ndarray

    def take(self, value: Array) -> Array:
        if self.xp.cuda.Device().id != self.device:
            raise ValueError(f"the arrays are on GPU {self.device}, which is not CuPy's current device")
        return value if isinstance(value, self.xp.ndarray) else self.xp.asarray(_plain(_on_host(value)))

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.xp.empty(shape, dtype)

    def packed(self, array: Array, dtype: str) -> Array:
        return self.xp.asarray(array, dtype, order="C")

    def reals(self, array: Array) -> Array:
        if min(array.strides, default=0) < 0:
            array = array.copy()  # Some releases lend negative strides as huge ones.
        return array if array.dtype in (np.float32, np.float64) else self.packed(array, "float32")

    def stream(self) -> int:
        return int(self.xp.cuda.get_current_stream().ptr)


class _Jax(Memory):
    follows_stream = False  # JAX keeps its streams to itself.

    def __init__(self, place: JaxDevice) -> None:
        self.xp, self.device = sys.modules["jax.numpy"], place.local_hardware_id
        self.array_type, self._place = self.xp.ndarray, place

    def take(self, value: Array) -> Array:
        is_here = memory_of(value) is self
        return value if is_here else self.xp.asarray(_plain(_on_host(value)), device=self._place)

    def kind(self, array: Array) -> str:
        return "f" if self.xp.issubdtype(array.dtype, self.xp.floating) else str(array.dtype.kind)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.xp.zeros(shape, dtype, device=self._place)

    def packed(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype)

    def reals(self, array: Array) -> Array:
        return array if array.dtype in (np.float32, np.float64) else self.packed(array, "float32")

    def lend(self, array: Array) -> object:
        return array.block_until_ready()

    def stream(self) -> int:
        return 0


HOST = Memory()
_torch, _cupy, _jax = cache(_Torch), cache(_CuPy), cache(_Jax)


def _is(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _gpu_of(value: Array) -> Memory | None:
    if isinstance(value, (np.ndarray, float, int, list, tuple)):
        return None
    if _is(value, "torch", "Tensor"):
        return _torch(value.get_device()) if value.is_cuda else None
    if _is(value, "cupy", "ndarray"):
        return _cupy(value.device.id)
    if not hasattr(value, "__dlpack_device__") or value.__dlpack_device__()[0] != _DLPACK_CUDA:
        return None
    if _is(value, "jax", "Array"):
        return _jax(*value.devices())
    raise TypeError(
        f"an array in GPU memory must be PyTorch's, CuPy's or JAX's, not a {type(value).__name__}: "
        "their from_dlpack converts it without a copy"
    )


def memory_of(*values: object) -> Memory:
    """The GPU's memory if any of them is there, and otherwise the host's."""
    found = None
    for value in values:
        gpu = _gpu_of(value)
        if found and gpu and gpu is not found:
            raise ValueError("arrays in GPU memory must be of one library, and on one device")
        found = gpu or found
    return found or HOST


def _on_host(value: Array) -> Array:
    if _is(value, "torch", "Tensor"):
        is_brain_float = value.dtype is sys.modules["torch"].bfloat16  # NumPy has no such type.
        return (value.float() if is_brain_float else value).numpy(force=True)
    if isinstance(_gpu_of(value), _CuPy):
        return value.get()
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    array = np.asarray(value)
    return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _plain(array: Array) -> Array:
    """A copy that any library takes."""
    return np.array(array, array.dtype.newbyteorder("="), order="C")
