"""Depth and labels of a scan, for eight calibrated cameras that look down on it.

python posed_cameras.py SCAN.las VOXEL_SIZE VIEWS.npz
"""

import sys

import numpy as np

import voxstage as vs

scene = vs.Scene.load(sys.argv[1], voxel_size=float(sys.argv[2]))
middle = (scene.affine @ [*np.divide(scene.size, 2), 1])[:3]
reach = max(scene.size) * float(sys.argv[2])
K = np.array([[300, 0, 159.5], [0, 300, 119.5], [0, 0, 1]])

poses, images = [], []
for angle in np.arange(8) * np.pi / 4:
    forward = np.array([np.cos(angle), np.sin(angle), -1]) / np.sqrt(2)
    right = np.array([np.sin(angle), -np.cos(angle), 0])
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(forward, right), forward, middle - reach * forward], axis=1)
    poses.append(pose)
    images.append(scene.render(vs.Camera.from_intrinsics(K, pose, (320, 240)), spp=4))

np.savez(
    sys.argv[3],
    K=K,
    world_from_camera=poses,
    colour=[image.colour for image in images],
    z=[image.z for image in images],
    label=[image.label for image in images],
)
