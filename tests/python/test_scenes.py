import json
import pickle
import subprocess
import sys
from pathlib import Path

import nibabel
import numpy as np
import pytest

import voxstage as vs


@pytest.mark.parametrize("dtype", ["u2", ">u2", "i4", "i8", "u8", "f4", "f8"])
def test_arrays_of_any_type_and_layout_come_back(volume, dtype):
    backwards = np.asfortranarray(volume[::-1].astype(dtype))[::-1]
    scene = vs.Scene.from_array(backwards)
    assert (scene.size, scene.voxel_count) == (volume.shape, np.count_nonzero(volume))
    np.testing.assert_array_equal(scene.to_array(), volume, strict=True)


def test_booleans_and_fractions_are_masks(volume):
    fog = np.where(volume == 0, np.nan, 0.5)
    for array in (volume != 0, fog):
        np.testing.assert_array_equal(vs.Scene.from_array(array).to_array(), volume != 0, strict=True)


def test_floats_keep_their_labels_or_warn(volume):
    nearly = np.where(volume == 0, np.nan, volume + 1e-6)
    np.testing.assert_array_equal(vs.Scene.from_array(nearly).to_array(), volume, strict=True)
    with pytest.warns(vs.SceneWarning, match="not labels"):
        assert vs.Scene.from_array(volume / 7).voxel_count == np.count_nonzero(volume)


def test_a_pickle_keeps_labels_and_place(volume, affine):
    scene = pickle.loads(pickle.dumps(vs.Scene.from_array(np.pad(volume, 2), affine)))
    np.testing.assert_array_equal(scene.to_array(), volume)
    np.testing.assert_allclose(scene.affine @ [0, 0, 0, 1], affine @ [2, 2, 2, 1])


def test_an_atlas_lies_where_nibabel_says(corpus):
    entries = json.loads((corpus / "scan/expected.json").read_text())
    expected = next(entry for entry in entries if entry["path"].endswith(".nii.gz"))
    image = nibabel.load(corpus / expected["path"])
    scene = vs.Scene.from_array(image.dataobj, image.affine)
    assert (scene.voxel_count, list(scene.size)) == (expected["nonzero"], expected["nonzero_size"])
    centroid = scene.affine @ [*np.argwhere(scene.to_array()).mean(axis=0), 1]
    np.testing.assert_allclose(centroid[:3], expected["centroid"], atol=1e-3)
    indices = np.argwhere(np.asarray(image.dataobj))[::97]
    assert scene.contains(nibabel.affines.apply_affine(image.affine, indices)).all()


def test_points_give_mean_colours_and_commonest_labels():
    points = [[5e6, 0, 0], [5e6 + 0.02, 0, 0], [5e6, 0.02, 0], [5e6 + 0.3, 0, 0]]
    colours = [[0.0, 0, 0], [0.6, 0, 0], [0.6, 0, 0], [0, 1, 0]]
    scene = vs.Scene.from_points(points, 0.1, colours, labels=[4, 9, 9, 2])
    assert scene.to_array().ravel().tolist() == [9, 0, 0, 2]
    assert scene.cast([[5e6, 0, 1], [5e6 + 0.3, 0, 1]], [0, 0, -1]).colour.tolist() == [
        [102, 0, 0],
        [0, 255, 0],
    ]


def test_a_solid_mesh_has_its_volume():
    corners = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]]
    scene = vs.Scene.from_mesh(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], 200, solid=True)
    assert scene.voxel_count * 0.01**3 == pytest.approx(8 / 6, rel=0.04)


def test_edits_are_in_source_space_and_leave_the_old_scene(volume, affine):
    scene = vs.Scene.from_array(volume, affine)
    centres = np.moveaxis(np.indices(volume.shape), 0, -1) @ affine[:3, :3].T + affine[:3, 3]
    ball = vs.Sphere(centres[6, 4, 5], 2.6)
    inside = np.linalg.norm(centres - ball.centre, axis=-1) <= ball.radius
    np.testing.assert_array_equal(scene.erase(ball).to_array(), np.where(inside, 0, volume))
    np.testing.assert_array_equal(scene.fill(ball, label=7).to_array(), np.where(inside, 7, volume))
    painted = scene.paint(vs.Box([0, 0, 0], [1, 1, 1]), (1, 2, 3), space="cells")
    assert painted.cast(centres[0, 0, 0], [1, 0, 0]).colour.tolist() == [1, 2, 3]
    assert scene.stamp(scene, (13, 0, 0)).voxel_count == 2 * scene.voxel_count
    np.testing.assert_array_equal(scene.to_array(), volume)


def test_openvdb_is_loaded_when_it_is_needed(corpus):
    if not Path(vs.__file__).with_name("libvoxstage_vdb.so").exists():
        pytest.skip("built without OpenVDB")
    with pytest.warns(vs.SceneWarning, match="first of 3 grids"):
        assert vs.Scene.load(corpus / "vdb/three_grids.vdb").voxel_count == 491
    with pytest.raises(ValueError, match="no such grid"):
        vs.Scene.load(corpus / "vdb/three_grids.vdb", grid="heat")
    maps = "import voxstage; print(open('/proc/self/maps').read())"
    assert b"openvdb" not in subprocess.check_output([sys.executable, "-c", maps])


def test_files_warn_and_fail_by_name(tmp_path, volume):
    scene = vs.Scene.from_array(volume)
    scene.save(tmp_path / "a.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), volume)
    with pytest.warns(vs.SceneWarning, match="labels are left out") as caught:
        scene.save(tmp_path / "100%s.txt")
    assert caught[0].filename == __file__
    with pytest.raises(vs.Error, match=r"nowhere\.vox"):
        vs.Scene.load(tmp_path / "nowhere.vox")
    with pytest.raises(vs.Error, match=r"caf.*\.vox"):
        vs.Scene.load(tmp_path / "caf\udce9.vox")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vs.Scene.from_array(np.ones((3, 3))), r"shape \(X, Y, Z\), not \(3, 3\)"),
        (lambda: vs.Scene.from_array([[[70_000]]]), "from 0 to 65535"),
        (lambda: vs.Scene.from_array([[[-1]]]), "from 0 to 65535"),
        (lambda: vs.Scene.from_array([[[1]]], np.eye(3)), r"shape \(4, 4\)"),
        (lambda: vs.Scene.from_array([[[1]]], np.zeros((4, 4))), "inverse"),
        (lambda: vs.Scene.from_points(np.ones((3, 5)), 1), r"shape \(N, 3\), not \(3, 5\)"),
        (lambda: vs.Scene.from_points(np.ones((2, 3)), 1, labels=[1]), r"shape \(2,\)"),
        (lambda: vs.Scene.from_points(np.ones((2, 3)), 1, np.full((2, 3), 2.0)), "floats from 0 to 1"),
        (lambda: vs.Scene.from_points(np.ones((2, 3)), 0), "above 0"),
        (lambda: vs.Scene.from_mesh(np.eye(3), [[0, 1, -1]]), "whole numbers"),
        (lambda: vs.Scene.from_mesh(np.eye(3), [[0, 1, 3]]), "from 0 to 2"),
        (lambda: vs.Scene.load("builtin:menger", 2.5), "resolution must be a whole number"),
        (lambda: vs.Scene.load("builtin:menger", up="x"), "one of y, z"),
    ],
)
def test_wrong_arguments_say_what_was_wanted(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_minecraft_world_answers_in_the_games_coordinates(corpus):
    world = corpus / "minecraft/world_1_18"
    scene = vs.Scene.load(world, area=(-188, 36, -188, 36), heights=(-10, -10))
    hits = scene.cast([[-187.5, 0, 36.5]], [0, -1, 0])
    assert hits.t.tolist() == pytest.approx([9])
    assert scene.label_names[hits.label[0]].startswith("minecraft:oak_fence[")
