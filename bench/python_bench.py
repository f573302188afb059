"""Measures the Python module beside the C++ calls, and with PyTorch and Open3D if they are installed.

python python_bench.py ARRAY_BENCH MESH X Y Z

ARRAY_BENCH is the program voxstage-array-bench. The lidar stands at the point, with Y up.
"""

import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import voxstage as vs

Floats = NDArray[np.float32]


def report(repeats: int, **methods: Callable[[], object]) -> None:
    """The methods take turns, after one call to warm up."""
    times: dict[str, list[float]] = {name: [] for name in methods}
    for _ in range(repeats + 1):
        for name, method in methods.items():
            start = time.perf_counter()
            method()
            times[name].append(time.perf_counter() - start)
    for name, seconds in times.items():
        median, least = 1000 * statistics.median(seconds[1:]), 1000 * min(seconds[1:])
        print(f"{name:<24}{median:9.3f} ms (least {least:.3f})", flush=True)


def python(code: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def lidar(origin: Floats, columns: int) -> Floats:
    """A turn of 64 beams, as rows of an origin and a direction."""
    pitch, yaw = np.meshgrid(
        np.radians(np.linspace(-22.5, 22.5, 64)), np.arange(columns) * 2 * np.pi / columns
    )
    beams = np.stack([np.cos(pitch) * np.cos(yaw), np.sin(pitch), np.cos(pitch) * np.sin(yaw)], axis=-1)
    return np.concatenate(np.broadcast_arrays(origin, beams), axis=-1).reshape(-1, 6).astype(np.float32)


def scattered(scene: vs.Scene, count: int) -> Floats:
    dice = np.random.default_rng(1)
    origins = dice.uniform(0, scene.size, (count, 3)) @ scene.affine[:3, :3].T + scene.affine[:3, 3]
    return np.hstack([origins, dice.normal(size=(count, 3))]).astype(np.float32)


def cast_in_cpp(program: str, scene: vs.Scene, rays: Floats) -> None:
    """C++ is given the rays in cells, so it has less to do."""
    to_index = np.linalg.inv(scene.affine)
    origins = rays[:, :3] @ to_index[:3, :3].T + to_index[:3, 3] + 0.5
    zeros = np.zeros((len(rays), 1))
    rows = np.hstack([origins, zeros, rays[:, 3:] @ to_index[:3, :3].T, zeros + np.inf])
    with tempfile.TemporaryDirectory() as folder:
        scene.save(f"{folder}/scene.svo")
        rows.astype(np.float32).tofile(f"{folder}/rays")
        subprocess.run([program, "cast", f"{folder}/scene.svo", f"{folder}/rays"], check=True)


def cast_in_python(scene: vs.Scene, rays: Floats) -> None:
    origins, directions = rays[:, :3].copy(), rays[:, 3:].copy()
    report(51, numpy=lambda: scene.cast(origins, directions, backend="cpu"))
    if not vs.has_gpu() or not importlib.util.find_spec("torch"):
        print("MISSING: PyTorch with a GPU")
        return
    import torch

    tensors = torch.from_numpy(origins).cuda(), torch.from_numpy(directions).cuda()

    def cast(calls: int) -> None:
        for _ in range(calls):
            scene.cast(*tensors)
        torch.cuda.synchronize()

    report(101, torch_x1=lambda: cast(1))
    report(101, torch_x100=lambda: cast(100))


def sweep(scene: vs.Scene, mesh: str, rays: Floats) -> None:
    methods: dict[str, Callable[[], object]] = {
        "sweep": lambda: scene.cast(rays[:, :3], rays[:, 3:], backend="cpu")
    }
    if importlib.util.find_spec("open3d"):
        import open3d

        peer = open3d.t.geometry.RaycastingScene()
        peer.add_triangles(open3d.t.geometry.TriangleMesh.from_legacy(open3d.io.read_triangle_mesh(mesh)))
        tensor = open3d.core.Tensor(rays)
        methods["sweep_open3d"] = lambda: peer.cast_rays(tensor)
    else:
        print("MISSING: Open3D")
    report(31, **methods)


def main(program: str, mesh: str, *place: str) -> None:
    imports = {f"import_{name}": python(f"import {name}") for name in ("numpy", "voxstage")}
    report(15, start_python=python("pass"), **imports)
    scene = vs.Scene.load(mesh, resolution=2048)
    origin = np.array(place, dtype=np.float32)
    report(10_000, one_ray=lambda: scene.cast(origin, origin, backend="cpu"))
    sweep(scene, mesh, lidar(origin, 2048))
    for name, rays in (("lidar", lidar(origin, 16384)), ("scattered", scattered(scene, 2**20))):
        print(f"{len(rays)} {name} rays:", flush=True)
        cast_in_cpp(program, scene, rays)
        cast_in_python(scene, rays)


main(*sys.argv[1:])
