"""Checks what users pass, and puts it in the forms that `_core` takes."""

import enum
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._memory import HOST, Array, Memory

Choice = TypeVar("Choice", bound=enum.Enum)


def choose(choices: type[Choice], name: str, value: str) -> Choice:
    try:
        return choices[value]
    except KeyError:
        raise ValueError(f"{name} must be one of {', '.join(choices.__members__)}, not {value!r}") from None


def numbers(value: ArrayLike, name: str, memory: Memory = HOST) -> Array:
    array = memory.take(value)
    if memory.kind(array) not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def shaped(value: ArrayLike, name: str, *shape: int | None, memory: Memory = HOST) -> Array:
    """In `shape`, None stands for any length."""
    array = numbers(value, name, memory)
    if array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape, strict=True)):
        free = iter("XYZ" if len(shape) == 3 else "N")
        wanted = ", ".join(next(free) if n is None else str(n) for n in shape) + "," * (len(shape) == 1)
        raise ValueError(f"{name} must have the shape ({wanted}), not {tuple(array.shape)}")
    return array


def vectors(value: ArrayLike, name: str, memory: Memory) -> Array:
    array = numbers(value, name, memory)
    if array.ndim == 0 or array.shape[-1] != 3:
        raise ValueError(f"{name} must have the shape (N, 3) or (..., 3), not {tuple(array.shape)}")
    return array


def is_whole(array: Array, most: int, memory: Memory = HOST) -> bool:
    """Whether all are whole numbers from 0 to `most`."""
    if 0 in array.shape or memory.kind(array) == "b":
        return True
    return bool(
        array.min() >= 0
        and float(array.max()) <= most
        and (memory.kind(array) != "f" or (array == memory.xp.floor(array)).all())
    )


def whole_numbers(array: Array, name: str, dtype: str, memory: Memory = HOST) -> Array:
    most = np.iinfo(dtype).max
    if not is_whole(array, most, memory):
        raise ValueError(f"{name} must be whole numbers from 0 to {most}")
    return memory.packed(array, dtype)


def whole_number(value: float, name: str, least: int, most: int) -> int:
    if not (least <= value <= most and value == int(value)):
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value}")
    return int(value)


def colours(value: ArrayLike | None, count: int, memory: Memory = HOST) -> Array:
    """Four bytes for each, of which the last is opaque, from integers up to 255 or floats up to 1."""
    if value is None:
        return memory.empty((0, 4), "uint8")
    array, xp = numbers(value, "colours", memory), memory.xp
    if array.shape not in ((count, 3), (count, 4)):
        raise ValueError(f"colours must have the shape ({count}, 3), not {tuple(array.shape)}")
    is_float = memory.kind(array) == "f"
    array = xp.nan_to_num(array)  # Points that are missing have no colour either.
    if count > 0 and not (array.min() >= 0 and float(array.max()) <= (1 if is_float else 255)):
        raise ValueError("colours must be integers from 0 to 255, or floats from 0 to 1")
    rgb = memory.packed(xp.round(memory.reals(array[:, :3]) * 255) if is_float else array[:, :3], "uint8")
    return memory.packed(xp.concatenate([rgb, xp.full_like(rgb[:, :1], 255)], 1), "uint8")


def colour(value: ArrayLike) -> list[int]:
    return [int(part) for part in colours([shaped(value, "colour", 3)], 1)[0, :3]]
