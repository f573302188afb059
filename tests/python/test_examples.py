import subprocess
import sys

import nibabel
import nrrd
import numpy as np
import pytest
from conftest import ROOT


def run(example, *arguments):
    command = [sys.executable, "-B", ROOT / "examples/python" / example, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def yard(tmp_path):
    """Ground of class 2, 40 m square, with a wall of class 6 along y = 20 that is 8 m high."""
    ground = [(x, y, 0, 2) for x in range(40) for y in range(40)]
    wall = [(x, 20, z, 6) for x in range(40) for z in range(1, 9)]
    np.savetxt(tmp_path / "yard.xyz", ground + wall, "%d", header="x y z class")
    return tmp_path / "yard.xyz"


def test_lidar_sees_a_floor(tmp_path):
    (tmp_path / "floor.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n")
    run("lidar.py", tmp_path / "floor.obj", 0, 0, 1, tmp_path / "points.npy")
    points = np.load(tmp_path / "points.npy")
    np.testing.assert_allclose(points[:, 2], 0, atol=0.01)
    assert np.hypot(*points.T[:2]).min() == pytest.approx(1 / np.tan(np.radians(22.5)), rel=0.02)


def test_posed_cameras_give_points_on_what_they_label(tmp_path, yard):
    run("posed_cameras.py", yard, 1, tmp_path / "views.npz")
    views = np.load(tmp_path / "views.npz")
    for pose, z, label in zip(views["world_from_camera"], views["z"], views["label"], strict=True):
        row, column = np.nonzero(label == 6)
        points = pose[:3, :3] @ (np.linalg.solve(views["K"], [column, row, 0 * row + 1]) * z[row, column])
        assert len(row) > 100
        np.testing.assert_allclose(points[1] + pose[1, 3], 20, atol=0.501)


def test_a_wall_shades_its_north_side(tmp_path, yard):
    run("sun_hours.py", yard, 1, 45, tmp_path / "hours.npy")
    hours = np.load(tmp_path / "hours.npy")
    assert hours[20, 10] == hours[20, 35] == 12
    assert hours[20, 22] < 2


@pytest.mark.parametrize("name", ["bigbrain_atlas.nii.gz", "chest.seg.nrrd"])
def test_medical_thicknesses_are_counts_of_cells(corpus, name):
    path = corpus / "volume" / name
    labels, side = (
        (nrrd.read(path)[0], 3.046876) if name.endswith("nrrd") else (nibabel.load(path).dataobj[...], 0.5)
    )
    printed = np.loadtxt(run("medical_volume.py", path).splitlines())
    expected = [[label, (labels == label).sum(axis=1).max() * side] for label in range(1, labels.max() + 1)]
    np.testing.assert_allclose(printed, expected, atol=0.006)


def test_dask_workers_find_a_volume(tmp_path, volume):
    np.save(tmp_path / "volume.npy", volume)
    printed = run("dask_workers.py", tmp_path / "volume.npy")
    assert int(printed.split()[0]) == pytest.approx(np.count_nonzero(volume), rel=0.01)
