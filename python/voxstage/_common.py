"""What concerns the whole process."""

from . import _core

_thread_limit: _core.ThreadLimit | None = None


class SceneWarning(UserWarning):
    """Something of a file or a scene was left out, or had to be guessed."""


def has_gpu() -> bool:
    """Whether this build can use a GPU of this machine."""
    return _core.has_gpu()


def set_threads(count: int | None) -> None:
    """Holds the work on the CPU to that many threads or, with None, lets it use all."""
    global _thread_limit
    _thread_limit = None if count is None else _core.ThreadLimit(count)
