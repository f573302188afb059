"""Hours of sun on each column of a scan at an equinox. The scan has X to the east and Y to the north.

python sun_hours.py SCAN.las VOXEL_SIZE LATITUDE HOURS.npy
"""

import sys

import numpy as np

import voxstage as vs

scene = vs.Scene.load(sys.argv[1], voxel_size=float(sys.argv[2]))
latitude = np.radians(float(sys.argv[3]))

x, y = np.mgrid[: scene.size[0], : scene.size[1]]
above = (np.stack([x, y, np.full_like(x, scene.size[2]), np.ones_like(x)], axis=-1) @ scene.affine.T)[..., :3]
down = np.array([0, 0, -1])
t = scene.cast(above, down).t
found = np.isfinite(t)
starts = scene.lift_off(above[found] + t[found, None] * down, -down)

hours = np.where(found, 0, np.nan)
for hour in np.arange(6.125, 18, 0.25):
    angle = (hour - 12) * np.pi / 12
    sun = [-np.sin(angle), -np.cos(angle) * np.sin(latitude), np.cos(angle) * np.cos(latitude)]
    hours[found] += 0.25 * ~scene.occluded(starts, sun)
np.save(sys.argv[4], hours)
print(f"{np.nanmean(hours):.1f} hours on average")
