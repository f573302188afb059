"""Checks what users pass, and puts it in the forms that `_core` takes."""

import enum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Choice = TypeVar("Choice", bound=enum.Enum)

_DLPACK_CUDA = 2


def choose(choices: type[Choice], name: str, value: str) -> Choice:
    try:
        return choices[value]
    except KeyError:
        raise ValueError(f"{name} must be one of {', '.join(choices.__members__)}, not {value!r}") from None


def numbers(value: ArrayLike, name: str) -> Array:
    if not isinstance(value, np.ndarray):
        device = getattr(value, "__dlpack_device__", None)
        if device is not None and device()[0] == _DLPACK_CUDA:
            raise TypeError(f"{name} is in GPU memory: copy it to the host first")
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def shaped(value: ArrayLike, name: str, *shape: int | None) -> Array:
    """In `shape`, None stands for any length."""
    array = numbers(value, name)
    if array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape, strict=True)):
        free = iter("XYZ" if len(shape) == 3 else "N")
        wanted = ", ".join(next(free) if n is None else str(n) for n in shape) + "," * (len(shape) == 1)
        raise ValueError(f"{name} must have the shape ({wanted}), not {array.shape}")
    return array


def vectors(value: ArrayLike, name: str) -> Array:
    array = numbers(value, name)
    if array.shape[-1:] != (3,):
        raise ValueError(f"{name} must have the shape (N, 3) or (..., 3), not {array.shape}")
    return array


def paired(first: Array, second: Array, names: str) -> tuple[Array, ...]:
    if first.shape == second.shape:
        return first, second
    try:
        return tuple(np.broadcast_arrays(first, second))
    except ValueError:
        shapes = f"{first.shape} and {second.shape}"
        raise ValueError(f"{names} must have the same shape, or one of them (3,), not {shapes}") from None


def packed(array: Array, dtype: type[np.generic]) -> Array:
    return np.require(array, dtype, ["C", "A"])


def is_whole(array: Array, most: int) -> bool:
    """Whether all are whole numbers from 0 to `most`."""
    if array.size == 0:
        return True
    return bool(
        array.min() >= 0
        and float(array.max()) <= most
        and (array.dtype.kind != "f" or (array == np.floor(array)).all())
    )


def whole_numbers(array: Array, name: str, dtype: type[np.uint16] | type[np.uint32]) -> Array:
    most = np.iinfo(dtype).max
    if not is_whole(array, most):
        raise ValueError(f"{name} must be whole numbers from 0 to {most}")
    return packed(array, dtype)


def whole_number(value: float, name: str, least: int, most: int) -> int:
    if not (least <= value <= most and value == int(value)):
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value}")
    return int(value)


def colours(value: ArrayLike | None, count: int) -> Array:
    """RGBA bytes, from integers up to 255 or floats up to 1. There are none for None."""
    if value is None:
        return np.empty((0, 4), np.uint8)
    array = numbers(value, "colours")
    if array.shape not in ((count, 3), (count, 4)):
        raise ValueError(f"colours must have the shape ({count}, 3), not {array.shape}")
    is_float = array.dtype.kind == "f"
    array = np.nan_to_num(array)  # Points that are missing have no colour either.
    if count > 0 and not (array.min() >= 0 and array.max() <= (1 if is_float else 255)):
        raise ValueError("colours must be integers from 0 to 255, or floats from 0 to 1")
    rgba = np.full((count, 4), 255, np.uint8)
    rgba[:, :3] = np.rint(array[:, :3] * 255) if is_float else array[:, :3]
    return rgba


def colour(value: ArrayLike) -> list[int]:
    return [int(part) for part in colours([shaped(value, "colour", 3)], 1)[0, :3]]


def _limits(value: ArrayLike, name: str, shape: tuple[int, ...]) -> Array:
    if isinstance(value, float):
        return np.array([value])
    array = numbers(value, name)
    try:
        return packed(array if array.ndim == 0 else np.broadcast_to(array, shape), np.float64).reshape(-1)
    except ValueError:
        raise ValueError(f"{name} must be a number or have the shape {shape}, not {array.shape}") from None


def rays(
    origins: ArrayLike, directions: ArrayLike, t_min: ArrayLike, t_max: ArrayLike
) -> tuple[tuple[Array, Array, Array, Array], tuple[int, ...]]:
    """The rays as rows, and the shape of an array that has an item for each."""
    start, step = vectors(origins, "origins"), vectors(directions, "directions")
    if not (
        start.dtype == step.dtype
        and start.dtype in (np.float32, np.float64)
        and start.flags.aligned
        and step.flags.aligned
    ):
        start, step = packed(start, np.float64), packed(step, np.float64)
    start, step = paired(start, step, "origins and directions")
    shape = start.shape[:-1]
    return (
        start.reshape(-1, 3),
        step.reshape(-1, 3),
        _limits(t_min, "t_min", shape),
        _limits(t_max, "t_max", shape),
    ), shape
