import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import voxstage as vs


@pytest.mark.parametrize("dtype", ["f4", ">f4", "f8", "u8", "g"])
def test_rays_may_be_backwards_read_only_and_of_numpy_s_own_types(volume, dtype):
    scene = vs.Scene.from_array(volume)
    x, y = np.mgrid[:13, :9]
    origins = np.array([x, y, 0 * x], dtype).transpose(1, 2, 0)[::-1]
    origins.flags.writeable = False
    expected = np.where(volume.any(axis=2), np.maximum((volume != 0).argmax(axis=2) - 0.5, 0), np.inf)[::-1]
    up = np.array([0, 0, 1], dtype)
    np.testing.assert_array_equal(scene.cast(origins, up, backend="cpu").t, expected)
    np.testing.assert_array_equal(scene.cast(origins[:, 2], up, backend="cpu").t, expected[:, 2])
    assert scene.cast(origins[0, 0], up, backend="cpu").t == expected[0, 0]


def test_chunks_of_rays_keep_their_order(backend):
    scene = vs.Scene.from_array([[[1]]])
    origins = np.arange(1, 600_001)[:, None] * [1.0, 0, 0]
    hits = scene.cast(origins, [-1, 0, 0], backend=backend)
    np.testing.assert_allclose(hits.t, origins[:, 0] - 0.5, rtol=0, atol=1e-5)
    stretches = scene.cast_all(origins, [-1, 0, 0], backend=backend)
    np.testing.assert_array_equal(stretches.t_out[stretches.offsets[:-1]], origins[:, 0] + 0.5)


def test_far_and_odd_rays(backend):
    scene = vs.Scene.from_points([[5e6, 7e6, 0], [5e6 + 0.1, 7e6, 0]], 0.1)
    rays = [
        ([5e6 + 0.06, 7e6, 1e9], [0, 0, -1], 0, 1e9 - 0.05),
        ([5e6, 7e6, 1e9], [0, 0, 1], 0, np.inf),
        ([5e6, 7e6, 1e9], [0, 0, 1], -np.inf, -1e9 - 0.05),
        ([5e6, 7e6, 1e3], [0, 0, -1], 1e3, 1e3),
        ([5e6, 7e6, 1e3], [0, 0, 0], 0, np.inf),
        ([np.nan, 7e6, 1], [0, 0, -1], 0, np.inf),
    ]
    origins, directions, t_min, t = zip(*rays, strict=True)
    hits = scene.cast(origins, directions, t_min=t_min, backend=backend)
    np.testing.assert_allclose(hits.t, t, rtol=0, atol=1e-5)
    assert hits.cell[:2].tolist() == [[1, 0, 0], [-1, -1, -1]]


@pytest.mark.parametrize("height", [0.5, 3e7])
def test_floats_lose_nothing_to_a_survey_s_corner(backend, height):
    # Floats are half a metre apart here, and neither point is one of them.
    scene = vs.Scene.from_points([[5e6 + 0.2, 7e6, 0], [5e6 + 0.52, 7e6, 0]], 0.1)
    origins = np.float32([[5e6, 7e6, height], [5e6 + 0.5, 7e6, height]])
    hits = scene.cast(origins, np.float32([[0, 0, -1]] * 2), backend=backend)
    assert hits.cell.tolist() == [[-1, -1, -1], [3, 0, 0]]
    assert hits.t[1] == pytest.approx(height - 0.05, abs=1e-6)


def test_hits_pickle_without_their_scene():
    hits = pickle.loads(pickle.dumps(vs.Scene.from_array([[[7]]]).cast([0, 0, 3], [0, 0, -1], backend="cpu")))
    assert (hits.t, hits.label) == (2.5, 7)


def test_wrong_rays_say_what_was_wanted():
    class OnGpu:
        def __dlpack_device__(self):
            return 2, 0

    scene = vs.Scene.from_array([[[1]]])
    with pytest.raises(ValueError, match=r"origins must have the shape \(N, 3\).*not \(3, 4\)"):
        scene.cast(np.ones((3, 4)), np.ones((4, 3)))
    with pytest.raises(ValueError, match=r"same shape.*\(2, 3\) and \(4, 3\)"):
        scene.cast(np.ones((2, 3)), np.ones((4, 3)))
    with pytest.raises(ValueError, match=r"t_max must be a number or have the shape \(2,\)"):
        scene.cast(np.ones((2, 3)), np.ones(3), [1, 2, 3])
    with pytest.raises(TypeError, match="real numbers"):
        scene.cast(np.ones(3, complex), np.ones(3))
    with pytest.raises(TypeError, match="GPU memory"):
        scene.cast(OnGpu(), np.ones(3))


def test_a_point_is_seen_in_the_pixel_that_it_projects_to(backend):
    K = np.array([[210, 0, 70.0], [0, 190, 41], [0, 0, 1]])
    pose = np.array([[0, 0.6, 0.8, -3], [1, 0, 0, 2], [0, 0.8, -0.6, 9], [0, 0, 0, 1]])
    pixels, z = np.array([[10, 80], [120, 5]]), np.array([4.0, 6.0])
    points = (np.linalg.solve(K, np.c_[pixels, [1, 1]].T) * z).T @ pose[:3, :3].T + pose[:3, 3]
    scene = vs.Scene.from_points(points, 0.05, [[255, 0, 0], [0, 0, 255]], labels=[3, 4])
    camera = pickle.loads(pickle.dumps(vs.Camera.from_intrinsics(K, pose, (128, 96))))
    image = scene.render(camera, "flat", 1, backend=backend)
    at = pixels[:, 1], pixels[:, 0]
    assert image.label[at].tolist() == [3, 4]
    assert image.colour[at].tolist() == [[255, 0, 0], [0, 0, 255]]
    np.testing.assert_allclose(image.z[at], z, atol=0.07)
    np.testing.assert_allclose(image.depth[at], np.linalg.norm(points - pose[:3, 3], axis=1), atol=0.07)
    assert image.colour.shape == image.normal.shape == (96, 128, 3)


def test_the_sun_is_in_source_space():
    scene = vs.Scene.from_mesh([[-1, 0, 1], [1, 0, 1], [0, 0, -1]], [[0, 1, 2]], 16, up="y")
    camera = vs.Camera.look_at([0, 5, 0], [0, 0, 0], (5, 5))
    day, night = (scene.render(camera, sun=[0, y, 0.1]).colour[2, 2].sum() for y in (1, -1))
    assert day > night + 60


def test_up_is_at_the_top_however_a_volume_is_stored():
    camera = vs.Camera.look_at([0, -9, 0.5], [0, 0, 0.5], (1, 2), ortho=2, up=[0, 0, 1])
    upwards = vs.Scene.from_array([[[1, 2]]])
    downwards = vs.Scene.from_array([[[2, 1]]], [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 1], [0, 0, 0, 1]])
    assert upwards.render(camera).label.tolist() == downwards.render(camera).label.tolist() == [[2], [1]]


@pytest.mark.parametrize("sides", [(1, 1, 1), (3, 1, 1), (0.1, 1, 1)])
def test_the_default_view_holds_the_whole_scene(sides):
    scene = vs.Scene.from_array(np.ones((round(30 / sides[0]), 30, 30), bool), np.diag([*sides, 1]))
    seen = np.isfinite(scene.render(shading="flat", spp=1).z)
    assert seen.mean() > 0.1
    assert not (seen[[0, -1]].any() or seen[:, [0, -1]].any())


def test_a_daemon_thread_does_not_spoil_the_exit():
    code = """
import threading, time, numpy as np, voxstage as vs
scene, rays = vs.Scene.from_array([[[1]]]), np.ones((2000, 3))
def cast():
    while True: scene.cast(rays, rays, backend="cpu")
threading.Thread(target=cast, daemon=True).start()
time.sleep(0.2)
"""
    assert subprocess.run([sys.executable, "-B", "-c", code], timeout=120).returncode == 0


def test_other_threads_run_during_a_cast():
    scene = vs.Scene.load("builtin:menger", 81)
    origins = np.broadcast_to([40.0, 40, 40], (400_000, 3))
    scene.cast(origins[0], [1, 2, 3])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Only a release of the GIL now lets another thread run.
    try:
        events = []
        thread = threading.Thread(target=lambda: events.append(scene.path_length(origins, [1.0, 2, 3]).size))
        thread.start()
        events.append("main")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["main", 400_000]


@pytest.mark.parametrize(
    "call", ["vs.Scene.load('builtin:island', 8192)", "dot.render(spp=10**9, backend='cpu')"]
)
def test_ctrl_c_ends_long_work(call):
    code = f"""
import os, signal, threading, voxstage as vs
signal.signal(signal.SIGINT, signal.default_int_handler)
dot = vs.Scene.from_array([[[1]]])
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
{call}
"""
    ended = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, timeout=120)
    assert ended.returncode == -signal.SIGINT
    assert ended.stderr.endswith("KeyboardInterrupt\n")
