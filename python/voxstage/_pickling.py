"""A pickled scene is a .svo file. Stored pickles name `from_bytes`, so it must stay where it is."""

import tempfile
from pathlib import Path

from ._scene import Scene


def to_bytes(scene: Scene) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.svo")
        scene.save(path)
        return path.read_bytes()


def from_bytes(svo: bytes, frame: int) -> Scene:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.svo")
        path.write_bytes(svo)
        return Scene.load(path).frame(frame)
