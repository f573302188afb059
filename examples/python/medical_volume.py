"""The most of each label that a ray from front to back passes through, in a NIfTI or NRRD file's own units.

python medical_volume.py LABELS.nii.gz
"""

import sys

import nibabel
import nrrd
import numpy as np

import voxstage as vs

if sys.argv[1].endswith(".nrrd"):
    labels, header = nrrd.read(sys.argv[1])
    affine = np.eye(4)
    affine[:3] = np.column_stack([*header["space directions"], header["space origin"]])
else:
    image = nibabel.load(sys.argv[1])
    labels, affine = np.asarray(image.dataobj), image.affine
scene = vs.Scene.from_array(labels, affine)

# A ray along each row of cells. With a direction of unit length, t is a distance.
x, z = np.mgrid[: scene.size[0], : scene.size[2]].reshape(2, -1)
origins = (scene.affine @ np.stack([x, np.full_like(x, -1), z, np.ones_like(x)]))[:3].T
stretches = scene.cast_all(origins, affine[:3, 1] / np.linalg.norm(affine[:3, 1]))

ray = np.repeat(np.arange(len(origins)), np.diff(stretches.offsets))
for label in np.unique(stretches.label):
    own = stretches.label == label
    print(label, f"{np.bincount(ray[own], (stretches.t_out - stretches.t_in)[own]).max():.2f}")
