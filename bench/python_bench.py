"""Measures the Python module on the CPU, and Open3D's RaycastingScene beside it if that is installed.

python python_bench.py MESH X Y Z     The lidar stands at that point, with Y up.
"""

import importlib.util
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

import voxstage as vs


def report(repeats: int, **methods: Callable[[], object]) -> None:
    """The methods take turns, after one call to warm up."""
    times: dict[str, list[float]] = {name: [] for name in methods}
    for _ in range(repeats + 1):
        for name, method in methods.items():
            start = time.perf_counter()
            method()
            times[name].append(time.perf_counter() - start)
    for name, seconds in times.items():
        print(f"{name:<16}{1000 * statistics.median(seconds[1:]):9.3f} ms")


def python(code: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


report(
    15,
    start_python=python("pass"),
    import_numpy=python("import numpy"),
    import_voxstage=python("import voxstage"),
)

scene = vs.Scene.load(sys.argv[1], resolution=2048)
origin = np.array(sys.argv[2:5], dtype=np.float32)
report(10_000, one_ray=lambda: scene.cast(origin, origin, backend="cpu"))

pitch, yaw = np.meshgrid(np.radians(np.linspace(-22.5, 22.5, 64)), np.arange(2048) * 2 * np.pi / 2048)
beams = np.stack([np.cos(pitch) * np.cos(yaw), np.sin(pitch), np.cos(pitch) * np.sin(yaw)], axis=-1)
rays = np.concatenate(np.broadcast_arrays(origin, beams), axis=-1).reshape(-1, 6).astype(np.float32)
sweeps: dict[str, Callable[[], object]] = {
    "sweep": lambda: scene.cast(rays[:, :3], rays[:, 3:], backend="cpu")
}
if importlib.util.find_spec("open3d"):
    import open3d

    peer = open3d.t.geometry.RaycastingScene()
    peer.add_triangles(open3d.t.geometry.TriangleMesh.from_legacy(open3d.io.read_triangle_mesh(sys.argv[1])))
    tensor = open3d.core.Tensor(rays)
    sweeps["sweep_open3d"] = lambda: peer.cast_rays(tensor)
else:
    print("MISSING: Open3D")
report(31, **sweeps)
