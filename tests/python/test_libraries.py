"""The same questions in the arrays of each library, against answers that NumPy works out."""

import os
import pickle
from types import SimpleNamespace

import numpy as np
import pytest

import voxstage as vs

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # JAX would leave the others no memory.


def on_gpu(name):
    if "VOXSTAGE_REQUIRE_GPU" not in os.environ and not vs.has_gpu():
        pytest.skip("no GPU")
    return pytest.importorskip(name)


def make_library(name):
    """`put` makes its array of NumPy's, and `get` checks where an answer is and fetches it."""
    if name in ("cpu", "gpu"):
        if name == "gpu":
            on_gpu("numpy")
        put, kind, fetch = np.asarray, np.ndarray, np.asarray
    elif name == "torch on the host":
        put, kind, fetch = pytest.importorskip("torch").tensor, np.ndarray, np.asarray
    elif name == "torch":
        torch = on_gpu(name)
        put, kind, fetch = lambda a: torch.tensor(a).cuda(), torch.Tensor, lambda a: a.cpu().numpy()
    elif name == "cupy":
        cupy = on_gpu(name)
        put, kind, fetch = cupy.asarray, cupy.ndarray, cupy.asnumpy
    else:
        jax = on_gpu(name)
        put, kind, fetch = jax.numpy.asarray, jax.Array, np.asarray

    def get(array):
        assert isinstance(array, kind)
        assert (array.__dlpack_device__()[0] == 1) == (kind is np.ndarray)
        return fetch(array)

    return SimpleNamespace(put=put, get=get, backend=name if name in ("cpu", "gpu") else "auto")


@pytest.fixture(params=["cpu", "gpu", "torch on the host", "torch", "cupy", "jax"])
def library(request):
    return make_library(request.param)


def cut_with_voxels(volume, affine, origins, directions):
    """For each ray and each voxel, when the ray enters and leaves it; and the voxels' indices."""
    inverse = np.linalg.inv(affine)
    start = (origins @ inverse[:3, :3].T + inverse[:3, 3])[:, None]
    step = (directions @ inverse[:3, :3].T)[:, None]
    cells = np.argwhere(volume)
    low, high = (cells - 0.5 - start) / step, (cells + 0.5 - start) / step
    return np.maximum(np.minimum(low, high).max(axis=-1), 0), np.maximum(low, high).min(axis=-1), cells


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rays_meet_what_numpy_finds(volume, affine, library, dtype):
    put, get, backend = library.put, library.get, {"backend": library.backend}
    dice = np.random.default_rng(2)
    ends = dice.uniform(-6, 16, (2, 300, 3)) @ affine[:3, :3].T + affine[:3, 3]
    origins, directions = np.float32([ends[0], ends[1] - ends[0]]).astype(dtype)
    enter, leave, cells = cut_with_voxels(volume, affine, origins, directions)
    first = np.where(enter < leave, enter, np.inf)
    t = first.min(axis=1)
    found = np.isfinite(t)
    assert 50 < found.sum() < 250

    scene = vs.Scene.from_array(put(volume), put(affine))
    rays = put(origins), put(directions)
    hits = scene.cast(*rays, **backend)
    cell, normal = get(hits.cell), get(hits.normal)
    np.testing.assert_allclose(get(hits.t), t, atol=1e-5)
    np.testing.assert_array_equal(cell, np.where(found[:, None], cells[first.argmin(axis=1)], -1))
    np.testing.assert_array_equal(get(hits.label), np.where(found, volume[tuple(cell.T)], 0))
    # A face's normal is at right angles to two sides of the cell, and looks back at the ray.
    entered = found & (t > 0)
    assert (np.isclose(normal[entered] @ affine[:3, :3], 0, atol=1e-6).sum(axis=1) == 2).all()
    assert ((normal * directions).sum(axis=1)[entered] < 0).all()

    limits = dice.random(300)
    np.testing.assert_array_equal(get(scene.occluded(*rays, put(limits), **backend)), t < limits)
    np.testing.assert_array_equal(get(scene.contains(rays[0], **backend)), t == 0)
    inside = np.maximum(leave - enter, 0)
    lengths = get(scene.path_length(*rays, **backend))
    error = 1e-9 if lengths.dtype == np.float64 else 1e-4
    np.testing.assert_allclose(
        lengths, inside.sum(axis=1) * np.linalg.norm(np.float64(directions), axis=1), atol=error
    )
    stretches = scene.cast_all(*rays, **backend)
    ray = np.repeat(np.arange(300), np.diff(get(stretches.offsets)))
    of_label = np.bincount(ray, get(stretches.t_out - stretches.t_in) * (get(stretches.label) == 300), 300)
    np.testing.assert_allclose(of_label, inside[:, volume[tuple(cells.T)] == 300].sum(axis=1), atol=error)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i2", "u1"])
def test_rays_may_have_any_type_layout_and_number(volume, library, dtype):
    scene, get = vs.Scene.from_array(volume), library.get
    x, y = np.mgrid[:13, :9]
    origins = library.put(np.array([x, y, 0 * x], dtype).T.copy()).swapaxes(0, 1)
    expected = np.where(volume.any(axis=2), np.maximum((volume != 0).argmax(axis=2) - 0.5, 0), np.inf)
    for up in ([0, 0, 1], np.broadcast_to([0, 0, 1], (9, 3)), library.put(np.array([0, 0, 1], dtype))):
        np.testing.assert_allclose(get(scene.cast(origins, up).t), expected, atol=1e-5)
        np.testing.assert_allclose(get(scene.cast(origins[2], up).t), expected[2], atol=1e-5)
        assert get(scene.cast(origins[:0], up).colour).shape == (0, 9, 3)
    assert get(scene.cast(origins[5, 2], up).t) == pytest.approx(expected[5, 2])
    assert get(scene.cast(origins[5, 2], up).label) == volume[5, 2][volume[5, 2] != 0][0]
    assert get(scene.cast_all(origins[:0], up).offsets).tolist() == [0]
    assert get(scene.cast_all(origins, up, t_min=99).t_in).size == 0
    limits = np.arange(9) / 2 + 0.25
    np.testing.assert_array_equal(get(scene.occluded(origins, up, limits)), expected < limits)
    with pytest.raises(ValueError, match=r"\(N, 3\).*not \(13, 9, 2\)"):
        scene.cast(origins[..., :2], up)


def test_surfaces_have_smooth_normals_and_can_be_left(library):
    x, _, z = np.indices((20, 20, 20))
    scene = vs.Scene.from_array(library.put(z <= x), np.diag([3, 1, 4, 1]))
    origins = library.put(np.array([[30.0, 10, 200], [-9, 0, 200]]))
    normals = scene.cast(origins, [0, 0, -1], normals="smooth").normal
    np.testing.assert_allclose(library.get(normals), [[-0.8, 0, 0.6], [0, 0, 0]], atol=1e-4)
    lifted = scene.lift_off(library.put(np.array([[30.0, 10, 40], [30, 10, 40]])), normals)
    assert library.get(scene.contains(lifted)).tolist() == [False, True]


def test_points_give_their_mean_colour_and_commonest_label(library):
    dice = np.random.default_rng(3)
    cells = dice.integers(0, [30, 5, 7], (4000, 3))
    cells[:2] = [0, 0, 0], [29, 4, 6]
    points = (cells + dice.uniform(0, 0.4, cells.shape)) * 0.5 - 3
    points[0], points[2] = -3, np.nan
    colours, labels = dice.integers(0, 256, (4000, 3)), dice.choice([1, 2, 40_000], 4000)
    with pytest.warns(vs.SceneWarning, match="1 of 4000 points"):
        scene = vs.Scene.from_points(library.put(points), 0.5, library.put(colours / 255), labels)

    at = tuple(np.delete(cells, 2, axis=0).T)
    votes, sums = np.zeros((30, 5, 7, 3)), np.zeros((30, 5, 7, 3))
    np.add.at(votes, at, np.delete(labels, 2)[:, None] == [1, 2, 40_000])
    np.add.at(sums, at, np.delete(colours, 2, axis=0))
    counts = votes.sum(axis=-1)
    np.testing.assert_array_equal(
        scene.to_array(), np.array([1, 2, 40_000])[votes.argmax(axis=-1)] * (counts > 0)
    )
    hits = scene.cast(library.put(np.argwhere(counts) * 0.5 - 3), [0, 0, 1])
    np.testing.assert_allclose(
        library.get(hits.colour), sums[counts > 0] / counts[counts > 0, None], atol=0.5
    )


def test_volumes_may_be_labels_masks_or_floats(volume, library):
    turned = library.put(volume.astype(np.int32)).swapaxes(0, 2)
    np.testing.assert_array_equal(vs.Scene.from_array(turned).to_array(), volume.T)
    np.testing.assert_array_equal(vs.Scene.from_array(turned > 0).to_array(), volume.T > 0)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(vs.Scene.from_array(turned * 1.0))).to_array(), volume.T
    )
    assert vs.Scene.from_array(turned * 0).voxel_count == vs.Scene.from_array(turned[:0]).voxel_count == 0
    with pytest.raises(ValueError, match="whole numbers from 0 to 65535"):
        vs.Scene.from_array(turned + 1)


def test_torch_s_stream_is_followed():
    torch = on_gpu("torch")
    scene = vs.Scene.from_array([[[1]]])
    heights = torch.arange(1.0, 500_001, device="cuda", requires_grad=True)
    down = torch.tensor([0.0, 0, -1], device="cuda")
    torch.cuda.synchronize()
    for stream in [torch.cuda.Stream(), torch.cuda.Stream(), torch.cuda.default_stream()] * 12:
        with torch.cuda.stream(stream):
            origins = torch.zeros(len(heights), 3, device="cuda")
            torch.cuda._sleep(10**7)  # A cast that did not wait would start inside the voxel.
            origins[:, 2] = heights
            assert torch.allclose(scene.cast(origins, down).t, heights - 0.5)
            origins = torch.zeros(len(heights), 3, device="cuda")
            torch.cuda._sleep(10**7)
            origins[1, 0] = 1
            assert vs.Scene.from_points(origins, 1).voxel_count == 2
    with pytest.raises(ValueError, match="GPU memory"):
        scene.cast(down, down, backend="cpu")
    assert scene.cast(-down.bfloat16(), down.bfloat16()).t.item() == pytest.approx(0.5)


def test_cupy_s_stream_and_strides_are_followed():
    cupy = on_gpu("cupy")
    scene = vs.Scene.from_array([[[1]]])
    wait = "for (auto start = clock64(); clock64() - start < 10000000;) {} y = x"
    copy_late = cupy.ElementwiseKernel("T x", "T y", wait)
    with cupy.cuda.Stream(non_blocking=True):
        for height in (2, 3, 4):
            origins = cupy.zeros((2, 3))
            copy_late(cupy.array([[height, 0, 0], [9.0, 0, 0]]), origins)
            assert scene.cast(origins[::-1, ::-1], [0, 0, -1]).t.tolist() == pytest.approx(
                [8.5, height - 0.5]
            )


def test_jax_s_other_arrays_are_left_alone():
    jnp = on_gpu("jax").numpy
    zero = jnp.zeros(())
    scene = vs.Scene.from_array([[[1]]])
    near, far = (scene.cast(jnp.array([0.0, 0, z]), [0, 0, -1]) for z in (2, 3))
    np.testing.assert_allclose([near.t, far.t, zero, jnp.zeros(())], [1.5, 2.5, 0, 0], rtol=1e-6)


def test_an_array_needs_no_more_than_dlpack():
    class Foreign:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    assert vs.Scene.from_array([[[1]]]).cast(Foreign(np.array([0.0, 0, 2])), [0, 0, -1]).t == pytest.approx(
        1.5
    )
